//! The synchronized game's steps and its counting lemma, against the definition.

use fastrand::Rng;

use crate::model::{Board, HEADER, board_bytes, check, compressed, record};

fn round(hers: Board, his: Board) -> Board {
    Board { empty: hers.empty & his.empty, ..hers }
}

fn she_forces(board: Board, draw_will_do: bool) -> bool {
    let (hers, his) = (board.moves(true), board.moves(false));
    let works = |shown: Board| his.iter().all(|it| she_forces(round(shown, it.1), draw_will_do));
    hers.iter().any(|it| works(it.1)) || hers.is_empty() && his.is_empty() && draw_will_do
}

/// A statement and a single step with random moves, which is right only where counting ends it.
#[test]
fn no_false_statement_is_accepted() {
    let (mut rng, mut accepted) = (Rng::with_seed(10), [0; 2]);
    for _ in 0..3000 {
        let board = Board { quarters: 0, ..Board::random(&mut rng, 11) };
        let (draw_will_do, holds, has_moves) = (rng.bool(), rng.bool(), rng.bool());
        let start = [board_bytes(board), vec![draw_will_do.into(), holds.into()]].concat();
        let count = if holds { 1 } else { board.moves(true).len() } * usize::from(has_moves);
        let moves = (0..count).filter_map(|_| Some(rng.choice(board.moves(holds))?.0 as u8));
        let step: Vec<_> = start.iter().copied().chain(moves).collect();
        let file = [HEADER, &record(5, &[&start[..], &[0]].concat()), &record(6, &step)].concat();
        if check(&compressed(&file)).is_ok() {
            assert_eq!(she_forces(board, draw_will_do), holds, "{board:?} {draw_will_do}");
            accepted[usize::from(step.len() > start.len())] += 1;
        }
    }
    assert!(accepted.iter().all(|&count| count > 50), "{accepted:?}");
}
