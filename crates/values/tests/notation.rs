//! Reading and writing values.

use crosscram_values::{Calculator, Forms, ReadError, Value};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

fn calculator() -> Calculator {
    Calculator::new(Forms::with_capacity(1 << 26).unwrap())
}

fn written(calculator: &mut Calculator, value: Value) -> String {
    calculator.notation(value).unwrap().whole(1 << 24).unwrap()
}

fn rewritten(text: &str) -> String {
    let mut calculator = calculator();
    let value = calculator.read(text).unwrap_or_else(|error| panic!("{text}: {error}"));
    written(&mut calculator, value)
}

#[test]
fn forms_get_their_usual_names() {
    let cases = [
        ("{|}", "0"),
        ("{-1|0}", "-1/2"),
        ("{9/8|9/8}", "9/8*"),
        ("{0,*|0,*}", "*2"),
        ("{0|*}", "^"),
        ("{0|0,*}", "v*"),
        ("{0|*2}", "^*3"),
        ("{0|^}", "^^*"),
        ("↓ + ↓ + ↓ - 2", "-2v3"),
        ("1 - 2^", "-1v"),
        ("{1|-1}", "+-1"),
        ("±1 + *", "+-(1*)"),
        ("1+-1", "{2|0}"),
        ("{{2|1}|{-1|-2}}", "+-{2|1}"),
        ("{3|{2*|1*}}", "{3||2*|1*}"),
        ("{0|{0|-2}}", "Tiny(2)"),
        ("{{2|0}|0}", "Miny(2)"),
        ("{{1|-1}|-1}", "-1Miny(2)"),
        ("{1*|{0|-1}, 0}", "{1*|0,{0|-1}}"),
    ];
    for (form, name) in cases {
        assert_eq!(rewritten(form), name);
        assert_eq!(rewritten(name), name);
    }
}

#[test]
fn a_long_form_loses_its_deepest_levels() {
    let mut calculator = calculator();
    let value = calculator.read("{10000|9000||8000|||0}").unwrap();
    let notation = calculator.notation(value).unwrap();
    assert_eq!(notation.whole(21), None);
    assert_eq!(notation.abbreviated(21), "{{...}|8000||0}");
}

#[test]
fn mistakes_are_named() {
    let cases = [
        ("", "expected a value at character 1"),
        ("{1|", "expected `}` at character 4"),
        ("{1}", "expected `|`"),
        ("{2|1|0}", "one run of bars"),
        ("1/3", "power of two"),
        ("1 2", "expected the end at character 3"),
        ("*65", "goes up to"),
    ];
    for (text, cause) in cases {
        let error = calculator().read(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
    assert_eq!(calculator().read(&"{".repeat(100_000)), Err(ReadError::TooLarge));
}

fn games() -> impl Strategy<Value = String> {
    let leaves = select(&["0", "0", "*", "*2", "^", "v*", "1", "-1", "1/2", "-2", "2"][..]);
    leaves.prop_map(String::from).prop_recursive(4, 24, 3, |inner| {
        (vec(inner.clone(), 1..3), vec(inner, 1..3))
            .prop_map(|(left, right)| format!("{{{}|{}}}", left.join(","), right.join(",")))
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 2000, ..Default::default()
    })]

    #[test]
    fn what_is_written_reads_back_whatever_came_before(earlier in games(), game in games()) {
        let mut calculator = calculator();
        calculator.read(&earlier).unwrap();
        let value = calculator.read(&game).unwrap();
        let text = written(&mut calculator, value);
        prop_assert_eq!(calculator.read(&text), Ok(value));
        prop_assert_eq!(rewritten(&text), text);
    }

    #[test]
    fn any_text_is_read_or_refused(text in "([-+{}|(),*^v/ 0-3±é]|Tiny\\(){0,12}") {
        let mut calculator = calculator();
        match calculator.read(&text) {
            Ok(value) => prop_assert_eq!(written(&mut calculator, value), rewritten(&text)),
            Err(error) => prop_assert!(!error.to_string().is_empty()),
        }
    }
}
