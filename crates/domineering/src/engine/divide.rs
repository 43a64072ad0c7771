//! The best way to divide a region into pieces that are small enough to value.
//!
//! A *run* is a maximal horizontal line of empty squares. Regions and pieces are connected sets of
//! whole runs, so no division takes a move from the opponent. Which division is chosen affects
//! only the strength of the bound.

use bytemuck::Zeroable;
use crosscram_search::hardware;
use crosscram_values::{Dyadic, Value, ValueError};

use super::Halt;
use super::bits::{Bits, first_component};
use super::board::Frame;
use super::pieces::{Threats, Valuer};
use super::shape::Shape;

/// Means and temperatures are rounded to this many parts of a move.
pub(crate) const UNIT: i32 = 1 << 20;
const UNIT_SHIFT: u32 = 20;
const MAX_RUNS: usize = 64;
const MAX_TRIALS: usize = 4096;
const TURNED_BYTES: usize = 256 << 10;

/// The greatest number of [`UNIT`]s that is no more than `number`, or 1024 moves if it is beyond.
#[inline(always)]
pub(crate) fn rounded_down(number: Dyadic) -> i32 {
    let limit = 1024 * i64::from(UNIT);
    (number.units() >> UNIT_SHIFT).clamp(-limit, limit) as i32
}

#[derive(Clone, Copy, Zeroable)]
pub(crate) struct Piece<const N: usize> {
    pub(crate) squares: Bits<N>,
    packed_value: u64,
    pub(crate) threats: Threats,
    /// Rounded down.
    pub(crate) mean: i32,
    /// Rounded up, and 0 for a number.
    pub(crate) temperature: i32,
}

impl<const N: usize> Piece<N> {
    #[inline(always)]
    pub(crate) fn value(&self) -> Value {
        Value::unpack(self.packed_value)
    }

    /// What a division tries to make great. Of equal means, cooler and fewer pieces prove more.
    #[inline(always)]
    pub(crate) fn merit(&self) -> i32 {
        self.mean - UNIT / 1024 - self.temperature / 8
    }
}

#[derive(Clone, Copy, Zeroable)]
struct Division<const N: usize> {
    region: Bits<N>,
    /// The piece that holds the region's first run; none if there is no division.
    first_piece: Bits<N>,
    merit: i32,
    level: u8,
}

#[derive(Clone, Copy, Zeroable)]
struct Run<const N: usize> {
    squares: Bits<N>,
    /// The runs above and below it, a bit for each.
    touching: u64,
    row: u32,
    length: u32,
}

/// Some of the listed runs, with their squares.
#[derive(Clone, Copy)]
struct Group<const N: usize> {
    runs: u64,
    squares: Bits<N>,
}

/// What one thread remembers about one frame. Newcomers overwrite older entries.
pub(crate) struct Recent<const N: usize> {
    pieces: Box<[Piece<N>]>,
    divisions: Box<[Division<N>]>,
    runs: Box<[Run<N>; MAX_RUNS]>,
    /// The same for the transposed frame, once that is needed.
    turned: Option<Box<Self>>,
}

impl<const N: usize> Recent<N> {
    pub(crate) fn new(bytes: usize) -> Self {
        let pieces: Box<[Piece<N>]> = bytemuck::zeroed_slice_box(bytes / 2 / size_of::<Piece<N>>());
        let divisions: Box<[Division<N>]> =
            bytemuck::zeroed_slice_box(bytes / 2 / size_of::<Division<N>>());
        hardware::prefer_huge_pages(&pieces);
        hardware::prefer_huge_pages(&divisions);
        Self { pieces, divisions, runs: bytemuck::zeroed_box(), turned: None }
    }
}

pub(crate) struct Divider<'a, const N: usize> {
    pub(crate) frame: &'a Frame<N>,
    pub(crate) valuer: Valuer<'a>,
    recent: &'a mut Recent<N>,
    level: u8,
    /// The most squares in a piece, by its height.
    limits: [u8; 65],
    /// The pieces of the divisions to compare, each marked if it is the first of its division.
    proposals: Vec<(Bits<N>, bool)>,
}

impl<'a, const N: usize> Divider<'a, N> {
    /// `level` is the most squares in a piece of four rows. Flat or narrow pieces have fewer
    /// shapes among their positions, so they may be larger.
    pub(crate) fn new(
        frame: &'a Frame<N>,
        valuer: Valuer<'a>,
        recent: &'a mut Recent<N>,
        level: u8,
    ) -> Self {
        let limits = std::array::from_fn(|height| match height {
            _ if frame.columns() <= 2 => level + 10,
            ..=2 => level + 12,
            3 => level + 1,
            4 => level,
            _ => level.saturating_sub(2),
        });
        Self { frame, valuer, recent, level, limits, proposals: Vec::new() }
    }

