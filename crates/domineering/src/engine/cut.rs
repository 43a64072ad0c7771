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
use super::cost::log2;
use super::divide::{Divider, Piece, UNIT, rounded_down};
use super::pieces::GRADES_PER_MOVE;
use super::sum::SumSearch;

/// The positions that playing out one sum may visit.
const SUM_FUEL: u32 = 64;

/// A cut that was set aside, as its place among the saved pieces.
#[derive(Clone)]
pub(crate) struct SavedCut(Range<usize>);

/// What the cost estimate is told about a cut.
pub(crate) const CUT_FEATURES: usize = 16;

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

    pub(crate) fn pieces(&self) -> &[Piece<N>] {
        &self.pieces
    }

    /// Cuts a board from nothing: along the best straight lines, which are then repaired.
    pub(crate) fn start(&mut self, board: &Board<N>) -> Result<(), Halt> {
        let frame = self.divider.frame;
        let live = frame.live(board.empty());
        // For each number of rows from the top: the greatest merit, and where the last strip starts.
        let mut best = vec![(0, 0)];
        for end in 1..=frame.rows {
            let mut found = (i32::MIN, 0);
            for top in (0..end).rev() {
                self.pieces.clear();
                if !self.add_strip(live & frame.strip(top..end))? {
                    break;
                }
                found = found.max((best[top].0 + self.merit(), top));
            }
            best.push(found);
        }
        self.pieces.clear();
        let mut end = frame.rows;
        while end > 0 {
            self.add_strip(live & frame.strip(best[end].1..end))?;
            end = best[end].1;
        }
        (self.offset, self.settled) = (board.offset, 0);
        self.repair(i32::MAX).map(drop)
    }

    /// Takes up a cut of `board` that was noted as the squares of its pieces.
    pub(crate) fn adopt(&mut self, board: &Board<N>, outline: &[Bits<N>]) -> Result<(), Halt> {
        self.pieces.clear();
        for &squares in outline {
            self.pieces.push(self.divider.piece(squares)?.expect("it was a piece before"));
        }
        (self.offset, self.settled) = (board.offset, outline.len());
        Ok(())
    }

    /// Cuts the board from nothing, and keeps the better of that and the present cut.
    pub(crate) fn reconsider(&mut self, board: &Board<N>) -> Result<(), Halt> {
        let (merit, pieces) = (self.merit(), self.pieces.clone());
        self.start(board)?;
        if self.merit() <= merit {
            (self.settled, self.pieces) = (pieces.len(), pieces);
        }
        Ok(())
    }

    /// Adds the connected parts of a strip, and returns whether they all were small enough.
    fn add_strip(&mut self, mut rest: Bits<N>) -> Result<bool, Halt> {
        while rest.any() {
            let part = first_component(rest, self.divider.frame.stride);
            let Some(piece) = self.divider.small_piece(part)? else { return Ok(false) };
            self.pieces.push(piece);
            rest = rest ^ part;
        }
        Ok(true)
    }

    fn merit(&self) -> i32 {
        self.pieces.iter().map(Piece::merit).sum()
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
                self.pieces.push(self.divider.piece(part)?.expect("a part of a piece is a piece"));
                rest = rest ^ part;
            }
        }
        Ok(())
    }

    /// Divides each changed piece and a neighbour anew, for as long as that gains something and the
    /// mean is not above `enough`. Returns whether it did.
    pub(crate) fn repair(&mut self, enough: i32) -> Result<bool, Halt> {
        accelerated(
            self.divider.valuer.techniques.instructions,
            #[inline(always)]
            || {
                let mut gained = false;
                while self.settled < self.pieces.len() {
                    let Some(partner) = self.best_partner()? else {
                        self.settled += 1;
                        continue;
                    };
                    let changed = self.pieces.swap_remove(self.settled);
                    self.settled -= 1;
                    self.pieces.swap(partner, self.settled);
                    let partner = self.pieces.swap_remove(self.settled);
                    self.divider.divide(changed.squares | partner.squares, &mut self.pieces)?;
                    gained = true;
                    if self.mean() > enough {
                        break;
                    }
                }
                Ok(gained)
            },
        )
    }

    /// The settled piece with which the first changed one gains most by a new division.
    #[inline(always)]
    fn best_partner(&mut self) -> Result<Option<usize>, Halt> {
        let (changed, stride) = (self.pieces[self.settled], self.divider.frame.stride);
        let beside = changed.squares << stride | changed.squares >> stride;
        let settled = self.pieces[..self.settled].iter().enumerate();
        let neighbours = settled.filter(|(_, other)| (other.squares & beside).any());
        for (_, other) in neighbours.clone() {
            self.divider.prefetch(changed.squares | other.squares);
        }
        let (mut best_gain, mut best) = (0, None);
        for (index, other) in neighbours {
            if let Some(merit) = self.divider.merit(changed.squares | other.squares)?
                && merit - changed.merit() - other.merit() > best_gain
            {
                (best_gain, best) = (merit - changed.merit() - other.merit(), Some(index));
            }
        }
        Ok(best)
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
        let fuel = if self.divider.valuer.techniques.sum_search { SUM_FUEL } else { 0 };
        Ok(self.sums.left_wins(self.divider.valuer.calculator.forms(), values, starter, fuel)?)
    }

    /// Whether the opponent, moving first, surely wins: the prover has given up nothing, and the
    /// mean is negative however it was rounded.
    #[inline(always)]
    pub(crate) fn is_hopeless(&self) -> bool {
        self.mean() + (self.pieces.len() as i32) < 0 && !self.seams().any()
    }

    /// The mean, the temperatures, the size, and how many of the opponent's moves come near to
    /// using up the mean.
    #[inline(always)]
    pub(crate) fn features(&self) -> [f32; CUT_FEATURES] {
        let (mut hottest, mut threats) = ([0; 4], [0u32; 6]);
        let first_grade = (self.mean() / (UNIT / GRADES_PER_MOVE)).clamp(-4, 12);
        for piece in &self.pieces {
            let mut temperature = piece.temperature;
            for kept in &mut hottest {
                (*kept, temperature) = (temperature.max(*kept), temperature.min(*kept));
            }
            for (grade, count) in (first_grade - 1..).zip(&mut threats) {
                *count += piece.threats.at_least(grade);
            }
        }
        let moves = |units: i32| units as f32 / UNIT as f32;
        let mean = self.mean_in_moves().clamp(-12.0, 4.0);
        let [first, second, third, fourth] = hottest.map(moves);
        let given_up = (self.seams().count() as f32).min(48.0) / 8.0;
        let likely_stop = mean - first + second - third + fourth / 2.0;
        let size = self.squares().count() as f32 / 32.0;
        let [a, b, c, d, e, f] = threats.map(|count| log2(1.0 + count as f32) / 2.0);
        let near_zero = mean.clamp(-0.25, 0.0) * 4.0;
        [
            2.0 * mean,
            near_zero,
            likely_stop,
            first,
            second,
            third,
            fourth,
            given_up,
            size,
            mean * size,
            a,
            b,
            c,
            d,
            e,
            f,
        ]
    }

    #[inline(always)]
    pub(crate) fn mean_in_moves(&self) -> f32 {
        self.mean() as f32 / UNIT as f32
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

    /// The top squares of the prover's dominoes that lie across two pieces.
    #[inline(always)]
    pub(crate) fn seams(&self) -> Bits<N> {
        let stride = self.divider.frame.stride;
        let below = |all, piece: &Piece<N>| all | piece.squares << stride & !piece.squares;
        (self.pieces.iter().fold(Bits::NONE, below) & self.squares()) >> stride
    }
}
