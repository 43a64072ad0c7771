//! The cuts with which the search proved its positions.
//!
//! The table has entries only for the replies that such a cut left open. Any other cut leaves other
//! replies open, and those would have to be searched. No verdict rests on a hint.

use std::hash::BuildHasher;

use crosscram_search::{Entry, Table};
use foldhash::quality::FixedState;

use crate::engine::board::bits::Bits;
use crate::engine::board::{Board, Layout, Ply, Turn};
use crate::engine::bound::cut::{SavedCut, seams};
use crate::engine::bound::sizes::{Limits, Size, Sizes};
use crate::engine::guide::cost::shorten;
use crate::engine::guide::piece_size::{OVERSIZE, PieceSize};
use crate::engine::search::explorer::Explorer;

/// A hint has this many bits for the size of pieces and as many for strips, and then one for each
/// *contact* between two runs, which is set for a seam. It takes an entry for each 32 bits.
const LIMIT_BITS: u32 = 6;

/// The pieces of a cut, and the limits within which it was repaired.
pub(crate) struct Hint<const N: usize> {
    pub(crate) pieces: Vec<Bits<N>>,
    pub(crate) limits: Limits,
}

/// A position with the opponent to move, in the mirror image that stands for all four.
struct Place<const N: usize> {
    key: [u64; 1],
    image: usize,
    /// The first of the prover's dominoes in each contact.
    contacts: Bits<N>,
}

impl<const N: usize> Place<N> {
    /// There is none for a board with more contacts than a hint has bits.
    fn of(layout: &Layout<N>, board: &Board<N>) -> Option<Self> {
        let (image, squares) = board.least_image();
        let uprights = squares & squares >> layout.stride;
        let whole = (layout.live(squares).0, layout.followers.word(board.added), layout.stride);
        let key = FixedState::default().hash_one(whole);
        let place = Self { key: [key], image, contacts: uprights & !(uprights << 1) };
        (place.entries() <= 4).then_some(place)
    }

    fn entries(&self) -> u16 {
        (2 * LIMIT_BITS + self.contacts.count() as u32).div_ceil(32) as u16
    }

    /// Each contact's bit, and one of its dominoes on the board itself.
    fn dominoes(&self, layout: &Layout<N>) -> impl Iterator<Item = (u32, usize)> {
        let domino = |top| layout.mirrored(Ply(top as u16), Turn::Prover, self.image).0.into();
        (2 * LIMIT_BITS..).zip(self.contacts.members().map(domino))
    }
}

impl<const N: usize> Explorer<'_, N> {
    /// Notes the cut of a position that has just been proved, with the opponent to move.
    pub(crate) fn leave_hint(&self, board: &Board<N>, cut: &SavedCut, nodes: u64) {
        let Some(place) = Place::of(self.layout, board) else { return };
        let seams = seams(self.cutter.saved(cut), self.layout.stride);
        let Limits { size, strip, .. } = self.cutter.divider.sizes.limits;
        let mut bits = u128::from(strip.min(63)) << LIMIT_BITS | u128::from(size.min(63));
        for (bit, top) in place.dominoes(self.layout) {
            bits |= u128::from(seams.contains(top)) << bit;
        }
        for tag in 0..place.entries() {
            let entry =
                Entry { payload: (bits >> (32 * tag)) as u32, priority: shorten(nodes as f32) };
            self.hints.update(tag, &place.key, |_| entry);
        }
    }
}

impl<const N: usize> Hint<N> {
    /// The hint for a board, unless its pieces have proved too large for this run. The search may
    /// have gone on to smaller ones, but the table keeps those that it used.
    pub(crate) fn find(
        hints: &Table,
        layout: &Layout<N>,
        board: &Board<N>,
        piece_size: &PieceSize,
    ) -> Option<Self> {
        let (place, mut bits) = (Place::of(layout, board)?, 0);
        for tag in 0..place.entries() {
            bits |= u128::from(hints.get(tag, &place.key)?.payload) << (32 * tag);
        }
        let [size, strip] = [bits, bits >> LIMIT_BITS].map(|it| it as u8 % (1 << LIMIT_BITS));
        let limits = piece_size.within_limit(Limits { size, oversize: size + OVERSIZE, strip });

        // One domino of a contact joins its two runs as well as all of them do.
        let open = place.dominoes(layout).filter(|(bit, _)| bits >> bit & 1 == 0);
        let open = open.fold(Bits::NONE, |open, (_, top)| open | Bits::single(top));
        let (mut rest, mut pieces, down) = (layout.live(board.empty()), Vec::new(), layout.stride);
        while rest.any() {
            let (mut piece, mut grown) = (Bits::NONE, rest.lowest());
            while grown != piece {
                piece = grown;
                let upright = (piece & open) << down | piece >> down & open;
                grown = rest & (piece | piece << 1 | piece >> 1 | upright);
            }
            pieces.push(piece);
            rest = rest ^ piece;
        }
        let sizes = Sizes::new(layout, limits);
        pieces
            .iter()
            .all(|&piece| sizes.allows(Size::Oversize, piece))
            .then_some(Self { pieces, limits })
    }
}
