//! "This player wins", as one of the two things that a job tries to prove.

use crosscram_search::{Control, Move, SharedVerdicts, Table};
use crosscram_values::Dyadic;

use super::board::{Board, Frame, Step, Turn};
use super::cost::PROVED;
use super::cut::Cutter;
use super::divide::{Divider, Recent};
use super::kernels::Kernels;
use super::network::Network;
use super::pieces::PieceTable;
use super::record::Records;
use super::search::{Round, Search};
use super::survey::{Opening, Surveyor};
use super::valuer::{Arithmetic, Valuer};
use super::windows::Windows;
use super::{Halt, Techniques};
use crate::{Grid, Position};

/// A position, turned so that the player who is claimed to win is Vertical.
pub(crate) struct Claim<const N: usize> {
    pub(crate) frame: Frame<N>,
    /// The transposed frame.
    pub(crate) turned: Frame<N>,
    pub(crate) board: Board<N>,
    pub(crate) turn: Turn,
}

/// What the threads of a round have in common.
#[derive(Clone, Copy)]
pub(crate) struct Common<'a> {
    pub(crate) records: &'a Table,
    pub(crate) pieces: &'a PieceTable,
    pub(crate) network: &'a Network,
    pub(crate) control: &'a Control,
    pub(crate) techniques: Techniques,
    pub(crate) level: u8,
}

/// How a claim stands.
#[derive(Clone, Copy)]
pub(crate) struct Standing {
    pub(crate) cost: f32,
    /// The move that proves it, if the prover starts and it was needed.
    pub(crate) favourite: Step,
    pub(crate) by_cut: bool,
}

impl<const N: usize> Claim<N> {
    /// That the mover wins, or that she loses.
    pub(crate) fn new(position: &Position, mover_wins: bool) -> Self {
        let (grid, offset, turn) = match mover_wins {
            true => (position.grid().clone(), position.offset(), Turn::Prover),
            false => (position.grid().transposed(), -position.offset(), Turn::Opponent),
        };
        Self::on(&grid, offset, turn)
    }

    /// That Vertical wins.
    pub(crate) fn on(grid: &Grid, offset: Dyadic, turn: Turn) -> Self {
        let frame = Frame::new(grid.rows(), grid.columns());
        Self {
            turned: Frame::new(grid.columns(), grid.rows()),
            board: frame.board(grid, offset),
            frame,
            turn,
        }
    }

    /// One of the position's moves, in the claim's frame.
    pub(crate) fn step(&self, via: Move) -> Step {
        let Some((row, column)) = Position::top_square(via) else { return Step::IN_OFFSET };
        Step(match self.turn {
            Turn::Prover => row * self.frame.stride + column,
            Turn::Opponent => column * self.frame.stride + row,
        } as u16)
    }

    /// A surveyor that looks at the claim's position and holds its cut.
    pub(crate) fn surveyor<'a>(
        &'a self,
        common: Common<'a>,
        arithmetic: &'a mut Arithmetic,
        recent: &'a mut Recent<N>,
    ) -> Result<Surveyor<'a, N>, Halt> {
        let Common { network, control, techniques, .. } = common;
        let valuer = Valuer { table: common.pieces, arithmetic, control, techniques };
        let mut cutter =
            Cutter::new(Divider::new(&self.frame, valuer, &network.losses, recent, common.level));
        cutter.start(&self.board, self.turn)?;
        Ok(Surveyor {
            frame: &self.frame,
            turned: &self.turned,
            records: Records {
                table: common.records,
                frame: &self.frame,
                prefetching: techniques.prefetching,
            },
            cutter,
            windows: Windows::new(
                network,
                &self.frame.grid(self.board.empty()),
                Kernels::new(techniques.instructions),
            ),
            techniques,
            openings: Vec::new(),
            choices: Vec::new(),
            nodes: 0,
        })
    }

    /// One thread's share of a round, which ends early if the cost passes `ceiling`.
    pub(crate) fn pursue(
        &self,
        surveyor: Surveyor<N>,
        round: &Round,
        store: &dyn SharedVerdicts,
        needs_move: bool,
        ceiling: f32,
    ) -> Result<Standing, Halt> {
        let mut search = Search::new(surveyor, round, store);
        let standing = self.search_root(&mut search, needs_move, ceiling);
        search.report();
        standing
    }

    fn search_root(
        &self,
        search: &mut Search<N>,
        needs_move: bool,
        ceiling: f32,
    ) -> Result<Standing, Halt> {
        let (surveyor, board) = (&mut search.surveyor, self.board);
        surveyor.nodes += 1;
        let key = surveyor.records.key(&board, self.turn);
        let record = surveyor.records.get(&key);
        let mut favourite = record.map_or(Step::UNKNOWN, |record| record.favourite);
        let lacks_move = needs_move && self.turn == Turn::Prover;
        if record.is_some_and(|record| record.cost == PROVED)
            && !(lacks_move && favourite == Step::UNKNOWN)
        {
            return Ok(Standing { cost: PROVED, favourite, by_cut: false });
        }
        if !lacks_move && surveyor.cutter.wins(self.turn)? {
            return Ok(Standing { cost: PROVED, favourite: Step::UNKNOWN, by_cut: true });
        }
        let expected = record.map_or(f32::MAX, |record| record.cost);
        let cost = match self.turn {
            Turn::Opponent => search.defend(&board, expected, ceiling)?,
            Turn::Prover => {
                let mut opening =
                    Opening::new(board, Step::UNKNOWN, key, surveyor.cutter.save(), record);
                surveyor.survey_all(&mut opening)?;
                search.attack(&mut opening, ceiling)?;
                favourite = opening.favourite;
                // The store may have said that she wins, and not how.
                if lacks_move && favourite == Step::UNKNOWN {
                    opening.cost.max(1.0)
                } else {
                    opening.cost
                }
            }
        };
        Ok(Standing { cost, favourite, by_cut: false })
    }

    /// The cost of the claim after each of these first moves.
    pub(crate) fn costs_after(
        &self,
        mut surveyor: Surveyor<N>,
        moves: &[Move],
    ) -> Result<Vec<f32>, Halt> {
        let cut = surveyor.cutter.save();
        let cost_after = |&via: &Move| match self.turn {
            Turn::Prover => Ok(surveyor.survey(&self.board, &cut, self.step(via), false)?.0.cost),
            Turn::Opponent => {
                surveyor.examine(&self.board, &cut, self.step(via))?;
                surveyor.look_deeper(0)?;
                Ok(surveyor.openings.pop().map_or(PROVED, |opening| opening.cost))
            }
        };
        moves.iter().map(cost_after).collect()
    }
}
