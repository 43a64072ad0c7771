//! The formulas of Bonnet et al. for short games, checked as logic and solved as games.

use std::ops::RangeInclusive;

use crosscram_logic::{Sentence, Structure};
use crosscram_positional::Variant;
use fastrand::Rng;

use crate::{Desk, within};

fn all(range: RangeInclusive<u32>, part: impl Fn(u32) -> String) -> String {
    format!("(true{})", range.map(|index| format!(" & {}", part(index))).collect::<String>())
}

fn any(range: RangeInclusive<u32>, part: impl Fn(u32) -> String) -> String {
    format!("(false{})", range.map(|index| format!(" | {}", part(index))).collect::<String>())
}

/// Player 1's moves `x`, Player 2's `y`, then `extra` and the set or path `z`.
fn prefix(limit: u32, extra: &str) -> String {
    let rounds: String = (1..limit).map(|i| format!("exists x{i} forall y{i} ")).collect();
    format!(
        "{rounds}exists x{limit} {extra} {}.",
        (1..=limit).map(|i| format!(" z{i}")).collect::<String>()
    )
}

/// The first `i` moves are legal, and the first `j` of `z` are among them.
fn claimed(i: u32, j: u32) -> String {
    let diff = all(1..=i, |k| all(1..=k - 1, |h| format!("x{h} != x{k} & y{h} != x{k}")));
    format!("{diff} & {}", all(1..=j, |h| any(1..=i, |k| format!("z{h} = x{k}"))))
}

/// Theorem 4. The paper's `SIZE(e, j)` has a constant, so here each size is a relation.
fn maker_breaker(limit: u32) -> String {
    let set = |j| {
        all(1..=j, |k| format!("IN(z{k}, e) & {}", all(1..=k - 1, |h| format!("z{h} != z{k}"))))
    };
    prefix(limit, "e")
        + &any(1..=limit, |i| {
            any(1..=i, |j| format!("{} & SIZE{j}(e) & {}", claimed(i, j), set(j)))
        })
}

/// Theorem 2.
fn generalized_hex(limit: u32) -> String {
    let path = |j| {
        format!(
            "EDGE(s, z1) & EDGE(z{j}, t) & {}",
            all(2..=j, |h| format!("EDGE(z{}, z{h})", h - 1))
        )
    };
    let played = any(1..=limit, |i| any(1..=i, |j| format!("{} & {}", claimed(i, j), path(j))));
    format!("exists s t {} S(s) & T(t) & (EDGE(s, t) | {played})", prefix(limit, ""))
}

fn holds(sentence: &str, structure: &str) -> bool {
    Sentence::parse(sentence).unwrap().check(&Structure::parse(structure).unwrap()).unwrap().holds
}

#[test]
fn short_maker_breaker() {
    let (mut rng, mut wins) = (Rng::with_seed(1), [0; 3]);
    for _ in 0..30 {
        let (mut sets, mut structure) = (String::new(), "SIZE1\nSIZE2\nSIZE3\n".to_owned());
        for edge in 0..rng.usize(2..=6) {
            let size =
                [1, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3][rng.usize(..20)];
            for vertex in rng.choose_multiple(0..5, size) {
                sets += &format!("v{vertex} ");
                structure += &format!("IN v{vertex} e{edge}\nSIZE{size} e{edge}\n");
            }
            sets += "\n";
        }
        for limit in 1..=3 {
            let solved = Desk::new(Variant::MakerBreaker).wins(&within(limit, &sets));
            assert_eq!(holds(&maker_breaker(limit), &structure), solved, "{limit} on {sets}");
            wins[limit as usize - 1] += usize::from(solved);
        }
    }
    assert!(0 < wins[0] && wins[0] < wins[1] && wins[1] < wins[2] && wins[2] < 30, "{wins:?}");
}

#[test]
fn short_generalized_hex() {
    let (mut rng, mut wins) = (Rng::with_seed(2), [0; 3]);
    let layers: [&[&str]; 5] = [&["s"], &["a", "b"], &["c", "d"], &["e", "f"], &["t"]];
    for _ in 0..30 {
        let mut edges = Vec::new();
        for (near, far) in (0..5).flat_map(|far| (0..far).map(move |near| (near, far))) {
            let pairs = layers[near].iter().flat_map(|a| layers[far].iter().map(move |b| (a, b)));
            edges.extend(pairs.filter(|_| rng.usize(..20) < [0, 17, 3, 1, 0][far - near]));
        }
        let graph: String = edges.iter().map(|(a, b)| format!("{a} {b}\n")).collect();
        let tuples: String =
            edges.iter().map(|(a, b)| format!("EDGE {a} {b}\nEDGE {b} {a}\n")).collect();
        for limit in 1..=3 {
            let solved = Desk::new(Variant::GeneralizedHex)
                .wins(&within(limit, &format!("vertices: s t\n{graph}")));
            assert_eq!(
                holds(&generalized_hex(limit), &format!("S s\nT t\n{tuples}")),
                solved,
                "{limit} on {graph}"
            );
            wins[limit as usize - 1] += usize::from(solved);
        }
    }
    assert!(0 < wins[0] && wins[0] < wins[1] && wins[1] < wins[2] && wins[2] < 30, "{wins:?}");
}
