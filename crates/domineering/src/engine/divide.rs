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
use super::pieces::Valuer;
use super::shape::Shape;

/// Means and temperatures are rounded to this many parts of a move.
pub(crate) const UNIT: i32 = 1 << 20;
const UNIT_SHIFT: u32 = 20;
const MAX_RUNS: usize = 64;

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

    /// What a division tries to make great. Of equal means, one piece is at least as good as two.
    #[inline(always)]
    pub(crate) fn merit(&self) -> i32 {
        self.mean - UNIT / 1024 - (self.temperature >> 30)
    }
}

#[derive(Clone, Copy, Zeroable)]
struct Division<const N: usize> {
    region: Bits<N>,
    /// The piece that holds the region's first run.
    first_piece: Bits<N>,
    merit: i32,
    level: u8,
    thorough: bool,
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
}

impl<const N: usize> Recent<N> {
    pub(crate) fn new(bytes: usize) -> Self {
        let pieces: Box<[Piece<N>]> = bytemuck::zeroed_slice_box(bytes / 2 / size_of::<Piece<N>>());
        let divisions: Box<[Division<N>]> =
            bytemuck::zeroed_slice_box(bytes / 2 / size_of::<Division<N>>());
        hardware::prefer_huge_pages(&pieces);
        hardware::prefer_huge_pages(&divisions);
        Self { pieces, divisions, runs: bytemuck::zeroed_box() }
    }
}

