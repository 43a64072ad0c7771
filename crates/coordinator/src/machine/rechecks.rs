//! Jobs that a second worker proves again, as a check on the first.

use crosscram_search::Key;

use super::Machine;
use super::jobs::LOSSES_PER_SPLIT;
use crate::lease::Lease;

/// Beyond this many waiting rechecks, no more jobs are drawn for one.
const MAX_RECHECKS: usize = 10_000;

/// A proved job that is to be proved again, by somebody else.
pub(super) struct Recheck {
    pub(super) question: u64,
    pub(super) key: Key,
    pub(super) prover: String,
    losses: u8,
}

impl Machine {
    pub(super) fn draw_recheck(&mut self, lease: &Lease) {
        let is_drawn =
            self.dice.f64() < self.settings.recheck && self.rechecks.len() < MAX_RECHECKS;
        if let Some(question) = self.questions.get_mut(&lease.question).filter(|_| is_drawn) {
            question.rechecks += 1;
            let prover = self.workers[&lease.session].name.clone();
            let key = lease.position();
            self.rechecks.push_back(Recheck { question: lease.question, key, prover, losses: 0 });
        }
    }

    pub(super) fn queue_again(&mut self, recheck: Recheck) {
        if self.questions.contains_key(&recheck.question) {
            self.rechecks.push_front(recheck);
        }
    }

    pub(super) fn lose_recheck(&mut self, mut recheck: Recheck) {
        recheck.losses += 1;
        if recheck.losses < LOSSES_PER_SPLIT {
            self.queue_again(recheck);
        } else {
            self.close_recheck(&recheck, false);
        }
    }

    /// A recheck that disagreed has ended its question before this.
    pub(super) fn close_recheck(&mut self, recheck: &Recheck, was_finished: bool) {
        let Some(question) = self.questions.get_mut(&recheck.question) else { return };
        question.rechecks -= 1;
        if was_finished {
            self.counters.rechecks_agreed += 1;
        } else {
            self.counters.rechecks_unfinished += 1;
            let position = self.describe(&recheck.key);
            tracing::warn!(question = recheck.question, position, "a recheck did not finish");
        }
        self.answer_if_done(recheck.question);
    }
}
