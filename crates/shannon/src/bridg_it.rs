//! Gale's Bridg-it as a switching game.

use crate::Switching;

/// The board on which each player has `size` by `size + 1` dots. Short joins top and bottom, and a
/// bridge of Cut's deletes the one of Short's that it crosses.
///
/// The places for bridges are the dark squares of a chequerboard of side `2 * size - 1`, numbered
/// row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BridgIt {
    size: usize,
}

impl BridgIt {
    /// The largest size.
    pub const MAX_SIZE: usize = 64;

    /// `None` unless the size is from 1 to [`MAX_SIZE`](Self::MAX_SIZE).
    pub fn new(size: usize) -> Option<Self> {
        (1..=Self::MAX_SIZE).contains(&size).then_some(Self { size })
    }

    /// The fewest bridges that cross the board.
    pub fn size(self) -> usize {
        self.size
    }

    /// The side of the chequerboard.
    pub fn side(self) -> usize {
        2 * self.size - 1
    }

    /// How many places for bridges there are.
    pub fn bridges(self) -> usize {
        self.side().pow(2).div_ceil(2)
    }

    /// A bridge's column and row, from 0. Short's bridge is upright where they are even.
    pub fn square(self, bridge: usize) -> (usize, usize) {
        (2 * bridge % self.side(), 2 * bridge / self.side())
    }

    /// Short's graph. Node 0 is her top row of dots, and node 1 the bottom row.
    pub fn game(self) -> Switching {
        let dot = |column: usize, row: usize| match row {
            0 => 0,
            _ if row == self.size => 1,
            _ => 2 + (row - 1) * self.size + column,
        };
        let ends = |bridge| match self.square(bridge) {
            (column, row) if row % 2 == 0 => {
                (dot(column / 2, row / 2), dot(column / 2, row / 2 + 1))
            }
            (column, row) => (dot(column / 2, row / 2 + 1), dot(column / 2 + 1, row / 2 + 1)),
        };
        let edges = (0..self.bridges()).map(ends).collect();
        Switching::new(2 + self.size * (self.size - 1), edges, Some((0, 1)))
            .expect("every dot is a node")
    }
}
