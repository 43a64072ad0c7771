//! The cut bound.
//!
//! A *cut* divides the live squares into pieces so that no horizontal domino lies across two. The
//! sum of the pieces is then the same game, except that Vertical has given up her moves between
//! pieces. If she wins the sum, the same strategy wins the position.
//!
//! A position inherits its parent's cut, and repairs it around the last move.

use std::ops::Range;

use crosscram_search::hardware::accelerated;
use crosscram_values::{Dyadic, Side};

use super::Halt;
use super::bits::{Bits, first_component};
use super::board::{Board, Turn};
use super::divide::{Divider, Piece, UNIT, rounded_down};
use super::sum::SumSearch;

/// A cut that was set aside, as its place among the saved pieces.
#[derive(Clone)]
pub(crate) struct SavedCut(Range<usize>);

/// What the cost estimate is told about a cut.
pub(crate) const CUT_FEATURES: usize = 8;

/// Works on one cut at a time, and keeps a stack of saved ones.
pub(crate) struct Cutter<'a, const N: usize> {
    pub(crate) divider: Divider<'a, N>,
    pieces: Vec<Piece<N>>,
    offset: Dyadic,
    /// The pieces from here on have changed since the cut was last repaired.
    settled: usize,
    saved: Vec<Piece<N>>,
    sums: SumSearch,
}

impl<'a, const N: usize> Cutter<'a, N> {
    pub(crate) fn new(divider: Divider<'a, N>) -> Self {
        let (pieces, saved, sums) = Default::default();
        Self { divider, pieces, offset: Dyadic::ZERO, settled: 0, saved, sums }
    }

    /// Cuts a board that has no parent.
    pub(crate) fn start(&mut self, board: &Board<N>) -> Result<(), Halt> {
        self.pieces.clear();
        (self.offset, self.settled) = (board.offset, 0);
        let mut rest = self.divider.frame.live(board.empty());
        while rest.any() {
            self.add_piece(rest.first_run())?;
            rest = rest ^ rest.first_run();
        }
        self.repair().map(drop)
    }

