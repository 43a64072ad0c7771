//! The checker against direct evaluation, and its errors.

use crosscram_logic::{Sentence, Structure};
use fastrand::Rng;

enum Formula {
    Equal(usize, usize),
    Edge(usize, usize),
    Not(Box<Formula>),
    Binary(&'static str, Box<Formula>, Box<Formula>),
}

impl Formula {
    /// A formula that is in the fragment if it stands under an even number of negations, or an odd
    /// number if `is_negated`.
    fn random(rng: &mut Rng, universal: &[bool], is_negated: bool, depth: u32) -> Self {
        let part = |rng: &mut Rng, is_negated| {
            Box::new(Self::random(rng, universal, is_negated, depth - 1))
        };
        if depth > 0 {
            return match rng.usize(..8) {
                0 => Self::Not(part(rng, !is_negated)),
                1 => Self::Binary("->", part(rng, !is_negated), part(rng, is_negated)),
                2 => Self::Binary("|", part(rng, is_negated), part(rng, is_negated)),
                _ => Self::Binary(
                    if is_negated { "|" } else { "&" },
                    part(rng, is_negated),
                    part(rng, is_negated),
                ),
            };
        }
        let (a, b) = (rng.usize(..universal.len()), rng.usize(..universal.len()));
        match (universal[a] || universal[b], is_negated) {
            (true, true) => Self::Equal(a, b),
            (true, false) => Self::Not(Box::new(Self::Equal(a, b))),
            _ if rng.usize(..4) == 0 => Self::Equal(a, b),
            _ => Self::Edge(a, b),
        }
    }

    fn text(&self) -> String {
        match self {
            Self::Equal(a, b) => format!("x{a} = x{b}"),
            Self::Edge(a, b) => format!("E(x{a}, x{b})"),
            Self::Not(inner) => format!("!{}", inner.text()),
            Self::Binary(joint, left, right) => {
                format!("({} {joint} {})", left.text(), right.text())
            }
        }
    }

    fn is_true(&self, edges: &[Vec<bool>], values: &[usize]) -> bool {
        match self {
            Self::Equal(a, b) => values[*a] == values[*b],
            Self::Edge(a, b) => edges[values[*a]][values[*b]],
            Self::Not(inner) => !inner.is_true(edges, values),
            Self::Binary("&", left, right) => {
                left.is_true(edges, values) && right.is_true(edges, values)
            }
            Self::Binary("|", left, right) => {
                left.is_true(edges, values) || right.is_true(edges, values)
            }
            Self::Binary(_, left, right) => {
                !left.is_true(edges, values) || right.is_true(edges, values)
            }
        }
    }

