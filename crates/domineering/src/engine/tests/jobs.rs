//! The whole engine, as a worker uses it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Mutex;

use crosscram_search::{
    Aim, Control, Fact, Job, JobOutcome, Key, NoSharing, PartJob, Resources, SharedVerdicts,
    Solver, Verdict,
};
use crosscram_values::Dyadic;
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use super::minimax::mover_wins;
use super::{SMALL, grids, offsets, vertical_first};
use crate::engine::Techniques;
use crate::engine::search::memory::Memory;
use crate::stored_form_tests::seeded;
use crate::{Engine, Grid, Position};

pub(super) fn run(
    engine: &mut Engine,
    key: &Key,
    node_budget: u64,
    store: &dyn SharedVerdicts,
) -> (JobOutcome, u64) {
    let (job, control) =
        (Job { key: key.clone(), node_budget, needs_move: true }, Control::default());
    (engine.solve(&job, &control, store).unwrap(), control.nodes())
}

pub(super) fn solve(engine: &mut Engine, key: &Key) -> Verdict {
    match run(engine, key, u64::MAX, &NoSharing).0 {
        JobOutcome::Proved(verdict) => verdict,
        JobOutcome::Unfinished { .. } => panic!("an unlimited job was not finished"),
    }
}

pub(super) fn rectangle(rows: usize, columns: usize) -> Position {
    Position::vertical_first(&Grid::from_fn(rows, columns, |_, _| true), Dyadic::ZERO).unwrap()
}

/// An engine whose pieces are too small to settle a position without a search.
pub(super) fn searching(resources: Resources) -> Engine {
    let mut engine = Engine::new(resources);
    engine.techniques.largest_piece = 3;
    engine
}

/// Each engine lives through all the cases, so that boards of different sizes share its tables.
fn agree_with_minimax(engines: Vec<Engine>, cases: u32, grids: impl Strategy<Value = Grid>) {
    let engines = RefCell::new(engines);
    let result = TestRunner::new(ProptestConfig { cases, ..seeded() }).run(
        &(grids, offsets()),
        |(grid, offset)| {
            let position = vertical_first(&grid, &offset);
            let truth = mover_wins(&position);
            for engine in engines.borrow_mut().iter_mut() {
                let verdict = solve(engine, &position.key());
                prop_assert_eq!((verdict.holds, verdict.winning_move.is_some()), (truth, truth));
                if let Some(via) = verdict.winning_move {
                    prop_assert!(!mover_wins(&position.play(via).unwrap()));
                }
            }
            Ok(())
        },
    );
    result.unwrap();
}

#[test]
fn verdicts_and_winning_moves_agree_with_minimax() {
    agree_with_minimax(vec![Engine::new(SMALL), searching(SMALL)], 400, grids(28));
}

#[test]
fn no_technique_changes_an_answer() {
    let engines = Engine::techniques().map(|name| searching(SMALL).without(name).unwrap());
    agree_with_minimax(engines.collect(), 60, grids(26));
}

#[test]
fn every_width_of_word_agrees_with_minimax() {
    // A path through a large rectangle keeps it from being cropped, and a block gives it a fight.
    let sizes = prop::sample::select(vec![
        (7, 8),
        (9, 9),
        (12, 12),
        (14, 14),
        (17, 17),
        (2, 64),
        (64, 3),
        (7, 64),
    ]);
    let sparse = (sizes, grids(12)).prop_map(|((rows, columns), block)| {
        Grid::from_fn(rows, columns, |row, column| {
            let on_path = if rows == columns || rows + 1 == columns {
                column / 2 == row / 2 && (row % 2 == 0 && column % 2 == 0 || row % 2 == 1)
            } else {
                let (along, across) = if rows < columns { (column, row) } else { (row, column) };
                along % 2 == 0 && across < 2 && along % 8 == 0 || along >= 62 && across == 1
            };
            on_path || block.is_empty(row, column)
        })
    });
    agree_with_minimax(vec![searching(SMALL)], 40, sparse);
}

#[test]
fn the_longest_rows_and_columns_are_solved() {
    let mut engine = Engine::new(SMALL);
    // Horizontal wins every 2 x n from n = 28, and Vertical therefore every n x 2.
    for length in [63, 64] {
        assert!(!solve(&mut engine, &rectangle(2, length).key()).holds);
        assert!(solve(&mut engine, &rectangle(length, 2).key()).holds);
    }
}

