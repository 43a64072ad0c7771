//! The engine, and each of its cutoffs, against plain minimax.

mod base;
mod bounds;
mod jobs;
mod minimax;
mod moves;
mod network;
mod notes;
mod parts;
mod pieces;

use crosscram_search::{Control, Resources};
use crosscram_values::{Dyadic, Side};
use proptest::prelude::*;

use super::Techniques;
use crate::engine::bound::divide::PieceCache;
use crate::engine::bound::sizes::Limits;
use crate::engine::search::claim::Claim;
use crate::engine::search::explorer::Explorer;
use crate::engine::search::memory::Memory;
use crate::offset::Offset;
use crate::stored_form_tests::forms;
use crate::{Grid, Position};

const SMALL: Resources = Resources { threads: 1, memory: 16 << 20 };

/// Grids of many proportions with at most this many squares, mostly empty.
fn grids(area: usize) -> impl Strategy<Value = Grid> {
    (1..=area / 2, any::<bool>(), 0.7..1.0).prop_flat_map(move |(seed, turned, density)| {
        let short = 1 + seed % area.isqrt();
        let (rows, columns) = if turned { (short, area / short) } else { (area / short, short) };
        prop::collection::vec(prop::bool::weighted(density), rows * columns)
            .prop_map(move |empty| Grid::from_fn(rows, columns, |r, c| empty[r * columns + c]))
    })
}

fn numbers() -> impl Strategy<Value = Dyadic> {
    (-6i64..=6, 0u32..4).prop_map(|(top, exponent)| Dyadic::new(top, exponent).unwrap())
}

/// A third each of 0, of other numbers and of forms.
fn offsets() -> impl Strategy<Value = Offset> {
    prop_oneof![Just(Offset::ZERO), numbers().prop_map_into(), forms(numbers().prop_map_into())]
}

fn vertical_first(grid: &Grid, offset: &Offset) -> Position {
    Position::new(grid, offset, Side::Left).unwrap()
}

/// Runs `check` on a claim about the position, with pieces of the given piece size.
fn with_explorer<const N: usize, T>(
    position: &Position,
    mover_wins: bool,
    (piece_size, techniques): (u8, Techniques),
    check: impl FnOnce(&Claim<N>, Explorer<N>) -> T,
) -> T {
    let mut memory = Memory::new(Resources { memory: 64 << 20, ..SMALL }).unwrap();
    let claim = Claim::new(position, mover_wins, &mut memory.form_names);
    memory.transpositions.widen(N + 1, &Control::default()).unwrap();
    let control = &Control::default();
    let limits = Limits { size: piece_size, oversize: piece_size + 4, strip: 0 };
    let (shared, threads) = memory.share(control, techniques, limits);
    let mut cache = PieceCache::new(4096);
    check(&claim, claim.explorer(shared, &mut threads[0], &mut cache).unwrap())
}
