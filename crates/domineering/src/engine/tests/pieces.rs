//! The valuation of pieces, and their table.

use std::cell::Cell;

use crosscram_search::Control;
use crosscram_search::hardware::widest;
use crosscram_values::{Calculator, Dyadic, Forms, Side, Value};
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use super::minimax::vertical_wins_first;
use super::{grids, numbers, with_explorer};
use crate::engine::Techniques;
use crate::engine::board::bits::Bits;
use crate::engine::bound::parts::Parts;
use crate::engine::bound::pieces::PieceTable;
use crate::engine::bound::shape::Shape;
use crate::engine::bound::valuation::{Summary, Threats, rounded_down};
use crate::stored_form_tests::seeded;
use crate::{Grid, Position};

#[test]
fn a_worth_never_flatters_the_prover_and_is_exact_if_she_keeps_every_move() {
    let large_pieces = Cell::new(0);
    let cases = (grids(20), numbers(), any::<bool>());
    let result = TestRunner::new(seeded()).run(&cases, |(grid, offset, simple_values)| {
        let position = Position::vertical_first(&grid, Dyadic::ZERO).unwrap();
        let techniques = Techniques { simple_values, ..Techniques::ALL };
        with_explorer::<2, _>(&position, true, (22, techniques), |claim, explorer| {
            let forms = explorer.cutter.divider.valuer.workspace.calculator.forms();
            for piece in explorer.cutter.pieces() {
                let grid = claim.layout.grid(piece.squares);
                // Near the mean, where the outcome turns.
                let offset = offset.minus(forms.mean(piece.valuation.value()).unwrap()).unwrap();
                let value = piece.valuation.value().plus(offset).unwrap();
                let claims = [
                    forms.wins_first(value, Side::Left).unwrap(),
                    !forms.wins_first(value, Side::Right).unwrap(),
                ];
                let truths = [
                    vertical_wins_first(&grid, &offset.into()),
                    !vertical_wins_first(&grid.transposed(), &(-offset).into()),
                ];
                prop_assert!(
                    claims == truths
                        || simple_values && claims[0] <= truths[0] && claims[1] <= truths[1]
                );
                let is_large = piece.squares.count() > 13 && claim.layout.span(piece.squares).1 > 2;
                large_pieces.set(large_pieces.get() + u32::from(is_large && simple_values));
            }
            Ok(())
        })
    });
    result.unwrap();
    assert!(large_pieces.get() > 15, "{large_pieces:?}");
}

#[test]
fn a_pass_over_a_table_counts_as_progress() {
    let (mut table, control) = (PieceTable::new(8 << 20).unwrap(), &Control::default());
    table.thin_out(control);
    let after_thinning = control.progress();
    table.grown(16 << 20, control).unwrap();
    assert!(1 < after_thinning && after_thinning + 1 < control.progress());
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_table_keeps_all_when_it_grows_and_the_used_and_the_small_when_it_is_thinned_out(
        rolls in prop::collection::btree_map(64..1u64 << 24, 0..8u8, 1..100),
        used_below in 0..8u8,
    ) {
        let entry = |shape: u64| (Summary(shape << 1), Threats(shape));
        let (small, control) = (PieceTable::new(4096).unwrap(), &Control::default());
        let (used, unused): (Vec<u64>, _) = rolls.keys().partition(|it| rolls[it] < used_below);
        rolls.keys().for_each(|&shape| small.insert((Shape(shape), entry(shape).0, entry(shape).1)));
        for &shape in &used {
            prop_assert_eq!(small.get_for_cut(Shape(shape)), Some(entry(shape)));
        }
        let grown = small.grown(16_384, control).unwrap();
        for &shape in rolls.keys() {
            prop_assert_eq!(grown.get(Shape(shape)), Some(entry(shape)));
        }
        let mut entries: Vec<_> = grown.entries().map(|it| (it.0.0, (it.1, it.2))).collect();
        entries.sort_by_key(|it| it.0);
        prop_assert_eq!(entries, rolls.keys().map(|&it| (it, entry(it))).collect::<Vec<_>>());

        let room_for_used = used.len().min(rolls.len() / 4);
        for mut table in [small, grown] {
            table.thin_out(control);
            for (shapes, room) in [(&used, room_for_used), (&unused, rolls.len() / 2 - room_for_used)] {
                for &shape in shapes {
                    let no_larger = shapes.iter().filter(|&&it| Shape(it).size() <= Shape(shape).size());
                    let expected = (no_larger.count() <= room).then_some(entry(shape));
                    prop_assert_eq!(table.get(Shape(shape)), expected);
                }
            }
        }
    }

    #[test]
    fn a_summary_keeps_a_value_or_lowers_it_and_bounds_its_mean_and_temperature(
        low in -1i64 << 18..1 << 18,
        gap in 0i64..1 << 19,
        exponent in 14u32..20,
    ) {
        let mut calculator = Calculator::new(Forms::with_capacity(1 << 16).unwrap());
        let [left, right] = [low + gap, low].map(|it| Value::from(Dyadic::new(it, exponent).unwrap()));
        let value = calculator.game(&[left], &[right]).unwrap();
        let forms = calculator.forms().clone();
        let summary = Summary::of(&forms, value).unwrap();
        let kept = summary.value();
        prop_assert!(calculator.prefers(Side::Left, value, kept).unwrap());
        prop_assert_eq!(kept == value, forms.stop(value, Side::Right).unwrap().exponent() <= 12);
        let lost = rounded_down(forms.mean(kept).unwrap()) - summary.mean();
        prop_assert!(lost >= 0 && (lost < Summary::MEAN_STEP || summary.heat().at_most() == i32::MAX));
        prop_assert!(-rounded_down(-forms.temperature(kept)) <= summary.heat().at_most());
    }

    #[test]
    fn the_parts_of_a_shape_are_the_components_that_each_move_leaves(grid in grids(29)) {
        let shape_of = |grid: &Grid| Shape::from_rows(grid.rows(), |row| grid.row(row));
        let components = grid.components();
        let Some(piece) = components.iter().max_by_key(|it| it.area()) else { return Ok(()) };
        let shape = shape_of(piece);
        let (squares, stride) = (shape.squares(), shape.stride());
        let dominoes = [stride, 1].into_iter().flat_map(|reach| {
            Bits([squares & squares >> reach]).members().map(move |first| (1u64 | 1 << reach) << first)
        });
        let mut expected = Vec::new();
        for (index, domino) in dominoes.enumerate() {
            let is_left = |row, column| (squares ^ domino) >> (row * stride + column) & 1 == 1;
            let parts = Grid::from_fn(shape.height(), stride - 1, is_left).components();
            expected.extend(parts.iter().filter(|it| it.area() > 1).map(|it| (index as u8, shape_of(it).0)));
        }
        let mut parts: Box<Parts> = bytemuck::zeroed_box();
        widest(true, || parts.read(shape));
        let mut found: Vec<_> = parts.iter().map(|(shape, of)| (of, shape.0)).collect();
        found.sort_unstable();
        expected.sort_unstable();
        prop_assert_eq!(found, expected);
    }
}