    /// A divider for the transposed frame, in which the opponent plays Vertical.
    pub(crate) fn turned<'b>(&'b mut self, frame: &'b Frame<N>) -> Divider<'b, N> {
        let Valuer { table, calculator, control, techniques, valued } = &mut self.valuer;
        let valuer = Valuer { table, calculator, control, techniques: *techniques, valued };
        Divider::new(
            frame,
            valuer,
            self.recent.turned.get_or_insert_with(|| Box::new(Recent::new(TURNED_BYTES))),
            self.level,
        )
    }

    #[inline(always)]
    fn rows(&self, squares: Bits<N>) -> (usize, usize) {
        let top = self.frame.row(squares.first());
        (top, self.frame.row(squares.last()) + 1 - top)
    }

    #[inline(always)]
    fn is_small(&self, squares: Bits<N>) -> bool {
        let (_, height) = self.rows(squares);
        height == 1 || squares.count() <= self.limits[height].into()
    }

    /// Connected squares as one piece, unless they spread too far. Parts of a piece never do.
    #[inline(always)]
    pub(crate) fn piece(&mut self, squares: Bits<N>) -> Result<Option<Piece<N>>, Halt> {
        let slot = squares.slot(self.recent.pieces.len());
        let recent = self.recent.pieces[slot];
        if recent.squares == squares { Ok(Some(recent)) } else { self.new_piece(squares, slot) }
    }

    /// The same, unless they are too many for the level.
    #[inline(always)]
    pub(crate) fn small_piece(&mut self, squares: Bits<N>) -> Result<Option<Piece<N>>, Halt> {
        if self.is_small(squares) { self.piece(squares) } else { Ok(None) }
    }

    #[inline(always)]
    fn new_piece(&mut self, squares: Bits<N>, slot: usize) -> Result<Option<Piece<N>>, Halt> {
        hardware::accelerated(
            self.valuer.techniques.instructions,
            #[inline(always)]
            || {
                let ((top, height), stride) = (self.rows(squares), self.frame.stride);
                let row_mask = u64::MAX >> (65 - stride);
                let row = |index| squares.word_at((top + index) * stride) & row_mask;
                let (value, threats) = if height == 1 {
                    (Dyadic::from(-(squares.count() as i16 / 2)).into(), Threats(0))
                } else {
                    let Some(shape) = Shape::from_rows(height, row) else { return Ok(None) };
                    self.valuer.value(shape)?
                };
                let forms = self.valuer.calculator.forms();
                let piece = Piece {
                    squares,
                    packed_value: value.pack().ok_or(ValueError::Overflow)?,
                    threats,
                    mean: rounded_down(forms.mean(value)?),
                    temperature: (-rounded_down(-forms.temperature(value))).max(0),
                };
                self.recent.pieces[slot] = piece;
                Ok(Some(piece))
            },
        )
    }

    /// Starts to fetch what is remembered about a region.
    #[inline(always)]
    pub(crate) fn prefetch(&self, region: Bits<N>) {
        if self.valuer.techniques.prefetching {
            hardware::prefetch(&self.recent.divisions[region.slot(self.recent.divisions.len())]);
        }
    }

    /// The merit of the best division of a region into one piece and the parts that it leaves.
    #[inline(always)]
    pub(crate) fn merit(&mut self, region: Bits<N>) -> Result<Option<i32>, Halt> {
        Ok(self.division(region)?.map(|(merit, _)| merit))
    }

    /// Appends the pieces of that division, for a region that has one.
    #[inline(always)]
    pub(crate) fn divide(
        &mut self,
        region: Bits<N>,
        pieces: &mut Vec<Piece<N>>,
    ) -> Result<(), Halt> {
        let (_, mut squares) = self.division(region)?.expect("the region has a division");
        let mut rest = region;
        loop {
            pieces.push(self.piece(squares)?.expect("a division consists of pieces"));
            rest = rest ^ squares;
            if !rest.any() {
                return Ok(());
            }
            squares = first_component(rest, self.frame.stride);
        }
    }

    /// Its merit and its first piece.
    #[inline(always)]
    fn division(&mut self, region: Bits<N>) -> Result<Option<(i32, Bits<N>)>, Halt> {
        if let Some(piece) = self.small_piece(region)? {
            return Ok(Some((piece.merit(), region)));
        }
        let slot = region.slot(self.recent.divisions.len());
        let known = self.recent.divisions[slot];
        if known.region == region && known.level == self.level {
            return Ok(known.first_piece.any().then_some((known.merit, known.first_piece)));
        }
        hardware::accelerated(
            self.valuer.techniques.instructions,
            #[inline(always)]
            || {
                self.proposals.clear();
                if let Some(runs) = self.list_runs(region) {
                    self.propose_all(Group { runs, squares: region });
                }
                let best = self.best_proposal()?;
                let (merit, first_piece) = best.unwrap_or((0, Bits::NONE));
                self.recent.divisions[slot] =
                    Division { region, first_piece, merit, level: self.level };
                Ok(best)
            },
        )
    }

