//! Divides a region into pieces that are small enough to value.
//!
//! Regions and pieces are connected sets of whole [runs](super::runs), so no division takes a move
//! from the opponent. Which division is chosen affects only the strength of the bound. It is chosen
//! by the [losses](super::losses) alone, as valuing is dear.

use bytemuck::Zeroable;
use crosscram_search::hardware;
use crosscram_values::Dyadic;

use super::Halt;
use super::bits::{Bits, components};
use super::board::Frame;
use super::losses::{Losses, Rows};
use super::runs::{Runs, Top};
use super::shape::Shape;
use super::sizes::Sizes;
use super::valuer::Valuer;
use super::worth::Worth;

const TURNED_BYTES: usize = 256 << 10;

#[derive(Clone, Copy, Zeroable)]
pub(crate) struct Piece<const N: usize> {
    pub(crate) squares: Bits<N>,
    pub(crate) worth: Worth,
}

#[derive(Clone, Copy, Zeroable)]
struct Division<const N: usize> {
    region: Bits<N>,
    /// One piece of the best division. The connected parts that it leaves are the others.
    piece: Bits<N>,
    merit: i32,
    level: u8,
}

/// What one thread remembers about one frame. Newcomers overwrite older entries.
pub(crate) struct Recent<const N: usize> {
    pieces: Box<[Piece<N>]>,
    divisions: Box<[Division<N>]>,
    /// Room for the region that is being divided.
    graph: Box<(Rows, Runs)>,
    /// The same for the transposed frame, once that is needed.
    turned: Option<Box<Self>>,
}

impl<const N: usize> Recent<N> {
    pub(crate) fn new(bytes: usize) -> Self {
        let pieces: Box<[Piece<N>]> =
            bytemuck::zeroed_slice_box(bytes * 3 / 4 / size_of::<Piece<N>>());
        let divisions: Box<[Division<N>]> =
            bytemuck::zeroed_slice_box(bytes / 4 / size_of::<Division<N>>());
        hardware::prefer_huge_pages(&pieces);
        hardware::prefer_huge_pages(&divisions);
        Self { pieces, divisions, graph: bytemuck::zeroed_box(), turned: None }
    }
}

pub(crate) struct Divider<'a, const N: usize> {
    pub(crate) frame: &'a Frame<N>,
    pub(crate) valuer: Valuer<'a>,
    recent: &'a mut Recent<N>,
    pub(crate) sizes: Sizes<'a, N>,
    losses: &'a Losses,
}

impl<'a, const N: usize> Divider<'a, N> {
    pub(crate) fn new(
        frame: &'a Frame<N>,
        valuer: Valuer<'a>,
        losses: &'a Losses,
        recent: &'a mut Recent<N>,
        level: u8,
    ) -> Self {
        let losses = if valuer.techniques.seam_losses { losses } else { &Losses::EQUAL };
        Self { frame, valuer, recent, sizes: Sizes::new(frame, level), losses }
    }

    /// A divider for the transposed frame, in which the opponent plays Vertical.
    pub(crate) fn turned<'b>(&'b mut self, frame: &'b Frame<N>) -> Divider<'b, N> {
        let valuer = Valuer { arithmetic: self.valuer.arithmetic, ..self.valuer };
        Divider::new(
            frame,
            valuer,
            self.losses,
            self.recent.turned.get_or_insert_with(|| Box::new(Recent::new(TURNED_BYTES))),
            self.sizes.level,
        )
    }

    /// Connected squares that are small, or part of a piece, as a piece.
    #[inline(always)]
    pub(crate) fn piece(&mut self, squares: Bits<N>) -> Result<Piece<N>, Halt> {
        let slot = squares.slot(self.recent.pieces.len());
        if self.recent.pieces[slot].squares != squares {
            self.recent.pieces[slot] = Piece { squares, worth: self.worth(squares)? };
        }
        Ok(self.recent.pieces[slot])
    }

