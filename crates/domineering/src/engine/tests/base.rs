//! The piece base, whole and damaged, and the forms that are salvaged in its format.

use std::collections::HashMap;
use std::fs;

use crosscram_search::{Control, NoSharing, Resources};
use crosscram_values::{Calculator, Forms, Side, Value};

use super::SMALL;
use super::jobs::{rectangle, run, solve};
use crate::engine::bound::base::{Imported, LEAST_SQUARES, OpenBase, Salvage};
use crate::engine::bound::pieces::Valued;
use crate::engine::search::memory::Memory;
use crate::{Engine, PieceBase};

/// With instalments, it would spend what a base saves on larger pieces.
fn engine() -> Engine {
    Engine::new(Resources { memory: 256 << 20, ..SMALL }).without("instalments").unwrap()
}

/// The memory of an engine that has solved this board.
fn after_solving(rows: usize, columns: usize) -> Memory {
    let mut engine = engine();
    run(&mut engine, &rectangle(rows, columns).key(), u64::MAX, &NoSharing);
    engine.memory.unwrap()
}

fn large_pieces(memory: &Memory) -> Vec<Valued> {
    memory.pieces.entries().filter(|(shape, ..)| shape.size() >= LEAST_SQUARES).collect()
}

/// The same for equal values, whichever table of forms they are in.
fn fingerprint(forms: &Forms, value: Value) -> String {
    if let Some(number) = value.as_number() {
        return number.to_string();
    }
    let sides = [Side::Left, Side::Right].map(|side| {
        let mut options: Vec<_> =
            forms.options(value, side).map(|it| fingerprint(forms, it.unwrap())).collect();
        options.sort();
        options.join(",")
    });
    format!("{{{}}}", sides.join("|"))
}

/// How many of the pieces the base has. It must have none with another value.
fn count_found(base: &PieceBase, memory: &Memory, pieces: &[Valued]) -> usize {
    let Ok(open) = OpenBase::open(base.file()) else { return 0 };
    let (mut reader, mut imported) = (Memory::new(SMALL).unwrap(), Imported::new(4096));
    let calculator = &mut reader.threads[0].calculator;
    let is_found = |(shape, summary, threats): &&Valued| {
        let Some(found) = open.get(*shape, &mut imported, calculator).unwrap() else {
            return false;
        };
        let expected = fingerprint(memory.threads[0].calculator.forms(), summary.value());
        assert_eq!(fingerprint(calculator.forms(), found.0.value()), expected);
        assert_eq!((found.0.mean(), found.1.pack()), (summary.mean(), threats.pack()));
        true
    };
    pieces.iter().filter(is_found).count()
}

#[test]
fn a_base_gives_back_the_pieces_of_all_who_added_to_it_and_spares_their_valuing() {
    let folder = tempfile::tempdir().unwrap();
    let base = PieceBase::new(&folder.path().join("new"), 1 << 30);
    assert_eq!(base.size().unwrap().pieces, 0);
    let mut memories = [after_solving(8, 8), after_solving(6, 12)];
    for memory in &mut memories {
        assert!(memory.save(&base, &Control::default()).unwrap());
    }
    for memory in &memories {
        let pieces = large_pieces(memory);
        assert!(pieces.len() > 10_000);
        assert_eq!(count_found(&base, memory, &pieces), pieces.len());
    }

    let [without, with] = [engine(), engine().with_piece_base(base)].map(|mut engine| {
        run(&mut engine, &rectangle(8, 8).key(), 10_000, &NoSharing);
        engine.memory.unwrap().worked_out()
    });
    assert!(5 * with < without, "{with} pieces with the base, {without} without");
}

#[test]
fn a_damaged_base_gives_no_wrong_value_and_is_mended_by_the_next_to_add_to_it() {
    let (folder, mut memory) = (tempfile::tempdir().unwrap(), after_solving(7, 7));
    let (base, pieces) = (PieceBase::new(folder.path(), 1 << 30), large_pieces(&memory));
    memory.save(&base, &Control::default()).unwrap();
    let (whole, mut random, mut lost) =
        (fs::read(base.file()).unwrap(), fastrand::Rng::with_seed(1), 0);
    for case in 0..200 {
        let mut bytes = whole.clone();
        match case % 4 {
            0 => bytes.truncate(random.usize(..whole.len())),
            1 => bytes[random.usize(..64)] ^= 1 << random.u8(..8),
            2 => bytes[random.usize(..whole.len() - 512)..][..512].fill(0),
            _ => (0..50).for_each(|_| bytes[random.usize(64..whole.len())] ^= 1 << random.u8(..8)),
        }
        fs::remove_file(base.file()).unwrap();
        fs::write(base.file(), bytes).unwrap();
        assert!(case % 4 > 1 || base.size().is_err());
        lost += usize::from(count_found(&base, &memory, &pieces) < pieces.len());
        if case % 4 < 2 {
            memory.save(&base, &Control::default()).unwrap();
            assert_eq!(fs::read(base.file()).unwrap(), whole);
        }
    }
    assert!(lost > 190, "{lost}");
}