    /// Takes over the cut of an ancestor of `board`. What is left of a piece is a piece or several.
    #[inline(always)]
    pub(crate) fn inherit(&mut self, cut: &SavedCut, board: &Board<N>) -> Result<(), Halt> {
        let live = self.divider.frame.live(board.empty());
        self.pieces.clear();
        self.offset = board.offset;
        let mut touched = smallvec::SmallVec::<[Bits<N>; 4]>::new();
        for piece in &self.saved[cut.0.clone()] {
            if (piece.squares & !live).any() {
                touched.push(piece.squares & live);
            } else {
                self.pieces.push(*piece);
            }
        }
        self.settled = self.pieces.len();
        for &(mut rest) in &touched {
            while rest.any() {
                let part = first_component(rest, self.divider.frame.stride);
                self.add_piece(part)?;
                rest = rest ^ part;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn add_piece(&mut self, squares: Bits<N>) -> Result<(), Halt> {
        let piece = self.divider.piece(squares)?;
        self.pieces.push(piece.expect("a run, or a part of a piece, is a piece"));
        Ok(())
    }

    /// Divides each changed piece and a neighbour anew, for as long as that gains something.
    /// Returns whether it did.
    pub(crate) fn repair(&mut self) -> Result<bool, Halt> {
        accelerated(
            self.divider.valuer.techniques.instructions,
            #[inline(always)]
            || self.repair_pairs(),
        )
    }

    #[inline(always)]
    fn repair_pairs(&mut self) -> Result<bool, Halt> {
        let (stride, mut gained) = (self.divider.frame.stride, false);
        while let Some(&changed) = self.pieces.get(self.settled) {
            let beside = changed.squares << stride | changed.squares >> stride;
            let mut best = (0, 0);
            for (index, other) in self.pieces[..self.settled].iter().enumerate() {
                if (other.squares & beside).any()
                    && let Some(merit) =
                        self.divider.merit(changed.squares | other.squares, false, 4096)?
                {
                    best = best.max((merit - changed.merit() - other.merit(), index));
                }
            }
            let (gain, index) = best;
            if gain > 0 {
                gained = true;
                self.pieces.swap_remove(self.settled);
                self.settled -= 1;
                self.pieces.swap(index, self.settled);
                let other = self.pieces.swap_remove(self.settled);
                self.divider.divide(changed.squares | other.squares, false, &mut self.pieces)?;
            } else {
                self.settled += 1;
            }
        }
        Ok(gained)
    }

    /// Replaces the cut of each component by the best of all, where `fuel` trials find it.
    pub(crate) fn perfect(&mut self, fuel: u32) -> Result<(), Halt> {
        let mut rest = self.squares();
        while rest.any() {
            let region = first_component(rest, self.divider.frame.stride);
            rest = rest ^ region;
            let inside = |piece: &Piece<N>| (piece.squares & region).any();
            let present: i32 = self.pieces.iter().filter(|p| inside(p)).map(Piece::merit).sum();
            if self.divider.merit(region, true, fuel)? > Some(present) {
                self.pieces.retain(|piece| !inside(piece));
                self.divider.divide(region, true, &mut self.pieces)?;
            }
        }
        self.settled = self.pieces.len();
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn save(&mut self) -> SavedCut {
        let start = self.saved.len();
        self.saved.extend_from_slice(&self.pieces);
        SavedCut(start..self.saved.len())
    }

    /// Drops this saved cut and all later ones.
    #[inline(always)]
    pub(crate) fn release(&mut self, cut: &SavedCut) {
        self.saved.truncate(cut.0.start);
    }

    /// Whether the cut shows that the prover wins.
    #[inline(always)]
    pub(crate) fn wins(&mut self, turn: Turn) -> Result<bool, Halt> {
        let (mean, hottest) = (self.mean(), self.hottest());
        let (starter, sure) = match turn {
            Turn::Prover => (Side::Left, 0),
            Turn::Opponent => (Side::Right, hottest),
        };
        if mean > sure || mean < sure - hottest {
            return Ok(mean > sure);
        }
        self.plays_out(starter)
    }

    #[inline(never)]
    fn plays_out(&mut self, starter: Side) -> Result<bool, Halt> {
        let values = self.pieces.iter().map(Piece::value).chain([self.offset.into()]);
        let fuel = if self.divider.valuer.techniques.sum_search { 64 } else { 0 };
        Ok(self.sums.left_wins(self.divider.valuer.calculator.forms(), values, starter, fuel)?)
    }

    /// Whether the opponent, moving first, surely wins: the prover has given up nothing, and the
    /// mean is negative however it was rounded.
    #[inline(always)]
    pub(crate) fn is_hopeless(&self) -> bool {
        self.mean() + (self.pieces.len() as i32) < 0 && self.given_up() == 0
    }

    #[inline(always)]
    pub(crate) fn features(&self) -> [f32; CUT_FEATURES] {
        let mut hottest = [0; 4];
        for piece in &self.pieces {
            let mut temperature = piece.temperature;
            for kept in &mut hottest {
                (*kept, temperature) = (temperature.max(*kept), temperature.min(*kept));
            }
        }
        let moves = |units: i32| units as f32 / UNIT as f32;
        let mean = moves(self.mean()).clamp(-12.0, 4.0);
        let [first, second, third, fourth] = hottest.map(moves);
        let given_up = (self.given_up() as f32).min(48.0) / 8.0;
        let likely_stop = mean - first + second - third + fourth / 2.0;
        [mean, mean.clamp(-0.25, 0.0) * 4.0, likely_stop, first, second, third, fourth, given_up]
    }

    #[inline(always)]
    fn squares(&self) -> Bits<N> {
        self.pieces.iter().fold(Bits::NONE, |all, piece| all | piece.squares)
    }

    /// No more than the mean of the sum, unless that is far below 0.
    #[inline(always)]
    fn mean(&self) -> i32 {
        self.pieces.iter().fold(rounded_down(self.offset), |total, piece| total + piece.mean)
    }

    #[inline(always)]
    fn hottest(&self) -> i32 {
        self.pieces.iter().fold(0, |hottest, piece| piece.temperature.max(hottest))
    }

    /// The number of the prover's dominoes that lie across two pieces.
    #[inline(always)]
    fn given_up(&self) -> usize {
        let stride = self.divider.frame.stride;
        let below = |all, piece: &Piece<N>| all | piece.squares << stride & !piece.squares;
        (self.pieces.iter().fold(Bits::NONE, below) & self.squares()).count()
    }
}
