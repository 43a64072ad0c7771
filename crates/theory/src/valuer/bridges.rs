//! Conway's bridges.
//!
//! Let a square □ that only Right can use be all that joins G to H. A cut beside it only takes a
//! move from him, and a copy of it on each side only gives him more:
//!
//! ```text
//! G□ + □H  <=  G□H  <=  G + □H
//! ```
//!
//! So where G□ = G, the piece is G + □H. The same goes for Left, with the order reversed.

use crosscram_values::{Side, Value};
use smallvec::SmallVec;

use super::shape::{Shape, Word, squares};
use super::walk::{Result, Walk};

/// A square that only its owner can use, and without which its piece falls in two.
pub(super) struct Bridge<W> {
    pub owner: Side,
    pub square: W,
    pub banks: [W; 2],
}

impl<W: Word> Bridge<W> {
    pub fn smaller_bank(&self) -> u32 {
        self.banks[0].count().min(self.banks[1].count())
    }
}

pub(super) fn bridges<W: Word>(piece: Shape<W>) -> SmallVec<[Bridge<W>; 4]> {
    let mut bridges = SmallVec::new();
    for owner in [Side::Left, Side::Right] {
        for square in squares(piece.corridors(owner)) {
            let rest = piece.bits ^ square;
            let near = piece.with(rest).piece_at(square >> piece.step(owner));
            if near != rest {
                bridges.push(Bridge { owner, square, banks: [near, rest ^ near] });
            }
        }
    }
    bridges
}

impl Walk<'_> {
    /// The value, if some bridge adds nothing to a small bank.
    pub fn across_a_bridge<W: Word>(&mut self, piece: Shape<W>) -> Result<Option<Value>> {
        let both_banks = |bridge: Bridge<W>| bridge.banks.map(|bank| (bank, bridge.square));
        let mut banks: SmallVec<[_; 8]> = bridges(piece).into_iter().flat_map(both_banks).collect();
        banks.retain(|(bank, _)| bank.count() <= self.tables.small_piece);
        banks.sort_by_key(|(bank, _)| bank.count());
        for (bank, bridge) in banks {
            let alone = self.value(piece.with(bank))?;
            if alone == self.value(piece.with(bank | bridge))? {
                let beyond = self.value(piece.with(piece.bits ^ bank))?;
                return Ok(Some(self.calculator.sum(alone, beyond)?));
            }
        }
        Ok(None)
    }
}