#[test]
fn a_base_stays_within_its_size_and_keeps_the_smallest_pieces() {
    let (folder, mut memory) = (tempfile::tempdir().unwrap(), after_solving(8, 8));
    let base = PieceBase::new(folder.path(), 400_000);
    for _ in 0..2 {
        assert!(!memory.save(&base, &Control::default()).unwrap());
        assert!((1..=400_000).contains(&base.size().unwrap().bytes));
    }
    let mut smallest = large_pieces(&memory);
    smallest.retain(|(shape, ..)| shape.size() == LEAST_SQUARES);
    assert_eq!(count_found(&base, &memory, &smallest), smallest.len());
}

#[test]
fn only_one_process_writes_a_base_at_a_time() {
    let (folder, mut memory) = (tempfile::tempdir().unwrap(), after_solving(7, 7));
    let base = PieceBase::new(folder.path(), 1 << 30);
    let lock = fs::File::create(base.file().with_extension("lock")).unwrap();
    lock.lock().unwrap();
    assert!(memory.save(&base, &Control::default()).is_err() && !base.file().exists());
}

/// All that is known of each piece, by its shape.
fn descriptions(memory: &Memory, forms: &Forms) -> HashMap<u64, (String, i32, u64)> {
    let describe = |(shape, summary, threats): Valued| {
        (shape.0, (fingerprint(forms, summary.value()), summary.mean(), threats.0))
    };
    memory.pieces.entries().map(describe).collect()
}

#[test]
fn a_new_table_of_forms_keeps_every_used_piece_and_changes_no_value() {
    let (mut memory, control) = (after_solving(7, 7), &Control::default());
    let describe = |it: &Memory| descriptions(it, it.threads[0].calculator.forms());
    let (before, used) = (describe(&memory), memory.pieces.used(control).count());
    memory.threads[0].has_heard = true;
    memory.renew_forms(control).unwrap();

    let after = describe(&memory);
    assert!(after.iter().all(|(shape, piece)| before[shape] == *piece));
    assert_eq!(memory.pieces.used(control).count(), used);
    assert!(100 < used && used < after.len() && after.len() < before.len());
    assert!(memory.threads[0].has_heard, "another worker's pieces must stay out of the base");
}

#[test]
fn a_salvage_that_is_short_of_room_drops_pieces_and_changes_no_value() {
    let control = &Control::default();
    for (salvage_bytes, table_bytes) in [(1 << 10, 1 << 24), (1 << 24, 1 << 12)] {
        let mut memory = after_solving(7, 7);
        let old = memory.threads[0].calculator.forms().clone();
        let (before, used) = (descriptions(&memory, &old), memory.pieces.used(control).count());
        let mut calculator = Calculator::new(Forms::with_capacity(table_bytes).unwrap());
        let salvage = Salvage::take(&mut memory.pieces, &old, salvage_bytes, control);
        salvage.restore(&mut memory.pieces, &mut calculator, control);

        let after = descriptions(&memory, calculator.forms());
        assert!(after.iter().all(|(shape, piece)| before[shape] == *piece));
        assert!(after.values().any(|(value, ..)| value.contains('|')));
        assert!(memory.pieces.used(control).count() < used);
    }
}

#[test]
fn an_engine_whose_forms_were_renewed_answers_as_before_with_fewer_new_pieces() {
    let (key, control) = (rectangle(7, 9).key(), &Control::default());
    let [renewed, flushed] = [true, false].map(|salvages| {
        let mut memory = after_solving(7, 7);
        if salvages { memory.renew_forms(control) } else { memory.flush_pieces() }.unwrap();
        let mut engine = Engine { memory: Some(memory), ..engine() };
        assert!(!solve(&mut engine, &key).holds);
        engine.memory.unwrap().worked_out()
    });
    assert!(renewed < flushed, "{renewed} {flushed}");
}