    fn holds(&self, universal: &[bool], edges: &[Vec<bool>], values: &[usize]) -> bool {
        let mut cases = (0..edges.len())
            .map(|value| self.holds(universal, edges, &[values, &[value]].concat()));
        match universal.get(values.len()) {
            None => self.is_true(edges, values),
            Some(true) => cases.all(|holds| holds),
            Some(false) => cases.any(|holds| holds),
        }
    }
}

#[test]
fn agrees_with_direct_evaluation() {
    let (mut rng, mut models) = (Rng::with_seed(1), 0);
    for _ in 0..3000 {
        let size = rng.usize(1..=5);
        let edges: Vec<Vec<bool>> =
            (0..size).map(|_| (0..size).map(|_| rng.bool()).collect()).collect();
        let pairs =
            (0..size).flat_map(|a| (0..size).map(move |b| (a, b))).filter(|&(a, b)| edges[a][b]);
        let tuples: String = pairs.map(|(a, b)| format!("E {a} {b}\n")).collect();
        let universe: String = (0..size).map(|element| format!(" {element}")).collect();
        let structure = Structure::parse(&format!("universe:{universe}\nE\n{tuples}")).unwrap();

        let universal: Vec<bool> = (0..rng.usize(2..=6)).map(|_| rng.usize(..3) == 0).collect();
        let depth = rng.u32(1..=3);
        let formula = Formula::random(&mut rng, &universal, false, depth);
        let binder =
            |(at, &universal)| format!("{} x{at} ", if universal { "forall" } else { "exists" });
        let text = universal.iter().enumerate().map(binder).collect::<String>() + &formula.text();

        let answer = Sentence::parse(&text).unwrap().check(&structure).unwrap();
        assert_eq!(answer.holds, formula.holds(&universal, &edges, &[]), "{text}\n{tuples}");
        if answer.holds {
            let values: Vec<usize> =
                answer.witness.iter().map(|(_, value)| value.parse().unwrap()).collect();
            assert_eq!(values.len(), universal.iter().take_while(|&&universal| !universal).count());
            assert!(formula.holds(&universal, &edges, &values), "{text}\n{tuples}");
            models += 1;
        }
    }
    assert!((800..2200).contains(&models), "{models}");
}

#[test]
fn universal_variables_cost_the_same_in_any_universe() {
    let sentence = Sentence::parse("forall a b c exists x (x != a & x != b & x != c)").unwrap();
    let steps = |size: usize| {
        let universe: String = (0..size).map(|element| format!(" {element}")).collect();
        let answer =
            sentence.check(&Structure::parse(&format!("universe{universe}")).unwrap()).unwrap();
        (answer.holds, answer.steps)
    };
    assert!(!steps(3).0 && steps(4).0);
    assert_eq!(steps(10), steps(10_000));
}

#[test]
fn spellings_agree() {
    let structure = Structure::parse("\u{feff}edge(a, b)\r\nEDGE a c # two\r\n").unwrap();
    for text in [
        "exists x forall y exists z (EDGE(x, z) & z != y)",
        "∃x ∀y ∃z. Edge(x,z) ∧ z ≠ y",
        "EXISTS x FORALL y % then\r\n EXISTS z, w edge(x, z) AND NOT z = y",
        "exists x forall y exists w z (z = y -> false) && EDGE(x, z)",
    ] {
        let answer = Sentence::parse(text).unwrap().check(&structure).unwrap();
        assert_eq!(answer.witness, [("x".to_owned(), "a".to_owned())], "{text}");
    }
}

#[test]
fn errors_name_the_line_and_the_cause() {
    let structure = Structure::parse("E a b").unwrap();
    let deep = format!("exists x {}x = x", "(".repeat(100_000));
    for (text, message) in [
        (
            "exists x forall y\nE(x, y)",
            "line 2: `y` is universal, so it may occur only in inequalities",
        ),
        (
            "exists x forall y !(x != y)",
            "line 1: `y` is universal, so it may occur only in inequalities",
        ),
        ("exists x (x = x & exists y y = x)", "line 1: all quantifiers must come first"),
        ("exists x x = z", "line 1: no quantifier binds `z`"),
        ("exists x, x true", "line 1: `x` is bound twice"),
        ("exists x F(x)", "line 1: the structure has no relation `F`"),
        ("exists x E(x)", "line 1: `E` has arity 2 in the structure"),
        ("exists x (x = x", "line 1: expected `)`, and the formula ends"),
        ("exists x x < x", "line 1: `<` is no part of a formula"),
        ("", "line 1: expected a formula, and the formula ends"),
        (&deep, "line 1: the formula is nested more than 200 deep"),
    ] {
        let result = Sentence::parse(text).and_then(|sentence| sentence.check(&structure));
        assert_eq!(result.unwrap_err().to_string(), message);
    }
    let error = Structure::parse("E a b\nE a").unwrap_err();
    assert_eq!(error.to_string(), "line 2: `E` has arity 2 above, and 1 here");
}

#[test]
fn noise_is_refused_without_a_panic() {
    let pieces = [
        "exists", "forall", "x", "y", "E", "(", ")", ",", "=", "!=", "!", "&", "|", "->", ".", "\n",
    ];
    let mut rng = Rng::with_seed(2);
    let mut noise = || {
        (0..rng.usize(..10))
            .map(|_| pieces[rng.usize(..pieces.len())])
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert!((0..20_000).filter(|_| Sentence::parse(&noise()).is_ok()).count() < 100);
}

#[test]
fn a_structure_gains_no_element_unnoticed() {
    let sentence = Sentence::parse("exists x !RED(x)").unwrap();
    let check = |text| sentence.check(&Structure::parse(text).unwrap()).unwrap();
    let plain = check("// all red\nuniverse = {a, b}\nRED(a).\nRED “b”");
    assert!(!plain.holds && plain.unused_relations.is_empty());
    assert_eq!(check("relation,element\nRED,a").unused_relations, ["relation"]);
}
