//! One thread's depth-first search.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crosscram_search::{Control, Entry, Reason, SharedVerdicts, Table, Verdict};
use smallvec::SmallVec;

use crate::board::{Board, Goal};
use crate::state::State;

const NODES_BETWEEN_CHECKS: u64 = 4096;
/// Only on a board with this many empty squares is a search likely to outlast a round trip.
const SQUARES_WORTH_ASKING: u32 = 44;

pub(crate) struct Search<'a> {
    pub table: &'a Table,
    pub control: &'a Control,
    pub shared: &'a dyn SharedVerdicts,
    /// Set when another thread has settled the job.
    pub is_settled: &'a AtomicBool,
    pub node_budget: u64,
    pub nodes: u64,
    pub reported: u64,
}

/// A position's place in the table. The stride and the goal make its tag.
struct Slot(u16, [u64; 2]);

impl Slot {
    fn of(board: Board, goal: Goal) -> Self {
        let least = board.images(board.empty).into_iter().fold(u128::MAX, u128::min);
        Self(board.stride as u16 * 2 + goal as u16, [least as u64, (least >> 64) as u64])
    }
}

impl Search<'_> {
    /// Whether the shower reaches her goal; `None` if the search had to stop.
    pub fn holds(&mut self, state: State) -> Option<bool> {
        if state.shown != 0 {
            return self.survives_every_reply(state);
        }
        self.known(state).ok().or_else(|| self.search_round(state))
    }

    /// The answer at the start of a round, if it needs no search; otherwise a guess.
    fn known(&mut self, state: State) -> Result<bool, i32> {
        self.nodes += 1;
        state.board.assess(state.goal).or_else(|guess| {
            let Slot(tag, key) = Slot::of(state.board, state.goal);
            self.table.get(tag, &key).map(|entry| entry.payload == 1).ok_or(guess)
        })
    }

    fn search_round(&mut self, state: State) -> Option<bool> {
        if self.nodes - self.reported >= NODES_BETWEEN_CHECKS && self.report() >= self.node_budget
            || self.control.is_stopped()
            || self.is_settled.load(Relaxed)
        {
            return None;
        }
        let (start, worthwhile) = (self.nodes, self.shared.worthwhile_cost());
        if worthwhile < u64::MAX
            && state.board.empty.count_ones() >= SQUARES_WORTH_ASKING
            && let [Some(holds)] = self.shared.look_up(&[state.key()])[..]
        {
            return Some(holds);
        }
        let mut shown: SmallVec<[_; 32]> =
            state.children().map(|(_, s)| (-s.outlook(), s)).collect();
        shown.sort_by_key(|option| option.0);
        let mut holds = false;
        for (_, option) in shown {
            holds = holds || self.survives_every_reply(option)?;
        }
        let (cost, Slot(tag, key)) = (self.nodes - start, Slot::of(state.board, state.goal));
        let priority = 1 + cost.max(1).ilog2() as u16;
        self.table.update(tag, &key, |_| Entry { payload: holds.into(), priority });
        if cost >= worthwhile {
            let verdict = Verdict { holds, winning_move: None, reason: Reason::Search, cost };
            self.shared.publish(state.key(), verdict);
        }
        Some(holds)
    }

    fn survives_every_reply(&mut self, state: State) -> Option<bool> {
        let mut open = SmallVec::<[_; 32]>::new();
        for (_, next) in state.children() {
            match self.known(next) {
                Ok(true) => {}
                Ok(false) => return Some(false),
                Err(guess) => open.push((guess, next)),
            }
        }
        open.sort_by_key(|reply| reply.0);
        for (_, next) in open {
            if !self.holds(next)? {
                return Some(false);
            }
        }
        Some(true)
    }

    /// Hands on the count of nodes, and returns that of all threads.
    pub fn report(&mut self) -> u64 {
        let unreported = self.nodes - std::mem::replace(&mut self.reported, self.nodes);
        self.control.add_nodes(unreported)
    }
}