#[test]
fn the_largest_offsets_are_solved() {
    let grid = Grid::from_fn(3, 20, |_, _| true);
    for offset in [-4_194_303, 4_194_303] {
        let position = Position::vertical_first(&grid, Dyadic::new(offset, 0).unwrap()).unwrap();
        assert_eq!(solve(&mut Engine::new(SMALL), &position.key()).holds, offset > 0);
    }
}

#[test]
fn a_table_of_forms_that_keeps_filling_up_changes_no_answer() {
    for (rows, columns, threads) in [(7, 9, 1), (8, 8, 3), (4, 13, 1)] {
        let (resources, key) = (Resources { threads, ..SMALL }, rectangle(rows, columns).key());
        let mut memory = Memory::new(resources).unwrap();
        memory.form_bytes = 48 << 10;
        memory.flush_pieces().unwrap();
        let first_generation = memory.generation;
        let mut engine = Engine { memory: Some(memory), ..Engine::new(resources) };
        assert_eq!(solve(&mut engine, &key).holds, solve(&mut Engine::new(SMALL), &key).holds);
        assert!(engine.memory.unwrap().generation > first_generation);
    }
}

#[test]
fn a_hint_keeps_its_large_pieces_until_those_are_given_up_for_good() {
    let mut size = Techniques::ALL.piece_size();
    size.expect(1 << 30);
    let searched_with = size.limits();
    size.ease();
    assert!(size.limits().size < searched_with.size);
    assert_eq!(size.within_limit(searched_with), searched_with);
    size.retreat();
    assert_eq!(size.within_limit(searched_with), size.limits());
}

#[test]
fn threads_and_scant_memory_change_no_answer() {
    for (rows, columns) in [(7, 7), (7, 9), (8, 8)] {
        let key = rectangle(rows, columns).key();
        let expected =
            solve(&mut Engine::new(Resources { memory: 256 << 20, ..SMALL }), &key).holds;
        assert_eq!(
            solve(&mut Engine::new(Resources { threads: 3, memory: 0 }), &key).holds,
            expected
        );
    }
}

#[test]
fn a_job_that_is_stopped_or_out_of_budget_settles_only_true_children() {
    let position = rectangle(5, 6);
    let mut engine = searching(SMALL);
    let (job, control) =
        (Job { key: position.key(), node_budget: u64::MAX, needs_move: false }, Control::default());
    control.stop();
    assert!(matches!(engine.solve(&job, &control, &NoSharing), Ok(JobOutcome::Unfinished { .. })));

    let mut truths = HashMap::new();
    for position in [position, rectangle(5, 5)] {
        for budget in [1, 30, 100, 300, 1500] {
            let (outcome, _) = run(&mut engine, &position.key(), budget, &NoSharing);
            let JobOutcome::Unfinished { expansion, settled } = outcome else { break };
            for (key, verdict) in settled {
                assert!(expansion.groups[0].edges.iter().any(|edge| edge.child == key));
                let truth = truths
                    .entry(key)
                    .or_insert_with_key(|key| mover_wins(&Position::from_key(key).unwrap()));
                assert_eq!(verdict.holds, *truth);
            }
        }
    }
    assert!(!truths.is_empty());
}

#[test]
fn an_unfinished_job_tells_the_options_of_a_form_apart() {
    let count = std::cell::Cell::new(0);
    let result = TestRunner::new(seeded()).run(&(grids(20), offsets()), |(grid, offset)| {
        let key = vertical_first(&grid, &offset).key();
        let (outcome, _) = run(&mut searching(SMALL), &key, 1, &NoSharing);
        let JobOutcome::Unfinished { settled, .. } = outcome else { return Ok(()) };
        for (child, verdict) in settled {
            let child = Position::from_key(&child).unwrap();
            prop_assert_eq!(verdict.holds, mover_wins(&child));
            count.set(
                count.get() + u32::from(offset.number().is_none() && *child.offset() != -&offset),
            );
        }
        Ok(())
    });
    result.unwrap();
    assert!(count.get() > 10, "{count:?}");
}

