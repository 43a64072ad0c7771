//! The engine, and each of its cutoffs, against plain minimax.

mod bounds;
mod jobs;
mod minimax;
mod moves;
mod network;
mod pieces;

use crosscram_search::{Control, Resources};
use crosscram_values::Dyadic;
use proptest::prelude::*;

use super::Techniques;
use super::claim::{Claim, Common};
use super::divide::Recent;
use super::network::Network;
use super::survey::Surveyor;
use super::tables::Tables;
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

/// Half of them 0.
fn offsets() -> impl Strategy<Value = Dyadic> {
    let numbers =
        (-6i64..=6, 0u32..4).prop_map(|(top, exponent)| Dyadic::new(top, exponent).unwrap());
    prop_oneof![Just(Dyadic::ZERO), numbers]
}

/// Runs `check` on a claim about the position, with pieces of the given level.
fn with_surveyor<const N: usize, T>(
    position: &Position,
    mover_wins: bool,
    (level, techniques): (u8, Techniques),
    check: impl FnOnce(&Claim<N>, Surveyor<N>) -> T,
) -> T {
    let claim = Claim::new(position, mover_wins);
    let mut tables = Tables::new(Resources { memory: 64 << 20, ..SMALL }).unwrap();
    tables.widen_keys(N + 1).unwrap();
    let Tables { records, pieces, threads, .. } = &mut tables;
    let (network, control) = (Network::trained(), &Control::default());
    let common = Common { records, pieces, network, control, techniques, level };
    let mut recent = Recent::new(4096);
    check(&claim, claim.surveyor(common, &mut threads[0], &mut recent).unwrap())
}
