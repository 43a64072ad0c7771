//! The value of a piece, from the definition: the values after each move.

use super::values::{Arithmetic, LEFT, ONE, RIGHT, Value};
use crate::{Rejection, require};

/// Connected squares, cropped, in the least of their four mirror images.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    /// Row by row from the lowest bit, with an unused bit after each.
    pub(super) squares: u64,
    /// From a square to the one below it.
    pub(super) down: u32,
}

impl Shape {
    /// From rows that each have a square.
    pub(super) fn new(rows: &[u64]) -> Result<Self, Rejection> {
        let columns = rows.iter().fold(0, |columns, row| columns | row);
        let margin = columns.trailing_zeros();
        let down = (columns >> margin).ilog2() + 2;
        let length = rows.len() as u32 * down - 1;
        require(length <= 64, || "a piece of the cut is too large")?;
        let pack = |packed: u64, row: &u64| packed.unbounded_shl(down) | row >> margin;
        let (upright, flipped) = (rows.iter().rfold(0, pack), rows.iter().fold(0, pack));
        let turned = |squares: u64| squares.reverse_bits() >> (64 - length);
        Ok(Self { squares: upright.min(flipped).min(turned(upright)).min(turned(flipped)), down })
    }
}

impl Arithmetic<'_> {
    pub(super) fn piece(&mut self, shape: Shape) -> Result<Value, Rejection> {
        let Shape { squares, down } = shape;
        if squares.unbounded_shr(down) == 0 {
            // In a single row he has a move for every two squares, and she has none.
            return Ok(Value::number(-ONE * i64::from(squares.count_ones() / 2)));
        }
        self.tables.pieces.get(shape).map_or_else(|| self.work_out(shape), Ok)
    }

    fn work_out(&mut self, shape: Shape) -> Result<Value, Rejection> {
        let Shape { squares, down } = shape;
        let mut options = [Vec::with_capacity(32), Vec::with_capacity(32)];
        // Each with the side and the number of the option that it is part of.
        let mut parts = Vec::with_capacity(64);
        for (side, reach) in [(LEFT, down), (RIGHT, 1)] {
            let mut moves = squares & squares >> reach;
            while moves != 0 {
                let (first, option) = (1 << moves.trailing_zeros(), options[side].len());
                let mut rest = squares ^ first ^ first << reach;
                while rest != 0 {
                    parts.push((take_part(&mut rest, down)?, side as u8, option as u8));
                }
                options[side].push(Value::number(0));
                moves ^= first;
            }
        }
        // This lets the cache misses overlap.
        parts.iter().for_each(|part| self.tables.pieces.touch(part.0));
        for (part, side, option) in parts {
            let (total, value) =
                (&mut options[usize::from(side)][usize::from(option)], self.piece(part)?);
            *total = self.add(*total, value)?;
        }
        let value = self.game(options)?;
        self.tables.pieces.insert(shape, value).map(|()| value)
    }
}

/// Removes one connected part from some squares.
fn take_part(squares: &mut u64, down: u32) -> Result<Shape, Rejection> {
    let (mut part, mut grown) = (0, 1 << squares.trailing_zeros());
    while grown != part {
        part = grown;
        grown = *squares & (part | part << 1 | part >> 1 | part << down | part >> down);
    }
    *squares ^= part;
    let (mut rows, mut height) = ([0; 32], 0);
    while part != 0 {
        rows[height] = part & ((1 << down) - 1);
        height += usize::from(rows[height] != 0);
        part >>= down;
    }
    Shape::new(&rows[..height])
}
