//! The value of a piece, from the definition: the values after each move.

use super::values::{Arithmetic, ONE, Value};
use crate::{Rejection, require};

/// What a shape and its value take in the table, at worst: while it moves to a larger one.
const ENTRY_BYTES: usize = 80;

/// Connected squares, cropped, in the least of their four mirror images.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    /// Row by row from the lowest bit, with an unused bit after each.
    squares: u64,
    /// From a square to the one below it.
    down: u32,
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
        if let Some(value) = self.tables.pieces.get(&shape) {
            return Ok(*value);
        }
        let mut options = [Vec::with_capacity(32), Vec::with_capacity(32)];
        for (reach, options) in [down, 1].into_iter().zip(&mut options) {
            let mut moves = squares & squares >> reach;
            while moves != 0 {
                let first = 1 << moves.trailing_zeros();
                options.push(self.parts(squares ^ first ^ first << reach, down)?);
                moves ^= first;
            }
        }
        let value = self.game(options)?;
        self.tables.reserve(ENTRY_BYTES)?;
        self.tables.pieces.insert(shape, value);
        Ok(value)
    }

    /// The sum of the connected parts of some squares.
    fn parts(&mut self, mut squares: u64, down: u32) -> Result<Value, Rejection> {
        let mut total = Value::number(0);
        while squares != 0 {
            let (mut part, mut grown) = (0, 1 << squares.trailing_zeros());
            while grown != part {
                part = grown;
                grown = squares & (part | part << 1 | part >> 1 | part << down | part >> down);
            }
            squares ^= part;
            let (mut rows, mut height) = ([0; 32], 0);
            while part != 0 {
                rows[height] = part & ((1 << down) - 1);
                height += usize::from(rows[height] != 0);
                part >>= down;
            }
            let value = self.piece(Shape::new(&rows[..height])?)?;
            total = self.add(total, value)?;
        }
        Ok(total)
    }
}
