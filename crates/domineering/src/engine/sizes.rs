//! Which squares may be one piece.

use super::bits::Bits;
use super::board::Frame;
use super::shape::Shape;

/// The most squares in a piece, by its height.
pub(crate) type Limits = [u8; 65];

pub(crate) struct Sizes<'a, const N: usize> {
    frame: &'a Frame<N>,
    /// The most squares in a piece of four rows.
    pub(crate) level: u8,
    pub(crate) limits: Limits,
}

impl<'a, const N: usize> Sizes<'a, N> {
    /// Flat or narrow pieces have fewer shapes among their positions, so they may be larger.
    pub(crate) fn new(frame: &'a Frame<N>, level: u8) -> Self {
        let limits = std::array::from_fn(|height| match height {
            _ if frame.columns() <= 2 => level + 10,
            ..=2 => level + 12,
            3 => level + 3,
            4 => level,
            _ => level.saturating_sub(2),
        });
        Self { frame, level, limits }
    }

    #[inline(always)]
    pub(crate) fn is_small(&self, squares: Bits<N>) -> bool {
        let (top, height) = self.frame.span(squares);
        let columns =
            || (top..top + height).fold(0, |all, row| all | self.frame.row_word(squares, row));
        height == 1
            || squares.count() <= self.limits[height].into()
                && (height * self.frame.stride <= Shape::MOST_BITS
                    || Shape::fits(height, columns()))
    }
}