    #[inline(always)]
    fn worth(&mut self, squares: Bits<N>) -> Result<Worth, Halt> {
        hardware::accelerated(
            self.valuer.techniques.instructions,
            #[inline(always)]
            || {
                let (top, height) = self.frame.span(squares);
                if height == 1 {
                    let value = Dyadic::from(-(squares.count() as i16 / 2)).into();
                    return Ok(Worth::of(self.valuer.arithmetic.calculator.forms(), value)?);
                }
                self.valuer
                    .worth(Shape::from_rows(height, |row| self.frame.row_word(squares, top + row)))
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

    /// What two neighbours gain by the division of their squares that is expected to lose least,
    /// with one of its pieces. The connected parts that it leaves are the others.
    #[inline(always)]
    pub(crate) fn gain(&mut self, pair: [&Piece<N>; 2]) -> Result<(i32, Bits<N>), Halt> {
        let region = pair[0].squares | pair[1].squares;
        let present = pair[0].worth.merit() + pair[1].worth.merit();
        let slot = region.slot(self.recent.divisions.len());
        let known = &self.recent.divisions[slot];
        if known.region != region || known.level != self.sizes.level {
            let (piece, merit) = hardware::accelerated(
                self.valuer.techniques.instructions,
                #[inline(always)]
                || match self.better_top(region, pair[0].squares) {
                    Some(top) => self.merit(region, top).map(|merit| (top, merit)),
                    None => Ok((pair[0].squares, present)),
                },
            )?;
            self.recent.divisions[slot] =
                Division { region, piece, merit, level: self.sizes.level };
        }
        let known = &self.recent.divisions[slot];
        Ok((known.merit - present, known.piece))
    }

    /// Passes on a piece of a region, and then the connected parts that it leaves.
    #[inline(always)]
    pub(crate) fn divide(
        &mut self,
        region: Bits<N>,
        squares: Bits<N>,
        mut visit: impl FnMut(Piece<N>),
    ) -> Result<(), Halt> {
        visit(self.piece(squares)?);
        for part in components(region ^ squares, self.frame.stride) {
            visit(self.piece(part)?);
        }
        Ok(())
    }

    /// That of a region's division with this top piece.
    #[inline(always)]
    pub(crate) fn merit(&mut self, region: Bits<N>, top: Bits<N>) -> Result<i32, Halt> {
        let mut merit = 0;
        self.divide(region, top, |piece| merit += piece.worth.merit())?;
        Ok(merit)
    }

    /// The top piece of a division that is expected to lose less than cutting off `present` does.
    #[inline(always)]
    fn better_top(&mut self, region: Bits<N>, present: Bits<N>) -> Option<Bits<N>> {
        if self.sizes.is_small(region) {
            return Some(region);
        }
        let seam = self.frame.seam(present, region ^ present);
        let bound = u32::try_from(self.loss(region, seam) - 1).ok()?;
        let mut best = None;
        self.for_each_top(
            region,
            bound,
            #[inline(always)]
            |top, loss| {
                best = Some(top);
                loss.saturating_sub(1)
            },
        );
        best
    }

    /// What the prover is expected to lose in a region by giving up the dominoes of a seam.
    #[inline(always)]
    pub(crate) fn loss(&mut self, region: Bits<N>, seam: Bits<N>) -> i32 {
        let mut loss = 0;
        self.for_each_surroundings(
            region,
            seam,
            #[inline(always)]
            |losses, surroundings| loss += losses.of(surroundings),
        );
        loss
    }

    /// Reads a region, and passes on the surroundings of each domino of a seam in it.
    #[inline(always)]
    pub(crate) fn for_each_surroundings(
        &mut self,
        region: Bits<N>,
        seam: Bits<N>,
        mut visit: impl FnMut(&Losses, usize),
    ) {
        let rows = &mut self.recent.graph.0;
        rows.read(self.frame, region);
        for square in seam.members() {
            let row = self.frame.row(square);
            visit(
                self.losses,
                rows.surroundings(row - rows.top(), square - row * self.frame.stride),
            );
        }
    }

    /// Offers the divisions of the region that was read last, each by its top piece and its loss, if
    /// that is within the bound. `offer` returns the bound from then on.
    #[inline(always)]
    pub(crate) fn for_each_top(
        &mut self,
        region: Bits<N>,
        mut bound: u32,
        mut offer: impl FnMut(Bits<N>, u32) -> u32,
    ) {
        let (sizes, stride, (rows, runs)) =
            (&self.sizes, self.frame.stride, &mut *self.recent.graph);
        runs.read(rows, self.losses);
        // The top must leave little more than one other piece.
        let least_size = (region.count() as u32).saturating_sub(u32::from(sizes.limits[3]) + 2);
        runs.for_each_top(
            &sizes.limits,
            least_size,
            bound,
            #[inline(always)]
            |top: Top| {
                let mut squares = Bits::NONE;
                top.for_each_run(
                    #[inline(always)]
                    |row, columns| {
                        squares = squares | Bits::from_word(columns, (rows.top() + row) * stride)
                    },
                );
                // Where two pieces could be one, that one is offered too, and gives up less.
                let fits = sizes.is_small(squares)
                    && components(region ^ squares, stride).all(
                        #[inline(always)]
                        |part| sizes.is_small(part) && !sizes.is_small(squares | part),
                    );
                if fits {
                    bound = offer(squares, top.loss);
                }
                bound
            },
        );
    }
}
