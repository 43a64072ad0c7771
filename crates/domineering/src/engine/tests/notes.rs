//! Engines that swap notes, and jobs that start in the frame of an ancestor.

use std::cell::{Cell, RefCell};

use crosscram_search::{
    Aim, Control, Job, JobOutcome, Key, Mailbox, Reason, SharedVerdicts, Solver, Verdict,
};
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use super::jobs::{rectangle, run, searching};
use super::minimax::mover_wins;
use super::{SMALL, grids, offsets, vertical_first};
use crate::engine::board::bits::Bits;
use crate::engine::board::followers::FormNames;
use crate::engine::bound::base::{pack_form, unpack_form};
use crate::engine::note_on_verdict;
use crate::engine::search::claim::Claim;
use crate::engine::search::frames::{Frame, Frames};
use crate::engine::search::memory::Memory;
use crate::offset::Offset;
use crate::stored_form_tests::seeded;
use crate::{Engine, Position};

/// A cluster with an empty store, in which any work is worth a note.
struct Gossip(Mailbox);

impl Gossip {
    fn bringing(notes: &[u8]) -> Self {
        let mailbox = Mailbox::default();
        mailbox.set_terms(Some(1), 0);
        mailbox.deliver(notes.to_vec());
        Self(mailbox)
    }
}

impl SharedVerdicts for Gossip {
    fn worthwhile_cost(&self) -> u64 {
        u64::MAX
    }

    fn look_up(&self, keys: &[Key]) -> Vec<Option<bool>> {
        vec![None; keys.len()]
    }

    fn publish(&self, _: Key, _: Verdict) {}

    fn mailbox(&self) -> Option<&Mailbox> {
        Some(&self.0)
    }
}

/// The notes of a whole search.
fn notes_of(engine: &mut Engine, position: &Position) -> Vec<u8> {
    let gossip = Gossip::bringing(&[]);
    run(engine, &position.key(), u64::MAX, &gossip);
    gossip.0.take_posted()
}

/// Two engines take turns down a line of play, each with the notes that the other has just left.
#[test]
fn notes_and_frames_change_no_verdict_and_no_move() {
    let pairs = [[(); 2].map(|()| searching(SMALL)), [(); 2].map(|()| Engine::new(SMALL))];
    let (pairs, mirrored) = (RefCell::new(pairs), Cell::new(0));
    let steps = prop::collection::vec((any::<prop::sample::Index>(), any::<bool>(), 1..200u64), 4);
    let result =
        TestRunner::new(seeded()).run(&(grids(28), offsets(), steps), |(grid, offset, steps)| {
            for pair in pairs.borrow_mut().iter_mut() {
                let (mut position, mut notes) = (vertical_first(&grid, &offset), Vec::new());
                for (turn, &(choice, holds, budget)) in steps.iter().enumerate() {
                    let (engine, gossip) = (&mut pair[turn % 2], Gossip::bringing(&notes));
                    // Each side hopes to win, or each to lose, so one claim goes down the whole line.
                    let aim = Aim { holds: steps[0].1 == (turn % 2 == 0), ceiling: f32::MAX };
                    let node_budget = if holds && turn > 0 { u64::MAX } else { budget };
                    let job = Job { key: position.key(), node_budget, needs_move: true };
                    let control = Control::default().aiming(Some(aim));
                    let verdicts = match engine.solve(&job, &control, &gossip).unwrap() {
                        JobOutcome::Proved(verdict) => vec![(job.key, verdict)],
                        JobOutcome::Unfinished { settled, .. } => settled,
                    };
                    for (key, verdict) in verdicts {
                        let settled = Position::from_key(&key).unwrap();
                        prop_assert_eq!(verdict.holds, mover_wins(&settled));
                        let after = verdict.winning_move.map(|via| settled.play(via).unwrap());
                        prop_assert!(after.is_none_or(|after| !mover_wins(&after)));
                    }
                    let memory = engine.memory.as_mut().unwrap();
                    let claim = Claim::<2>::new(&position, aim.holds, &mut memory.form_names);
                    let frame = memory.frames.nearest(&claim.layout, &claim.board);
                    mirrored.set(mirrored.get() + u32::from(frame.is_some_and(|it| it.0 != 0)));

                    let moves: Vec<_> = position.moves().collect();
                    if moves.is_empty() {
                        break;
                    }
                    notes = gossip.0.take_posted();
                    position = position.play(*choice.get(&moves)).unwrap();
                }
            }
            Ok(())
        });
    result.unwrap();
    assert!(mirrored.get() > 20, "{mirrored:?}");
}

