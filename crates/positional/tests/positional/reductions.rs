//! Both sides of each reduction, solved.

use crosscram_positional::{Options, Variant, reductions};
use fastrand::Rng;

use crate::{Desk, within};

#[test]
fn independent_set() {
    let (mut rng, mut found) = (Rng::with_seed(1), [0; 2]);
    for _ in 0..60 {
        let order = rng.u32(1..=7);
        let pairs = (0..order).flat_map(|a| (0..=a).map(move |b| (a, b)));
        let edges: Vec<_> =
            pairs.filter(|(a, b)| rng.usize(..20) < if a == b { 1 } else { 9 }).collect();
        let size = rng.u32(1..=order.min(4));
        let is_independent = |set: u32| edges.iter().all(|(a, b)| set >> a & set >> b & 1 == 0);
        let exists = (0..1u32 << order).any(|set| set.count_ones() == size && is_independent(set));

        let lines: String = edges.iter().map(|(a, b)| format!("e {} {}\n", a + 1, b + 1)).collect();
        let graph = format!("p edge {order} 0\n{lines}");
        let game = reductions::independent_set(&graph, &Options::default(), size as usize).unwrap();
        assert_eq!(
            Desk::new(Variant::EnforcerAvoider).wins(&within(size, &game)),
            !exists,
            "{size} in {graph}"
        );
        found[usize::from(exists)] += 1;
    }
    assert!(found[0] > 10 && found[1] > 10, "{found:?}");
    let error = reductions::independent_set("a b", &Options::default(), 3).unwrap_err();
    assert_eq!(error.to_string(), "the size must be from 1 to 2, the number of vertices");
}

/// Whether the first player of Geography wins in the moves that are left.
fn first_wins(arcs: &[(u32, u32)], token: u32, visited: u32, moves: usize, is_first: bool) -> bool {
    let next = arcs.iter().filter(|(from, to)| *from == token && visited >> to & 1 == 0);
    let mut results = next
        .map(|&(_, to)| moves > 0 && first_wins(arcs, to, visited | 1 << to, moves - 1, !is_first));
    if is_first { results.any(|wins| wins) } else { results.all(|wins| wins) }
}

fn geography(arcs: &[(u32, u32)], moves: usize) -> String {
    let lines: String = arcs.iter().map(|(from, to)| format!("{from} -> {to}\n")).collect();
    reductions::geography(&format!("source: 0\n{lines}"), &Options::default(), moves).unwrap()
}

#[test]
fn geography_agrees_on_small_graphs() {
    let graphs: [&[(u32, u32)]; 7] = [
        &[(0, 1)],
        &[(0, 1), (1, 0)],
        &[(0, 1), (1, 0), (0, 3), (3, 0)],
        &[(0, 1), (1, 2)],
        &[(0, 1), (1, 2), (0, 3)],
        &[(0, 1), (1, 2), (2, 3)],
        &[(0, 1), (1, 2), (2, 3), (3, 0)],
    ];
    for arcs in graphs {
        for moves in [0, 1, 2, 3] {
            let wins = Desk::new(Variant::Pg).wins(&geography(arcs, moves));
            assert_eq!(wins, first_wins(arcs, 0, 1, moves, true), "{moves} moves on {arcs:?}");
        }
    }
}

#[test]
fn geography_takes_as_long_as_an_independent_program_found() {
    for (arcs, least) in
        [(&[(0, 1)][..], 9), (&[(0, 1), (1, 0)], 13), (&[(0, 1), (1, 2), (2, 3)], 18)]
    {
        assert_eq!(
            Desk::new(Variant::Pg).least_moves(&geography(arcs, 1), None, least),
            Some(least)
        );
    }
}

#[test]
fn geography_needs_a_bipartite_graph() {
    let error =
        reductions::geography("source: a\na b\nb c\nc a", &Options::default(), 3).unwrap_err();
    assert_eq!(error.to_string(), "the graph is not bipartite: `b` and `c` are on one side");
}
