//! The rules and the method of saturated blocks never say what exact values deny.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use crosscram_domineering::Written;
use crosscram_search::{Control, Resources};
use crosscram_theory::{Claim, Ground, Outcomes, Saturation, Size, Turn, Valuer, read_assumptions};
use crosscram_values::{Side, Value};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;

fn valuer() -> Valuer {
    Valuer::new(Resources { threads: 1, memory: 1 << 28 }).unwrap()
}

fn value(valuer: &mut Valuer, position: &str, after: &str) -> Value {
    valuer.value_of(&Written::read(position, after).unwrap(), &Control::default()).unwrap()
}

fn horizontal_wins(valuer: &mut Valuer, value: Value, turn: Turn) -> bool {
    let forms = valuer.calculator().forms();
    match turn {
        Turn::First => forms.wins_first(value, Side::Right).unwrap(),
        Turn::Second => !forms.wins_first(value, Side::Left).unwrap(),
    }
}

/// Every claim about a small board, with its truth.
static TRUTH: LazyLock<BTreeMap<Claim, bool>> = LazyLock::new(|| {
    let (mut valuer, mut truth) = (valuer(), BTreeMap::new());
    for (rows, widest) in [(1, 18), (2, 18), (3, 8), (4, 6), (5, 5)] {
        for size in (1..=widest).map(|columns| Size { rows, columns }) {
            let value = value(&mut valuer, &size.to_string(), "");
            for claim in [Turn::First, Turn::Second].map(|turn| Claim { size, turn }) {
                let holds = horizontal_wins(&mut valuer, value, claim.turn);
                truth.extend([(claim, holds), (claim.denial(), !holds)]);
            }
        }
    }
    truth
});

fn true_claims() -> Vec<Claim> {
    TRUTH.iter().filter(|entry| *entry.1).map(|entry| *entry.0).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 40, ..Default::default()
    })]

    #[test]
    fn only_truths_follow_from_truths(
        given in subsequence(true_claims(), 0..40),
        valued in subsequence(vec![(1, 2), (2, 2), (2, 3), (2, 4), (2, 5), (2, 7), (3, 3), (3, 4), (3, 5)], 0..6),
    ) {
        let sizes: Vec<Size> = TRUTH.keys().map(|claim| claim.size).collect();
        let (mut outcomes, mut valuer) = (Outcomes::new(&sizes), valuer());
        for claim in given {
            outcomes.learn(claim, Ground::Search(None)).unwrap();
        }
        for (rows, columns) in valued {
            let size = Size { rows, columns };
            let value = value(&mut valuer, &size.to_string(), "");
            outcomes.learn_value(size, value, &mut valuer).unwrap();
        }
        for (&claim, &holds) in TRUTH.iter() {
            let Some(proof) = outcomes.proof(claim) else { continue };
            let width: usize = proof.parts.iter().map(|part| part.copies * part.claim.size.columns).sum();
            prop_assert!(holds && width == claim.size.columns, "{proof:?}");
            if claim.size.rows * claim.size.columns <= 24
                && let Some((row, left)) = proof.winning_move(&mut valuer).unwrap()
            {
                let name = format!("{0}{1}{0}{2}", Written::row_name(row), left + 1, left + 2);
                let after = value(&mut valuer, &claim.size.to_string(), &name);
                prop_assert!(horizontal_wins(&mut valuer, after, Turn::Second), "{name}: {proof:?}");
            }
        }
    }

    #[test]
    fn an_assumption_reads_the_same_in_every_spelling(
        (rows, columns) in (1..100usize, 1..100usize),
        label in select(&["V", "h", "N", "P", "N|H", "P|V", "N|P|H", "?"][..]),
        gap in select(&[" ", "\t", ",", ";", "\",\""][..]),
    ) {
        let plain = read_assumptions(&format!("{rows}x{columns} {label}")).unwrap();
        prop_assert_eq!(plain.len(), [2, 1, 0][label.matches('|').count() + 2 * usize::from(label == "?")]);
        let spelt = format!("{rows}{gap}{columns}{gap}{label}{gap}a source\r\n");
        prop_assert_eq!(&read_assumptions(&spelt).unwrap(), &plain);
        let typed = format!("{rows} x {columns}: {label}, see the paper");
        prop_assert_eq!(&read_assumptions(&typed).unwrap(), &plain);
        let commented = format!("# rows, cols, class\n{rows}x{columns} {label}");
        prop_assert_eq!(read_assumptions(&commented).unwrap().len(), plain.len());
        let turned = format!("width{gap}height{gap}result\n{columns}{gap}{rows}{gap}{label}");
        let claims = |lines: Vec<(usize, Claim)>| lines.into_iter().map(|it| it.1).collect::<Vec<_>>();
        prop_assert_eq!(claims(read_assumptions(&turned).unwrap()), claims(plain));
    }
}

#[test]
fn a_false_claim_is_caught() {
    let size = |columns| Size { rows: 2, columns };
    let mut outcomes = Outcomes::new(&[size(8)]);
    let vertical_wins = Claim { size: size(8), turn: Turn::Second }.denial();
    assert!(outcomes.learn(vertical_wins, Ground::Search(None)).is_err());
}

/// His strategy never crosses a cut, so it must win the sum of the blocks and the free column.
#[test]
fn saturated_blocks_claim_only_what_their_sum_bears_out() {
    let (mut valuer, mut checked) = (valuer(), 0);
    for rows in 1..=9 {
        let block = value(&mut valuer, &format!("{rows}x2"), "");
        for (odd, result) in Saturation::find(rows).unwrap().iter().enumerate() {
            let mut sum = value(&mut valuer, &format!("{}x1", if odd == 1 { rows } else { 1 }), "");
            for columns in (2 + odd..60).step_by(2) {
                sum = valuer.calculator().sum(sum, block).unwrap();
                for (pair, turn) in result.inequalities.chunks(2).zip([Turn::First, Turn::Second]) {
                    if pair.iter().all(|from| from.is_some_and(|from| from <= columns)) {
                        assert!(
                            horizontal_wins(&mut valuer, sum, turn),
                            "{rows}x{columns} {turn:?}"
                        );
                        checked += 1;
                    }
                }
            }
        }
    }
    assert!(checked > 300);
}

/// He gets H + h moves and she V if he is first to every spot, and he H and she V + v if she is.
#[test]
fn the_counts_of_a_saturated_state_bound_its_mean() {
    let mut valuer = valuer();
    for state in
        (1..=9).flat_map(|rows| Saturation::find(rows).unwrap()).flat_map(|found| found.states)
    {
        let (counts, value) = (state.counts, value(&mut valuer, &state.example, ""));
        let mean = valuer.calculator().forms().mean(value).unwrap();
        let halves = 2 * (counts.her_whole - counts.his_whole) + counts.her_half - counts.his_half;
        assert!(mean.plus(mean).unwrap() <= (halves as i16).into(), "{state:?}");
    }
}