pub(crate) struct Divider<'a, const N: usize> {
    pub(crate) frame: &'a Frame<N>,
    pub(crate) valuer: Valuer<'a>,
    recent: &'a mut Recent<N>,
    level: u8,
    /// The most squares in a piece, by its height.
    limits: [u8; 65],
    /// Whether the division in progress may go on past the parts that its first piece leaves.
    thorough: bool,
    fuel: u32,
    /// The pieces that were tried, as a measure of work.
    pub(crate) trials: u64,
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
            ..=2 => level + 6,
            3 => level + 2,
            4 => level,
            _ => level.saturating_sub(2),
        });
        Self { frame, valuer, recent, level, limits, thorough: false, fuel: 0, trials: 0 }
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

    #[inline(always)]
    fn new_piece(&mut self, squares: Bits<N>, slot: usize) -> Result<Option<Piece<N>>, Halt> {
        hardware::accelerated(
            self.valuer.techniques.instructions,
            #[inline(always)]
            || {
                let ((top, height), stride) = (self.rows(squares), self.frame.stride);
                let row_mask = u64::MAX >> (65 - stride);
                let row = |index| squares.word_at((top + index) * stride) & row_mask;
                let value = if height == 1 {
                    Dyadic::from(-(squares.count() as i16 / 2)).into()
                } else {
                    let Some(shape) = Shape::from_rows(height, row) else { return Ok(None) };
                    self.valuer.value(shape)?
                };
                let forms = self.valuer.calculator.forms();
                let piece = Piece {
                    squares,
                    packed_value: value.pack().ok_or(ValueError::Overflow)?,
                    mean: rounded_down(forms.mean(value)?),
                    temperature: (-rounded_down(-forms.temperature(value))).max(0),
                };
                self.recent.pieces[slot] = piece;
                Ok(Some(piece))
            },
        )
    }

    /// The merit of the best division of a region that is found within `fuel` trials.
    ///
    /// A `thorough` search tries every division; otherwise, only those into one piece and the
    /// parts that it leaves.
    #[inline(always)]
    pub(crate) fn merit(
        &mut self,
        region: Bits<N>,
        thorough: bool,
        fuel: u32,
    ) -> Result<Option<i32>, Halt> {
        Ok(self.division(region, thorough, fuel)?.map(|(merit, _)| merit))
    }

    /// Appends the pieces of a division whose [`merit`](Self::merit) was just found.
    #[inline(always)]
    pub(crate) fn divide(
        &mut self,
        mut rest: Bits<N>,
        thorough: bool,
        pieces: &mut Vec<Piece<N>>,
    ) -> Result<(), Halt> {
        while rest.any() {
            let region = first_component(rest, self.frame.stride);
            let division = self.division(region, thorough, u32::MAX)?;
            let squares = division.map_or(region.first_run(), |(_, first_piece)| first_piece);
            pieces.push(self.piece(squares)?.expect("a division consists of pieces"));
            rest = rest ^ squares;
        }
        Ok(())
    }

    #[inline(always)]
    fn division(
        &mut self,
        region: Bits<N>,
        thorough: bool,
        fuel: u32,
    ) -> Result<Option<(i32, Bits<N>)>, Halt> {
        self.thorough = thorough;
        if let Some(known) = self.known(region)? {
            return Ok(Some(known));
        }
        hardware::accelerated(
            self.valuer.techniques.instructions,
            #[inline(always)]
            || {
                let Some(runs) = self.list_runs(region) else { return Ok(None) };
                self.fuel = fuel;
                let found = self.search(Group { runs, squares: region });
                self.trials += u64::from(fuel - self.fuel);
                found
            },
        )
    }

    #[inline(always)]
    fn known(&mut self, region: Bits<N>) -> Result<Option<(i32, Bits<N>)>, Halt> {
        if self.is_small(region)
            && let Some(piece) = self.piece(region)?
        {
            return Ok(Some((piece.merit(), region)));
        }
        let known = &self.recent.divisions[region.slot(self.recent.divisions.len())];
        let fits = known.level == self.level && known.thorough == self.thorough;
        Ok((known.region == region && fits).then_some((known.merit, known.first_piece)))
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
    fn search(&mut self, region: Group<N>) -> Result<Option<(i32, Bits<N>)>, Halt> {
        /// A first piece, the runs that may still join it, and those that may not.
        #[derive(Clone, Copy)]
        struct Growth<const N: usize> {
            piece: Group<N>,
            size: u32,
            bottom: u32,
            frontier: u64,
            closed: u64,
        }

        hardware::accelerated(
            self.valuer.techniques.instructions,
            #[inline(always)]
            || {
                let first = region.runs & region.runs.wrapping_neg();
                let top = self.run(first).row;
                let nothing = Group { runs: 0, squares: Bits::NONE };
                let mut growth =
                    Growth { piece: nothing, size: 0, bottom: top, frontier: first, closed: 0 };
                let mut stack = smallvec::SmallVec::<[Growth<N>; 32]>::new();
                let mut best = None;
                loop {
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
                    let frontier = growth.frontier | run.touching & region.runs & !growth.closed;
                    growth = Growth { piece, size, bottom, frontier, ..growth };

                    if let Some(merit) = self.merit_with(piece, region)?
                        && best.is_none_or(|(best, _)| merit > best)
                    {
                        best = Some((merit, piece.squares));
                    }
                    if self.fuel == 0 {
                        return Ok(None);
                    }
                    self.fuel -= 1;
                }
                if let Some((merit, first_piece)) = best {
                    let (region, level, thorough) = (region.squares, self.level, self.thorough);
                    self.recent.divisions[region.slot(self.recent.divisions.len())] =
                        Division { region, first_piece, merit, level, thorough };
                }
                Ok(best)
            },
        )
    }

    #[inline(always)]
    fn merit_with(&mut self, first: Group<N>, region: Group<N>) -> Result<Option<i32>, Halt> {
        let mut parts = smallvec::SmallVec::<[Group<N>; 8]>::new();
        let mut rest = region.runs ^ first.runs;
        while rest != 0 {
            let part = self.first_part(rest);
            rest ^= part.runs;
            // Where two pieces could be one, that one is tried as well, and is at least as good.
            let could_join =
                self.is_small(first.squares | part.squares) && first.runs.count_ones() > 1;
            if could_join || !self.thorough && !self.is_small(part.squares) {
                return Ok(None);
            }
            parts.push(part);
        }
        let Some(mut total) = self.piece(first.squares)?.map(|piece| piece.merit()) else {
            return Ok(None);
        };
        for &part in &parts {
            let merit = if !self.thorough {
                self.piece(part.squares)?.map(|piece| piece.merit())
            } else if let Some((merit, _)) = self.known(part.squares)? {
                Some(merit)
            } else {
                self.search(part)?.map(|(merit, _)| merit)
            };
            let Some(merit) = merit else { return Ok(None) };
            total += merit;
        }
        Ok(Some(total))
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