#[test]
fn the_notes_of_a_search_spare_another_engine_its_nodes_and_its_pieces() {
    let (position, mut first, mut second) = (rectangle(7, 7), searching(SMALL), searching(SMALL));
    let gossip = Gossip::bringing(&[]);
    let (_, alone) = run(&mut first, &position.key(), u64::MAX, &gossip);
    let gossip = Gossip::bringing(&gossip.0.take_posted());
    let (outcome, helped) = run(&mut second, &position.key(), u64::MAX, &gossip);
    assert!(matches!(outcome, JobOutcome::Proved(Verdict { holds: true, .. })));
    assert!(helped * 10 < alone, "{helped} nodes with notes, {alone} without");

    let (position, mut first) = (rectangle(8, 8), Engine::new(SMALL));
    let notes = notes_of(&mut first, &position);
    let (mut first, mut second) = (first.memory.unwrap(), Memory::new(SMALL).unwrap());
    second.transpositions.widen(2, &Control::default()).unwrap();
    second.read_notes(&notes);
    let mut heard = 0;
    for (shape, summary, threats) in second.pieces.entries() {
        let (original, its_threats) = first.pieces.get(shape).unwrap();
        // Equal games have the same number in one engine.
        let (words, place) =
            pack_form(second.threads[0].calculator.forms(), summary.form()).unwrap();
        let back = unpack_form(words.into_iter(), place, &mut first.threads[0].calculator);
        assert_eq!(back, Some(original.form()));
        assert_eq!(summary.with_form(0).unwrap().0, original.with_form(0).unwrap().0);
        assert_eq!(threats.pack(), its_threats.pack());
        heard += 1;
    }
    assert!(heard > 1000 && second.threads[0].has_heard, "{heard}");
}

#[test]
fn the_note_on_a_verdict_settles_its_position_at_once() {
    for (position, holds) in [(rectangle(7, 7), true), (rectangle(7, 8), false)] {
        let verdict = Verdict { holds, winning_move: None, reason: Reason::Search, cost: 1 };
        let gossip = Gossip::bringing(&note_on_verdict(&position, &verdict));
        let job = Job { key: position.key(), node_budget: 100, needs_move: false };
        let control = Control::default().aiming(Some(Aim { holds, ceiling: f32::MAX }));
        let outcome = searching(SMALL).solve(&job, &control, &gossip).unwrap();
        assert!(matches!(outcome, JobOutcome::Proved(it) if it.holds == holds));
    }
}

#[test]
fn notes_that_are_cut_short_change_no_verdict_and_noise_does_no_harm() {
    let position = rectangle(5, 5);
    let notes =
        [searching(SMALL), Engine::new(SMALL)].map(|mut it| notes_of(&mut it, &position)).concat();
    let cases = (
        0..notes.len(),
        prop::collection::vec(prop_oneof![any::<u8>(), 0..4u8, 254..=255u8], 0..200),
    );
    let config = ProptestConfig { cases: 100, ..seeded() };
    let result = TestRunner::new(config).run(&cases, |(length, noise)| {
        let mut engine = searching(SMALL);
        let (outcome, _) =
            run(&mut engine, &position.key(), u64::MAX, &Gossip::bringing(&notes[..length]));
        prop_assert!(matches!(outcome, JobOutcome::Proved(verdict) if !verdict.holds));
        engine.memory.unwrap().read_notes(&noise);
        Ok(())
    });
    result.unwrap();
}

#[test]
fn a_frame_is_used_only_if_its_pieces_are_a_cut() {
    let grid = rectangle(4, 4).grid().clone();
    let claim =
        Claim::<2>::new(&vertical_first(&grid, &Offset::ZERO), true, &mut FormNames::default());
    let squares = |is_in: fn(usize, usize) -> bool| {
        let all = (0..16).filter(|square| is_in(square / 4, square % 4));
        let word = all.map(|square| 1 << (square / 4 * claim.layout.stride + square % 4)).sum();
        Bits([word, 0])
    };
    let is_used = |pieces: &[_]| {
        let (frames, mut frame) = (Frames::default(), Frame::new(&claim.layout, pieces));
        frame.words[0] = squares(|_, _| true).0[0];
        frames.add(frame);
        frames.nearest(&claim.layout, &claim.board).is_some()
    };
    let (top, left) = (squares(|row, _| row < 2), squares(|_, column| column < 2));
    assert!(is_used(&[top, squares(|row, _| row >= 2)]));
    assert!(!is_used(&[left, squares(|_, column| column >= 2)]), "it takes moves from Horizontal");
    assert!(!is_used(&[top, squares(|row, _| row >= 1)]), "the pieces overlap");
    assert!(!is_used(&[top]), "squares are left out");
}