#[test]
fn a_job_gives_up_an_aim_that_it_cannot_meet_and_an_aim_changes_no_answer() {
    let aimed = |position: Position, holds, ceiling| {
        let job = Job { key: position.key(), node_budget: 1_000_000, needs_move: false };
        let control = Control::default().aiming(Some(Aim { holds, ceiling }));
        (Engine::new(SMALL).solve(&job, &control, &NoSharing).unwrap(), control.nodes())
    };
    let (outcome, nodes) = aimed(rectangle(9, 9), true, 1000.0);
    assert!(matches!(outcome, JobOutcome::Unfinished { .. }) && nodes < 100_000, "{nodes} nodes");
    for holds in [false, true] {
        let (outcome, _) = aimed(rectangle(5, 5), holds, f32::MAX);
        assert!(matches!(outcome, JobOutcome::Proved(Verdict { holds: false, .. })));
    }
}

#[derive(Default)]
pub(super) struct MemoryStore(pub(super) Mutex<HashMap<Key, Verdict>>);

impl SharedVerdicts for MemoryStore {
    fn worthwhile_cost(&self) -> u64 {
        2000
    }

    fn look_up(&self, keys: &[Key]) -> Vec<Option<bool>> {
        let known = self.0.lock().unwrap();
        keys.iter().map(|key| known.get(key).map(|verdict| verdict.holds)).collect()
    }

    fn publish(&self, key: Key, verdict: Verdict) {
        self.0.lock().unwrap().insert(key, verdict);
    }
}

#[test]
fn what_one_engine_publishes_is_true_and_saves_another_its_search() {
    let (store, key) = (MemoryStore::default(), rectangle(7, 7).key());
    let (_, alone) = run(&mut searching(SMALL), &key, u64::MAX, &store);
    let (outcome, helped) = run(&mut searching(SMALL), &key, u64::MAX, &store);
    assert!(matches!(
        outcome,
        JobOutcome::Proved(Verdict { holds: true, winning_move: Some(_), .. })
    ));
    assert!(helped * 10 < alone, "{helped} nodes with the store, {alone} without");

    let mut judge = Engine::new(SMALL);
    for (key, verdict) in store.0.into_inner().unwrap() {
        assert_eq!(solve(&mut judge, &key).holds, verdict.holds);
        let child =
            verdict.winning_move.map(|via| Position::from_key(&key).unwrap().play(via).unwrap());
        assert!(child.is_none_or(|child| !solve(&mut judge, &child.key()).holds));
    }
}

#[test]
fn an_easy_board_after_long_work_values_no_more_than_at_first() {
    let valued = |earlier_nodes| {
        let mut engine = Engine::new(Resources { memory: 256 << 20, ..SMALL });
        solve(&mut engine, &rectangle(2, 2).key());
        engine.memory.as_mut().unwrap().nodes = earlier_nodes;
        solve(&mut engine, &rectangle(23, 4).key());
        engine.memory.unwrap().worked_out()
    };
    assert_eq!(valued(1 << 30), valued(0));
}

#[test]
fn a_certificate_keeps_the_pieces_that_a_search_would_drop() {
    let (mut engine, key) = (Engine::new(SMALL), rectangle(7, 9).key());
    assert!(!solve(&mut engine, &key).holds);
    let load = |engine: &Engine| engine.memory.as_ref().unwrap().pieces.load();
    let memory = engine.memory.as_mut().unwrap();
    while !memory.is_crowded() || !memory.pieces.is_full() {
        memory.make_room(&Control::default()).unwrap();
        memory.pieces.count(100);
    }
    let facts = vec![Fact { key, holds: false }];
    let job = PartJob { facts, series: 1, max_bytes: 1 << 20 };
    assert!(engine.certify(&job, &Control::default(), &NoSharing).unwrap().steps.len() > 100);
    assert!(load(&engine) > 0.75);
    solve(&mut engine, &rectangle(8, 8).key());
    assert!(load(&engine) < 0.75);
}

#[test]
fn a_table_at_its_full_size_keeps_its_proofs_when_a_position_needs_a_longer_key() {
    let (mut engine, key) = (Engine::new(SMALL), rectangle(10, 8).key());
    let (_, first_time) = run(&mut engine, &key, u64::MAX, &NoSharing);
    let with_number = Position::vertical_first(rectangle(3, 3).grid(), Dyadic::ONE).unwrap();
    solve(&mut engine, &with_number.key());
    let (_, second_time) = run(&mut engine, &key, u64::MAX, &NoSharing);
    assert!(first_time > 500_000 && second_time < 100, "{first_time} and {second_time} nodes");
}
