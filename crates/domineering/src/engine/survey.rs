//! Looks one move ahead: which replies the cut leaves open, and what each answer to them may cost.

use std::ops::Range;

use crosscram_search::hardware::accelerated;

use super::board::{Board, Frame, Step, Turn};
use super::cost::{LOST, PROVED, exp2, log2};
use super::cut::{Cutter, SavedCut};
use super::record::{Record, Records, TableKey};
use super::windows::Windows;
use super::{Halt, Techniques};

/// One of the prover's moves.
#[derive(Clone, Copy)]
pub(crate) struct Choice {
    pub(crate) step: Step,
    pub(crate) cost: f32,
    /// The network's first impression, in bits.
    glance: f32,
    /// Until then, the cost is a hopeful reading of the glance.
    pub(crate) surveyed: bool,
    /// The nodes that were spent below it.
    pub(crate) work: f32,
}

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
    /// How many moves were surveyed, and by how many bits the glance was too low on average.
    surveys: f32,
    error: f32,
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
            error: 0.0,
        }
    }
}

/// The prover's best move for now.
pub(crate) struct Pick {
    pub(crate) index: usize,
    /// The least cost of any surveyed move.
    pub(crate) least: f32,
    /// The least cost of the other moves.
    pub(crate) rival: f32,
}

/// A move is pursued until it costs this many times as much as its rival.
pub(crate) const LOYALTY: f32 = 1.3;
/// A move is surveyed if its glance comes within this many bits of the best move so far.
const HOPE: f32 = 4.0;
/// Each survey lowers the hope by this much, which bounds their number.
const FATIGUE: f32 = 0.2;
/// The share of the glance's error on one move that its siblings are expected to have too.
const SHARED_ERROR: f32 = 0.8;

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
    /// Room for the keys of one position's children.
    pub(crate) keys: Vec<TableKey<N>>,
    /// Positions looked up or evaluated.
    pub(crate) nodes: u64,
}

