//! The bitboard engine. `docs/engine.md` explains how it works and why it is right.

mod bits;
mod board;
mod choice;
mod claim;
mod cost;
mod cut;
mod divide;
mod forecast;
mod job;
mod kernels;
mod level;
mod losses;
mod network;
mod pieces;
mod policy;
mod proof;
mod record;
mod runs;
mod search;
mod shape;
mod sharing;
mod sizes;
mod sum;
mod survey;
mod tables;
mod techniques;
#[cfg(test)]
mod tests;
#[cfg(feature = "training")]
pub(crate) mod training;
mod valuer;
mod windows;
mod worth;

use crosscram_search::{
    Control, Job, JobOutcome, Part, PartJob, Resources, RulesError, SharedVerdicts, Solver,
};
use crosscram_values::ValueError;

pub(crate) use self::forecast::forecast;
use self::job::Work;
use self::job::certify::{Series, write_part};
use self::tables::Tables;
use self::techniques::Techniques;
use crate::Position;

/// Evaluates an expression in which a constant is the number of words for a position's bitboards.
macro_rules! with_words {
    ($position:expr, $words:ident => $work:expr) => {
        with_words!($position, $words => $work, for 1 2 3 4 8)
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
    tables: Option<Tables>,
    series: Series,
}

impl Engine {
    /// An engine that has not yet taken any memory.
    pub fn new(resources: Resources) -> Self {
        Self { resources, techniques: Techniques::ALL, tables: None, series: Series::default() }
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
        3
    }

    fn solve(
        &mut self,
        job: &Job,
        control: &Control,
        store: &dyn SharedVerdicts,
    ) -> Result<JobOutcome, RulesError> {
        let position = &Position::from_key(&job.key)?;
        let (tables, techniques) =
            (Tables::get(&mut self.tables, self.resources)?, self.techniques);
        with_words!(position, N => Work::<N>::new(tables, techniques, control, store, position)?.run(job))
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
        self.tables = None;
    }
}

/// Why a round ended without a result.
#[derive(Clone, Copy, Debug)]
enum Halt {
    /// The job was stopped, or the table of pieces needs to grow.
    Interrupted,
    Value(ValueError),
}

impl From<ValueError> for Halt {
    fn from(error: ValueError) -> Self {
        Self::Value(error)
    }
}
