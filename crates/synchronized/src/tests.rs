use std::collections::HashMap;

use crosscram_domineering::Grid;
use crosscram_search::{
    Combine, Control, Job, JobOutcome, Key, KeyFields, NoSharing, Request, Resources, Root, Rules,
    Solver,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{Engine, Synchronized};

/// The definition: Vertical's score when she must show her move first, and when Horizontal must.
fn scores(empty: u64, known: &mut HashMap<u64, (i8, i8)>) -> (i8, i8) {
    if let Some(&scores) = known.get(&empty) {
        return scores;
    }
    let [hers, his] = [0x101u64, 0b11].map(|domino| {
        (0..48).map(|at| domino << at).filter(|at| empty & at == *at).collect::<Vec<_>>()
    });
    if hers.is_empty() || his.is_empty() {
        let score = i8::from(his.is_empty()) - i8::from(hers.is_empty());
        return (score, score);
    }
    let mut after = |v: &u64, h: &u64| scores(empty & !v & !h, known);
    let low = hers.iter().filter_map(|v| his.iter().map(|h| after(v, h).0).min()).max().unwrap();
    let high = his.iter().filter_map(|h| hers.iter().map(|v| after(v, h).1).max()).min().unwrap();
    known.insert(empty, (low, high));
    (low, high)
}

fn class_by_definition(grid: &Grid) -> &'static str {
    let empty = (0..48).filter(|at| grid.is_empty(at / 8, at % 8)).map(|at| 1 << at).sum();
    match scores(empty, &mut HashMap::new()) {
        (1, 1) => "V",
        (0, 0) => "D",
        (-1, -1) => "H",
        (0, 1) => "VD",
        (-1, 0) => "HD",
        _ => "VHD",
    }
}

fn roots(position: &str) -> Vec<Root> {
    let request = Request { position: position.into(), ..Request::default() };
    Synchronized.parse(&request).unwrap().roots
}

/// Splits the question for some plies as a cluster would, and searches the rest.
fn holds(engine: &mut Engine, key: &Key, plies: u32) -> bool {
    Synchronized.validate(key).unwrap();
    if plies > 0 {
        let group = Synchronized.expand(key).unwrap().groups.remove(0);
        let mut children = group.edges.iter().map(|edge| holds(engine, &edge.child, plies - 1));
        return if group.combine == Combine::Any {
            children.any(|c| c)
        } else {
            children.all(|c| c)
        };
    }
    let job = Job { key: key.clone(), node_budget: u64::MAX, needs_move: true };
    let Ok(JobOutcome::Proved(verdict)) = engine.solve(&job, &Control::default(), &NoSharing)
    else {
        panic!("no budget was set");
    };
    verdict.holds
}

fn class(engine: &mut Engine, position: &str, plies: u32) -> &'static str {
    let roots = roots(position);
    Synchronized::class([0, 1, 2, 3].map(|at| holds(engine, &roots[at].key, plies))).unwrap().name
}

fn engine() -> Engine {
    Engine::new(Resources { threads: 2, memory: 1 << 26 })
}

#[test]
fn rectangles_agree_with_the_definition() {
    let mut engine = engine();
    for (rows, columns) in
        (1..=6).flat_map(|r| (1..=7).map(move |c| (r, c))).filter(|(r, c)| r * c <= 20)
    {
        let expected = class_by_definition(&Grid::from_fn(rows, columns, |_, _| true));
        assert_eq!(
            class(&mut engine, &format!("{rows}x{columns}"), 0),
            expected,
            "{rows}x{columns}"
        );
    }
}

#[test]
fn a_search_out_of_budget_gives_no_verdict() {
    let job = Job { key: roots("8x8").remove(1).key, node_budget: 10_000, needs_move: false };
    let outcome = engine().solve(&job, &Control::default(), &NoSharing).unwrap();
    assert!(matches!(outcome, JobOutcome::Unfinished { .. }));
}

#[test]
fn the_bytes_of_a_key_are_frozen_and_no_others_are_taken() {
    let key = roots("2x2").remove(1).moves.remove(0).child;
    let words = format!("1b{0}09{0}", "00".repeat(15));
    assert_eq!(format!("{key:?}"), format!("02010101ffff0002000200000020{words}0000"));
    let good = key.fields();
    let others = [
        KeyFields { game: 1, ..good },
        KeyFields { goal: 2, ..good },
        KeyFields { mover: 0, ..good },
        KeyFields { rows: 3, ..good },
        KeyFields { rows: 64, columns: 64, ..good },
        KeyFields { rows: 0, columns: 100, ..good },
        KeyFields { shape: &[0xff; 32], ..good },
        KeyFields { shape: &good.shape[..31], ..good },
    ];
    for fields in others {
        assert!(Synchronized.validate(&Key::new(&fields).unwrap()).is_err(), "{fields:?}");
    }
}

#[test]
fn the_largest_boards_fit() {
    for root in ["10x11", "2x42", "42x2", "1x64", "64x1"].into_iter().flat_map(roots) {
        let edges = Synchronized.expand(&root.key).unwrap().groups.remove(0).edges;
        assert!(edges.iter().all(|edge| root.moves.iter().any(|named| named.child == edge.child)));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 400, ..Default::default()
    })]

    #[test]
    fn any_position_agrees_with_the_definition(
        (rows, columns) in (2..=5usize, 2..=5usize),
        empty in vec(prop::bool::weighted(0.75), 25),
        plies in 0..4u32,
    ) {
        let grid = Grid::from_fn(rows, columns, |row, column| empty[row * 5 + column]);
        prop_assert_eq!(class(&mut engine(), &grid.to_string(), plies), class_by_definition(&grid));
    }
}
