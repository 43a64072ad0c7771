//! A small connected piece in one word, the same wherever it lies and however it is mirrored.

use super::bits::{Bits, first_component};

const STRIDE_BITS: u32 = 6;

/// The squares of the least mirror image, cropped, with one unused bit between rows; and below
/// them the distance from row to row. It is never 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape(pub(crate) u64);

impl Shape {
    /// The shape whose rows are `row(0)` to `row(height - 1)`, unless it spreads too far for a word.
    #[inline(always)]
    pub(crate) fn from_rows(height: usize, row: impl Fn(usize) -> u64) -> Option<Self> {
        let columns = (0..height).fold(0, |columns, index| columns | row(index));
        let left = columns.trailing_zeros();
        let stride = (65 - columns.leading_zeros() - left) as usize;
        let spare = 65usize.checked_sub(height * stride).filter(|&s| s >= STRIDE_BITS as usize)?;
        let (mut upright, mut flipped) = (0u64, 0u64);
        for index in 0..height {
            let squares = row(index) >> left;
            upright |= squares << (index * stride);
            flipped = flipped << stride | squares;
        }
        let turned = upright.reverse_bits().min(flipped.reverse_bits()) >> spare;
        Some(Self(upright.min(flipped).min(turned) << STRIDE_BITS | stride as u64))
    }

    #[inline(always)]
    pub(crate) fn squares(self) -> u64 {
        self.0 >> STRIDE_BITS
    }

    #[inline(always)]
    pub(crate) fn stride(self) -> usize {
        (self.0 % (1 << STRIDE_BITS)) as usize
    }

    /// Passes on the shape of each connected part of `kept`, which are some of its squares, but for
    /// single squares.
    #[inline(always)]
    pub(crate) fn for_each_part(self, mut kept: u64, mut visit: impl FnMut(Self)) {
        let stride = self.stride();
        let row_mask = (1 << stride) - 1;
        kept &= kept << 1 | kept >> 1 | kept << stride | kept >> stride;
        while kept != 0 {
            let [mut part] = first_component(Bits([kept]), stride).0;
            kept ^= part;
            while part & row_mask == 0 {
                part >>= stride;
            }
            let height = (part.ilog2() / stride as u32) as usize + 1;
            let shape = Self::from_rows(height, |row| part >> (row * stride) & row_mask);
            visit(shape.expect("a part spreads no further than the whole"));
        }
    }
}
