//! Looks one move ahead: which replies the cut leaves open, and what each answer to them may cost.

use std::ops::Range;

use crosscram_search::hardware::accelerated;

use super::board::{Board, Frame, Step, Turn};
use super::choice::Choice;
use super::cost::{HOPELESS, PROVED, exp2};
use super::cut::{Cutter, SavedCut};
use super::record::{Record, Records, TableKey};
use super::windows::Windows;
use super::{Halt, Techniques};

/// A position with the prover to move that the cut does not settle.
#[derive(Clone)]
pub(crate) struct Opening<const N: usize> {
    pub(crate) board: Board<N>,
    /// The opponent's move that led here.
    pub(crate) step: Step,
    pub(crate) key: TableKey<N>,
    pub(crate) cut: SavedCut,
    /// Its place among the surveyor's choices; empty until they are listed.
    pub(crate) choices: Range<usize>,
    pub(crate) favourite: Step,
    pub(crate) cost: f32,
    is_recorded: bool,
    /// How many moves were judged, and the least of those judgements, in bits.
    pub(crate) surveys: f32,
    pub(crate) least_bits: f32,
}

impl<const N: usize> Opening<N> {
    #[inline(always)]
    pub(crate) fn new(
        board: Board<N>,
        step: Step,
        key: TableKey<N>,
        cut: SavedCut,
        record: Option<Record>,
    ) -> Self {
        let (cost, favourite) =
            record.map_or((f32::MAX, Step::UNKNOWN), |it| (it.cost, it.favourite));
        Self {
            board,
            step,
            key,
            cut,
            choices: 0..0,
            favourite,
            cost,
            is_recorded: record.is_some(),
            surveys: 0.0,
            least_bits: f32::MAX,
        }
    }
}

/// One thread's view of a position, and the stacks of what it has found along the current line.
pub(crate) struct Surveyor<'a, const N: usize> {
    pub(crate) frame: &'a Frame<N>,
    /// The transposed frame.
    pub(crate) turned: &'a Frame<N>,
    pub(crate) records: Records<'a, N>,
    pub(crate) cutter: Cutter<'a, N>,
    pub(crate) windows: Windows<'a>,
    pub(crate) techniques: Techniques,
    pub(crate) openings: Vec<Opening<N>>,
    pub(crate) choices: Vec<Choice>,
    /// Positions looked up or evaluated.
    pub(crate) nodes: u64,
}

