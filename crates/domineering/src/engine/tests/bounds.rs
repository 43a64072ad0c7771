//! Pieces, cuts and sums.

use std::cell::Cell;

use crosscram_values::{Calculator, Dyadic, Forms, Side, Value};
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use super::minimax::{mover_wins, vertical_wins_first};
use super::{grids, offsets, with_surveyor};
use crate::Position;
use crate::engine::bits::Bits;
use crate::engine::board::Turn;
use crate::engine::sum::SumSearch;
use crate::stored_form_tests::seeded;

#[test]
fn a_cut_claims_only_true_wins_and_losses_however_it_was_inherited() {
    let (wins, losses) = (Cell::new(0), Cell::new(0));
    let line = prop::collection::vec(any::<prop::sample::Index>(), 0..5);
    let cases = (grids(28), offsets(), any::<bool>(), 2..=12u8, line);
    let result = TestRunner::new(seeded()).run(&cases, |(grid, offset, side, level, line)| {
        let position = Position::vertical_first(&grid, offset).unwrap();
        with_surveyor(&position, side, level, |claim, mut surveyor| {
            let (frame, mut board, mut turn) = (&claim.frame, claim.board, claim.turn);
            for pick in line.iter().map(Some).chain([None]) {
                let mut covered = Bits::NONE;
                for piece in surveyor.cutter.pieces() {
                    let beside = piece.squares << 1 | piece.squares >> 1;
                    prop_assert!(!(covered & (piece.squares | beside)).any());
                    covered = covered | piece.squares;
                }
                prop_assert_eq!(covered, frame.live(board.empty()));

                let prover_wins =
                    mover_wins(&frame.position(&board, turn)) == (turn == Turn::Prover);
                if surveyor.cutter.wins(turn).unwrap() {
                    prop_assert!(prover_wins);
                    wins.set(wins.get() + 1);
                }
                if turn == Turn::Opponent
                    && (surveyor.cutter.is_hopeless() || surveyor.is_lost(&board).unwrap())
                {
                    prop_assert!(!prover_wins);
                    losses.set(losses.get() + 1);
                }

                let steps: Vec<_> = surveyor.steps(&board, turn).collect();
                let Some(pick) = pick.filter(|_| !steps.is_empty()) else { break };
                (board, turn) = (frame.play(&board, turn, *pick.get(&steps)), !turn);
                let cut = surveyor.cutter.save();
                surveyor.cut_child(&cut, &board).unwrap();
            }
            Ok(())
        })
    });
    result.unwrap();
    assert!(wins.get() > 100 && losses.get() > 20, "{wins:?} wins, {losses:?} losses");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_piece_wins_against_the_same_numbers_as_its_squares(grid in grids(16), offset in offsets()) {
        let position = Position::vertical_first(&grid, Dyadic::ZERO).unwrap();
        with_surveyor(&position, true, 16, |claim, surveyor| {
            let forms = surveyor.cutter.divider.valuer.calculator.forms();
            for piece in surveyor.cutter.pieces() {
                let grid = claim.frame.grid(piece.squares);
                // Near the mean, where the outcome turns.
                let offset = offset.minus(forms.mean(piece.value()).unwrap()).unwrap();
                let value = piece.value().plus(offset).unwrap();
                assert_eq!(forms.wins_first(value, Side::Left), Ok(vertical_wins_first(&grid, offset)));
                assert_eq!(forms.wins_first(value, Side::Right), Ok(vertical_wins_first(&grid.transposed(), -offset)));
            }
        });
    }
}

/// A game of up to three moves' depth, whose leaves are the given numbers.
fn game(calculator: &mut Calculator, leaves: &[i64]) -> Value {
    if let [leaf] = leaves {
        return Dyadic::new(*leaf, 1).unwrap().into();
    }
    let size = leaves.len().div_ceil(3);
    let options: Vec<_> = leaves.chunks(size).map(|part| game(calculator, part)).collect();
    let (left, right) = options.split_at(1 + (leaves[0] & 1) as usize % (options.len() - 1));
    calculator.game(left, right).unwrap()
}

/// Every move in every term, numbers included.
fn wins_by_play(forms: &Forms, terms: &mut [Value], side: Side) -> bool {
    (0..terms.len()).any(|index| {
        let term = terms[index];
        forms.options(term, side).any(|option| {
            terms[index] = option.unwrap();
            let wins = !wins_by_play(forms, terms, !side);
            terms[index] = term;
            wins
        })
    })
}

#[test]
fn the_sum_search_claims_only_true_wins_and_misses_few() {
    let (found, missed) = (Cell::new(0), Cell::new(0));
    let cases = (prop::collection::vec(prop::collection::vec(-3i64..=3, 2..8), 1..4), 0..40u32);
    let config = ProptestConfig { cases: 2000, ..seeded() };
    let result = TestRunner::new(config).run(&cases, |(terms, fuel)| {
        let forms = Forms::with_capacity(1 << 18).unwrap();
        let mut calculator = Calculator::new(forms.clone());
        let mut terms: Vec<_> = terms.iter().map(|leaves| game(&mut calculator, leaves)).collect();
        for starter in [Side::Left, Side::Right] {
            let truth = wins_by_play(&forms, &mut terms, starter) == (starter == Side::Left);
            let claim = |fuel| {
                SumSearch::default()
                    .left_wins(&forms, terms.iter().copied(), starter, fuel)
                    .unwrap()
            };
            prop_assert!(truth || !claim(fuel) && !claim(1000));
            let count = if claim(1000) { &found } else { &missed };
            count.set(count.get() + u32::from(truth));
        }
        Ok(())
    });
    result.unwrap();
    assert!(found.get() > 50 * missed.get() + 1000, "{found:?} found, {missed:?} missed");
}