impl<const N: usize> Surveyor<'_, N> {
    /// Whether a cut of his own shows that the opponent wins, moving first.
    pub(crate) fn is_lost(&mut self, board: &Board<N>) -> Result<bool, Halt> {
        let board = self.turned.board(&self.frame.grid(board.empty()).transposed(), -board.offset);
        let mut cutter = Cutter::new(self.cutter.divider.turned(self.turned));
        cutter.start(&board)?;
        cutter.wins(Turn::Prover)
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
                opening.cost = self.judge(&opening.board, Turn::Opponent, step);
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
        self.cutter.inherit(cut, &board)?;
        if self.cutter.wins(Turn::Prover)? {
            return Ok(None);
        }
        let key = self.records.key(&board, Turn::Prover);
        self.records.prefetch(&key);
        if self.techniques.repair && self.cutter.repair(0)? && self.cutter.wins(Turn::Prover)? {
            return Ok(None);
        }
        let record = self.records.get(&key);
        if record.is_some_and(|record| record.cost == PROVED) {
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

    /// Pushes the prover's moves, each with the network's glance at it.
    pub(crate) fn list_choices(&mut self, opening: &mut Opening<N>) {
        accelerated(
            self.techniques.instructions,
            #[inline(always)]
            || {
                let start = self.choices.len();
                for step in self.steps(&opening.board, Turn::Prover) {
                    let board = self.frame.play(&opening.board, Turn::Prover, step);
                    let glance = match self.techniques.network {
                        true => self.windows.glance(self.frame.place(step)),
                        false => self.plain_glance(&board),
                    };
                    let cost = if step == opening.favourite { 1.0 } else { 2.0 * exp2(glance) };
                    self.choices.push(Choice { step, cost, glance, surveyed: false, work: 0.0 });
                    if self.techniques.transpositions {
                        let key = self.records.key(&board, Turn::Opponent);
                        self.records.prefetch(&key);
                        self.keys.push(key);
                    }
                }
                for (choice, key) in self.choices[start..].iter_mut().zip(self.keys.drain(..)) {
                    if self.records.cost(&key) == Some(PROVED) {
                        (choice.cost, choice.surveyed) = (PROVED, true);
                    }
                }
                opening.choices = start..self.choices.len();
                self.nodes += opening.choices.len() as u64;
            },
        );
    }

    /// Surveys the prover's moves, most hopeful first, until the best has been surveyed.
    pub(crate) fn pick(&mut self, opening: &mut Opening<N>) -> Result<Pick, Halt> {
        accelerated(
            self.techniques.instructions,
            #[inline(always)]
            || loop {
                let mut pick = Pick { index: 0, least: LOST, rival: LOST };
                let (mut best_appeal, mut best_cost) = (LOST, LOST);
                for (index, choice) in
                    opening.choices.clone().zip(&self.choices[opening.choices.clone()])
                {
                    let is_favourite = choice.step == opening.favourite;
                    let appeal = if is_favourite { choice.cost / LOYALTY } else { choice.cost };
                    if appeal < best_appeal {
                        pick.rival = pick.rival.min(best_cost);
                        (pick.index, best_appeal, best_cost) = (index, appeal, choice.cost);
                    } else if choice.cost < pick.rival {
                        pick.rival = choice.cost;
                    }
                    if choice.surveyed && choice.cost < pick.least {
                        pick.least = choice.cost;
                    }
                }
                if best_cost == LOST || self.choices[pick.index].surveyed {
                    return Ok(pick);
                }
                self.survey_choice(opening, pick.index)?;
            },
        )
    }

    /// The glance errs alike on all moves of a position, so each survey corrects it for the rest.
    #[inline(always)]
    fn survey_choice(&mut self, opening: &mut Opening<N>, index: usize) -> Result<(), Halt> {
        let Choice { step, glance, .. } = self.choices[index];
        let (Record { cost, work, .. }, judged) =
            self.survey(&opening.board, &opening.cut, step)?;
        self.choices[index] = Choice { step, cost, glance, surveyed: true, work };
        if cost != PROVED {
            opening.surveys += 1.0;
            let error = if judged == LOST { 2.0 * HOPE } else { log2(judged) - glance };
            opening.error += (error - opening.error) / opening.surveys;
            let shift = SHARED_ERROR * opening.error - HOPE + FATIGUE * opening.surveys;
            for choice in &mut self.choices[opening.choices.clone()] {
                choice.cost =
                    if choice.surveyed { choice.cost } else { exp2(choice.glance + shift) };
            }
        }
        Ok(())
    }

    /// The cost of the position after the prover's move, from the cut, the table or the network; and
    /// the same without the table.
    #[inline(always)]
    pub(crate) fn survey(
        &mut self,
        parent: &Board<N>,
        cut: &SavedCut,
        step: Step,
    ) -> Result<(Record, f32), Halt> {
        let board = self.frame.play(parent, Turn::Prover, step);
        let key = self.records.key(&board, Turn::Opponent);
        self.records.prefetch(&key);
        self.cut_child(cut, &board)?;
        if self.cutter.wins(Turn::Opponent)? {
            return Ok((Record::guess(PROVED), PROVED));
        }
        let judged = self.judge(&board, Turn::Prover, step);
        Ok((self.records.get(&key).unwrap_or(Record::guess(judged)), judged))
    }

    /// Makes the cutter hold a cut of a child of the position that `cut` belongs to.
    pub(crate) fn cut_child(&mut self, cut: &SavedCut, board: &Board<N>) -> Result<(), Halt> {
        accelerated(
            self.techniques.instructions,
            #[inline(always)]
            || {
                self.cutter.inherit(cut, board)?;
                if self.techniques.repair {
                    self.cutter.repair(i32::MAX)?;
                }
                Ok(())
            },
        )
    }

    /// The estimate for the board that `step` led to, whose cut the cutter holds.
    #[inline(always)]
    pub(crate) fn judge(&self, board: &Board<N>, moved: Turn, step: Step) -> f32 {
        if moved == Turn::Prover && self.cutter.is_hopeless() {
            return LOST;
        }
        if self.techniques.network {
            let features = self.cutter.features();
            return exp2(self.windows.judge(moved, self.frame.place(step), &features).weighed());
        }
        exp2(
            self.plain_glance(board) - 6.0 * (self.cutter.mean_in_moves() + f32::from(moved as u8)),
        )
    }

    /// What stands in for the network when it is switched off: a count of the players' moves.
    fn plain_glance(&self, board: &Board<N>) -> f32 {
        let moves = |turn| self.frame.legal(board, turn).count() as f32;
        1.0 + moves(Turn::Opponent) / 3.0 - moves(Turn::Prover) / 16.0
    }
}