    #[inline(always)]
    fn list_runs(&mut self, mut rest: Bits<N>) -> Option<u64> {
        let runs = &mut *self.recent.runs;
        let mut count = 0;
        while rest.any() {
            let squares = rest.first_run();
            rest = rest ^ squares;
            let (row, above) =
                (self.frame.row(squares.first()) as u32, squares >> self.frame.stride);
            *runs.get_mut(count)? =
                Run { squares, touching: 0, row, length: squares.count() as u32 };
            for earlier in (0..count).rev() {
                if runs[earlier].row + 1 < row {
                    break;
                }
                let touches = u64::from((runs[earlier].squares & above).any());
                runs[earlier].touching |= touches << count;
                runs[count].touching |= touches << earlier;
            }
            count += 1;
        }
        Some(u64::MAX >> (MAX_RUNS - count))
    }

    /// Tries each small connected set of runs that holds the first as the first piece.
    #[inline(always)]
    fn propose_all(&mut self, region: Group<N>) {
        /// A first piece, the runs that may still join it, and those that may not.
        #[derive(Clone, Copy)]
        struct Growth<const N: usize> {
            piece: Group<N>,
            size: u32,
            bottom: u32,
            frontier: u64,
            closed: u64,
        }

        // The first piece must leave little more than one other.
        let least_size =
            (region.squares.count() as u32).saturating_sub(u32::from(self.limits[3]) + 2);
        let (top, nothing) = (self.run(1).row, Group { runs: 0, squares: Bits::NONE });
        let mut growth = Growth { piece: nothing, size: 0, bottom: top, frontier: 1, closed: 0 };
        let mut stack = smallvec::SmallVec::<[Growth<N>; 32]>::new();
        for _ in 0..MAX_TRIALS {
            if growth.frontier == 0 {
                let Some(earlier) = stack.pop() else { break };
                growth = earlier;
            }
            let joining = growth.frontier & growth.frontier.wrapping_neg();
            growth.frontier ^= joining;
            growth.closed |= joining;
            let run = *self.run(joining);
            let (size, bottom) = (growth.size + run.length, growth.bottom.max(run.row));
            if growth.size > 0 && size > self.limits[(bottom + 1 - top) as usize].into() {
                continue;
            }
            if growth.frontier != 0 {
                stack.push(growth);
            }
            let piece = Group {
                runs: growth.piece.runs | joining,
                squares: growth.piece.squares | run.squares,
            };
            let frontier = growth.frontier | run.touching & !growth.closed;
            growth = Growth { piece, size, bottom, frontier, ..growth };
            if size >= least_size {
                self.propose(piece, region);
            }
        }
    }

    /// Lists a piece and the parts that it leaves, if they are all small.
    #[inline(always)]
    fn propose(&mut self, first: Group<N>, region: Group<N>) {
        let start = self.proposals.len();
        self.proposals.push((first.squares, true));
        let mut rest = region.runs ^ first.runs;
        while rest != 0 {
            let part = self.first_part(rest);
            rest ^= part.runs;
            // Where two pieces could be one, that one is proposed as well, and is at least as good.
            if !self.is_small(part.squares) || self.is_small(first.squares | part.squares) {
                return self.proposals.truncate(start);
            }
            self.proposals.push((part.squares, false));
        }
        if self.valuer.techniques.prefetching {
            for &(squares, _) in &self.proposals[start..] {
                hardware::prefetch(&self.recent.pieces[squares.slot(self.recent.pieces.len())]);
            }
        }
    }

    #[inline(always)]
    fn best_proposal(&mut self) -> Result<Option<(i32, Bits<N>)>, Halt> {
        let (mut best, mut total) = (None, Some(0));
        for index in (0..self.proposals.len()).rev() {
            let (squares, is_first) = self.proposals[index];
            total = total.zip(self.piece(squares)?).map(|(total, piece)| total + piece.merit());
            if is_first {
                if let Some(total) =
                    total.filter(|&total| best.is_none_or(|(best, _)| total >= best))
                {
                    best = Some((total, squares));
                }
                total = Some(0);
            }
        }
        Ok(best)
    }

    #[inline(always)]
    fn first_part(&self, runs: u64) -> Group<N> {
        let mut part = Group { runs: 0, squares: Bits::NONE };
        let mut pending = runs & runs.wrapping_neg();
        while pending != 0 {
            let run = self.run(pending);
            part.runs |= pending & pending.wrapping_neg();
            part.squares = part.squares | run.squares;
            pending = (pending | run.touching & runs) & !part.runs;
        }
        part
    }

    /// The first of these runs.
    #[inline(always)]
    fn run(&self, runs: u64) -> &Run<N> {
        &self.recent.runs[runs.trailing_zeros() as usize % MAX_RUNS]
    }
}
