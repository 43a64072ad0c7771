//! The bitboard engine. `docs/engine.md` explains how it works and why it is right.
//!
//! A verdict rests on [`proof`], [`board`], [`bound`] and [`search`]. [`guide`] only orders their
//! work, and [`certify`] writes down what they found.

mod board;
mod bound;
mod certify;
mod guide;
mod proof;
mod search;
mod stock;
mod techniques;
#[cfg(test)]
mod tests;

use crosscram_search::{
    Control, Job, JobOutcome, Part, PartJob, Resources, RulesError, SharedVerdicts, Solver,
};
use crosscram_values::ValueError;

pub(crate) use self::bound::base::OpenBase;
use self::bound::pieces::SEARCH_LOAD;
use self::certify::{Series, write_part};
pub(crate) use self::guide::forecast::forecast;
#[cfg(feature = "training")]
pub use self::guide::training::{train, train_further};
use self::search::job::{Run, Setting};
use self::search::memory::Memory;
pub(crate) use self::search::sharing::note_on_verdict;
use self::techniques::Techniques;
use crate::{PieceBase, Position};

/// See [`Solver::revision`]. It also stands for the encoding of notes.
pub(crate) const REVISION: u32 = 5;

/// Evaluates an expression in which a constant is the number of words for a position's bitboards.
macro_rules! with_words {
    ($position:expr, $words:ident => $work:expr) => {
        with_words!($position, $words => $work, for 2 3 4 8)
    };
    ($position:expr, $words:ident => $work:expr, for $($count:literal)+) => {
        match $crate::engine::board::words_for($position.grid()) {
            $(needed if needed <= $count => {
                const $words: usize = $count;
                $work
            })+
            _ => unreachable!("no position is larger"),
        }
    };
}
use with_words;

/// Solves Domineering positions, and keeps what it learns from one job to the next.
pub struct Engine {
    resources: Resources,
    techniques: Techniques,
    /// Made by the first job.
    memory: Option<Memory>,
    base: Option<PieceBase>,
    series: Series,
}

impl Engine {
    /// An engine that has not yet taken any memory.
    pub fn new(resources: Resources) -> Self {
        Self {
            resources,
            techniques: Techniques::ALL,
            memory: None,
            base: None,
            series: Series::default(),
        }
    }

    /// Reads the values of pieces from this base, and adds to it after long jobs. A base that
    /// cannot be read or written only costs time.
    pub fn with_piece_base(self, base: PieceBase) -> Self {
        Self { base: Some(base), memory: None, ..self }
    }

    /// The names of the techniques that [`without`](Self::without) can switch off.
    #[doc(hidden)]
    pub fn techniques() -> impl Iterator<Item = &'static str> {
        let mut all = Techniques::ALL;
        all.switches().map(|(name, _)| name).into_iter()
    }

    /// Switches one technique off, to measure what it gains. Answers stay the same.
    #[doc(hidden)]
    pub fn without(mut self, technique: &str) -> Option<Self> {
        *self.techniques.switches().into_iter().find(|(name, _)| *name == technique)?.1 = false;
        Some(self)
    }
}

impl Solver for Engine {
    fn revision(&self) -> u32 {
        REVISION
    }

    fn solve(
        &mut self,
        job: &Job,
        control: &Control,
        store: &dyn SharedVerdicts,
    ) -> Result<JobOutcome, RulesError> {
        let position = &Position::from_key(&job.key)?;
        let memory = Memory::get(&mut self.memory, self.resources, self.base.as_ref())?;
        memory.pieces.most_load = SEARCH_LOAD;
        search::parts::trim(&mut memory.part_verdicts);
        if control.aim().is_none() {
            // A new question may be easy, so the work on earlier ones does not pay for its strips.
            memory.nodes = 0;
        }
        let setting = Setting { techniques: self.techniques, control, store, aim: control.aim() };
        let outcome =
            with_words!(position, N => Run::<N>::new(memory, setting, position)?.run(job));
        if let Some(base) = &self.base
            && memory.is_worth_saving(base)
            && !control.is_stopped()
        {
            memory.save(base, control).ok();
        }
        outcome
    }

    fn certify(
        &mut self,
        job: &PartJob,
        control: &Control,
        store: &dyn SharedVerdicts,
    ) -> Result<Part, RulesError> {
        write_part(self, job, control, store)
    }

    fn forget(&mut self) {
        self.memory = None;
    }
}

/// Why a round ended without a result.
#[derive(Clone, Copy, Debug)]
enum Halt {
    /// The job was stopped, or the table of pieces needs to grow.
    Interrupted,
    /// An instalment was not enough to value a piece. It never ends a round.
    TooDear,
    Value(ValueError),
}

impl From<ValueError> for Halt {
    fn from(error: ValueError) -> Self {
        Self::Value(error)
    }
}