impl<const N: usize> Surveyor<'_, N> {
    /// Whether a cut of his own shows that the opponent wins, moving first.
    pub(crate) fn is_lost(&mut self, board: &Board<N>) -> Result<bool, Halt> {
        let board = self.turned.board(&self.frame.grid(board.empty()).transposed(), -board.offset);
        let mut cutter = Cutter::new(self.cutter.divider.turned(self.turned));
        cutter.start(&board, Turn::Prover)
    }

    /// Shows the network a move, or takes it back.
    pub(crate) fn toggle(&mut self, turn: Turn, step: Step) {
        if let Some(place) = self.frame.place(step) {
            accelerated(
                self.techniques.instructions,
                #[inline(always)]
                || self.windows.toggle(turn, place),
            );
        }
    }

    #[inline(always)]
    pub(crate) fn steps(
        &self,
        board: &Board<N>,
        turn: Turn,
    ) -> impl Iterator<Item = Step> + use<N> {
        let dominoes = match self.techniques.dominance {
            true => self.frame.sensible(board, turn),
            false => self.frame.legal(board, turn),
        };
        let in_offset = board.offset_option(turn).map(|_| Step::IN_OFFSET);
        dominoes.members().map(|square| Step(square as u16)).chain(in_offset)
    }

    /// Pushes an opening for each of the opponent's moves that is not refuted at a glance.
    pub(crate) fn list_openings(&mut self, board: &Board<N>, cut: &SavedCut) -> Result<(), Halt> {
        accelerated(
            self.techniques.instructions,
            #[inline(always)]
            || {
                for step in self.steps(board, Turn::Opponent) {
                    self.examine(board, cut, step)?;
                }
                Ok(())
            },
        )
    }

    /// Pushes an opening for the opponent's move unless it is refuted at a glance.
    #[inline(always)]
    pub(crate) fn examine(
        &mut self,
        parent: &Board<N>,
        cut: &SavedCut,
        step: Step,
    ) -> Result<(), Halt> {
        if let Some(mut opening) = self.open(parent, cut, step)? {
            if !opening.is_recorded {
                opening.cost = self.judge(&opening.board, Turn::Opponent, step)?;
            }
            self.openings.push(opening);
        }
        Ok(())
    }

    /// The position after the opponent's move, unless the cut or the table shows that she wins it.
    #[inline(always)]
    pub(crate) fn open(
        &mut self,
        parent: &Board<N>,
        cut: &SavedCut,
        step: Step,
    ) -> Result<Option<Opening<N>>, Halt> {
        self.nodes += 1;
        let board = self.frame.play(parent, Turn::Opponent, step);
        let key = self.records.key(&board, Turn::Prover);
        self.records.prefetch(&key);
        self.cutter.inherit(cut, &board)?;
        if self.cutter.wins(Turn::Prover)? {
            return Ok(None);
        }
        let record = self.records.get(&key);
        if record.is_some_and(|record| record.cost == PROVED) {
            return Ok(None);
        }
        if self.cutter.repair(Turn::Prover)? {
            return Ok(None);
        }
        Ok(Some(Opening::new(board, step, key, self.cutter.save(), record)))
    }

    /// Replaces the estimates of the openings from `first` on by those of their best answers.
    pub(crate) fn look_deeper(&mut self, first: usize) -> Result<(), Halt> {
        for index in first..self.openings.len() {
            if !self.openings[index].is_recorded {
                let mut opening = self.openings[index].clone();
                self.toggle(Turn::Opponent, opening.step);
                self.list_choices(&mut opening);
                opening.cost = self.pick(&mut opening)?.least;
                self.toggle(Turn::Opponent, opening.step);
                self.openings[index] = opening;
            }
        }
        Ok(())
    }

    /// The cost of the position after the prover's move, from the cut, the table or the network; and
    /// the network's, if it was asked.
    #[inline(always)]
    pub(crate) fn survey(
        &mut self,
        parent: &Board<N>,
        cut: &SavedCut,
        step: Step,
        must_judge: bool,
    ) -> Result<(Record, Option<f32>), Halt> {
        let board = self.frame.play(parent, Turn::Prover, step);
        let key = self.records.key(&board, Turn::Opponent);
        self.records.prefetch(&key);
        self.cutter.inherit(cut, &board)?;
        if self.cutter.wins(Turn::Opponent)? {
            return Ok((Record::guess(PROVED), None));
        }
        let record = self.records.get(&key);
        if let Some(record) = record.filter(|it| it.cost == PROVED || !must_judge) {
            return Ok((record, None));
        }
        if self.cutter.repair(Turn::Opponent)? {
            return Ok((Record::guess(PROVED), None));
        }
        let judged = self.judge(&board, Turn::Prover, step)?;
        Ok((record.unwrap_or(Record::guess(judged)), Some(judged)))
    }

    /// The estimate for the board that `step` led to, whose cut the cutter holds.
    #[inline(always)]
    pub(crate) fn judge(&mut self, board: &Board<N>, moved: Turn, step: Step) -> Result<f32, Halt> {
        if moved == Turn::Prover && self.cutter.is_hopeless() {
            return Ok(HOPELESS);
        }
        if self.techniques.network {
            let features = self.cutter.features(!moved)?;
            return Ok(exp2(
                self.windows.judge(moved, self.frame.place(step), &features).weighed(),
            ));
        }
        Ok(exp2(
            self.plain_glance(board) - 6.0 * (self.cutter.mean_in_moves() + f32::from(moved as u8)),
        ))
    }

    /// What stands in for the network when it is switched off: a count of the players' moves.
    pub(crate) fn plain_glance(&self, board: &Board<N>) -> f32 {
        let moves = |turn| self.frame.legal(board, turn).count() as f32;
        1.0 + moves(Turn::Opponent) / 3.0 - moves(Turn::Prover) / 16.0
    }
}
