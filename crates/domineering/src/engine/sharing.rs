//! What a search asks of the cluster's store, and what it offers to it.

use crosscram_search::{Reason, SharedVerdicts, Verdict};

use super::board::{Board, Frame, Step, Turn};
use super::cost::{LOST, PROVED, expected_nodes};
use super::record::Record;
use super::survey::{Opening, Surveyor};

/// Round trips that a thread may make in a round before it has earned more by searching.
const FREE_QUESTIONS: u64 = 8;

pub(crate) struct Exchange<'a> {
    store: &'a dyn SharedVerdicts,
    worthwhile: u64,
    questions: u64,
}

impl<'a> Exchange<'a> {
    pub(crate) fn new(store: &'a dyn SharedVerdicts) -> Self {
        Self { store, worthwhile: store.worthwhile_cost(), questions: 0 }
    }

    /// Publishes a proof that was dear.
    #[inline(always)]
    pub(crate) fn offer<const N: usize>(
        &self,
        frame: &Frame<N>,
        board: &Board<N>,
        turn: Turn,
        record: Record,
    ) {
        if record.cost == PROVED && record.work >= self.worthwhile as f32 {
            self.store
                .publish(frame.position(board, turn).key(), verdict(frame, board, turn, record));
        }
    }

    /// Asks about the openings from `first` on, if their position is expected to be dear.
    pub(crate) fn ask_about_openings<const N: usize>(
        &mut self,
        surveyor: &mut Surveyor<N>,
        first: usize,
        cost: f32,
    ) {
        if self.may_ask(surveyor.nodes, cost) {
            let boards: Vec<_> =
                surveyor.openings[first..].iter().map(|opening| opening.board).collect();
            for (index, cost) in self.ask(surveyor, &boards, Turn::Prover) {
                surveyor.openings[first + index].cost = cost;
            }
        }
    }

    /// Asks about the prover's moves, if their position is expected to be dear.
    pub(crate) fn ask_about_choices<const N: usize>(
        &mut self,
        surveyor: &mut Surveyor<N>,
        opening: &Opening<N>,
    ) {
        if self.may_ask(surveyor.nodes, opening.cost) {
            let choices = &surveyor.choices[opening.choices.clone()];
            let play = |step| surveyor.frame.play(&opening.board, Turn::Prover, step);
            let boards: Vec<_> = choices.iter().map(|choice| play(choice.step)).collect();
            for (index, cost) in self.ask(surveyor, &boards, Turn::Opponent) {
                let choice = &mut surveyor.choices[opening.choices.start + index];
                (choice.cost, choice.surveyed) = (cost, true);
            }
        }
    }

    /// Estimates can be far too high, so the work really done limits the round trips as well.
    #[inline(always)]
    fn may_ask(&self, nodes: u64, cost: f32) -> bool {
        self.worthwhile < u64::MAX
            && expected_nodes(cost) >= self.worthwhile as f32
            && self.questions < FREE_QUESTIONS + 2 * nodes / self.worthwhile.max(1)
    }

    /// The costs of the boards that the store knows, which the table is told too.
    fn ask<const N: usize>(
        &mut self,
        surveyor: &Surveyor<N>,
        boards: &[Board<N>],
        turn: Turn,
    ) -> Vec<(usize, f32)> {
        self.questions += 1;
        let keys: Vec<_> =
            boards.iter().map(|board| surveyor.frame.position(board, turn).key()).collect();
        let answers = self.store.look_up(&keys).into_iter().zip(boards).enumerate();
        let learn = |(index, (mover_wins, board)): (usize, (Option<bool>, _))| {
            let cost = if mover_wins? == (turn == Turn::Prover) { PROVED } else { LOST };
            let record = Record { cost, favourite: Step::UNKNOWN, work: self.worthwhile as f32 };
            Some((index, surveyor.records.put(&surveyor.records.key(board, turn), record).cost))
        };
        answers.filter_map(learn).collect()
    }
}

/// The verdict on a position that the prover is proved to win.
pub(crate) fn verdict<const N: usize>(
    frame: &Frame<N>,
    board: &Board<N>,
    turn: Turn,
    record: Record,
) -> Verdict {
    let holds = turn == Turn::Prover;
    let winning_move = (holds && record.favourite != Step::UNKNOWN).then(|| {
        let child = frame.position(&frame.play(board, turn, record.favourite), Turn::Opponent);
        let position = frame.position(board, turn);
        let found = position.moves().find(|&via| position.play(via).as_ref() == Some(&child));
        found.expect("the canonical position has the same moves")
    });
    Verdict { holds, winning_move, reason: Reason::Search, cost: record.work as u64 }
}
