//! Relays the notes that workers swap, and takes in how their jobs are going.
//!
//! The coordinator cannot read a note, and stores none. Others' verdicts may rest on it all the
//! same, so the store is told of its author first, and a withdrawal clears the noticeboards.

use std::ops::RangeInclusive;
use std::time::Duration;

use crosscram_protocol::v1::{SwapRequest, SwapResponse};
use crosscram_search::{Key, Mailbox, Verdict};
use tonic::Status;

use super::jobs::Subject;
use super::results::author;
use super::{Fault, Machine, micros};
use crate::noticeboard::Noticeboard;

const PAUSE_MILLIS: usize = 20;
/// Clusters of these sizes swap that often. Fewer workers seldom meet at one position, so there
/// the calls would cost more than they save. More swap less often, so that the calls stay as few.
const WORKERS_AT_FULL_PACE: RangeInclusive<usize> = 8..=64;
/// For a worker whose notes nobody would read.
const LONG_PAUSE_MILLIS: u32 = 60_000;

impl Machine {
    /// Tells the workers of a verdict that none of them has seen.
    pub(super) fn post_verdict(&mut self, key: &Key, verdict: &Verdict) {
        let Some(rules) = self.rules(key).cloned() else { return };
        for (&(game, revision), board) in &mut self.noticeboards {
            if game == key.game() {
                board.post(None, rules.note(key, verdict, revision));
            }
        }
    }

    /// Posts a worker's notes, and gives it those of the others.
    pub fn swap(&mut self, now: Duration, request: SwapRequest) -> Result<SwapResponse, Fault> {
        let SwapRequest { session, lease, notes, cursor, nodes_left } = request;
        self.hear(now, session)?;
        let lease = self.read_lease(session, &lease)?;
        let key = lease.position();
        let revision = self.workers[&session].engine_revision(key.game());
        let Some(revision) = revision.filter(|_| !lease.is_recheck) else {
            return Err(Status::invalid_argument("this job may not swap notes").into());
        };
        if notes.len() > Mailbox::MOST_BYTES {
            return Err(Status::invalid_argument("there are too many notes").into());
        }
        if self.settings.solitary {
            return Ok(SwapResponse { pause_millis: LONG_PAUSE_MILLIS, ..Default::default() });
        }
        if let Some(Subject::Leaf(_, path)) = self.job_of(&lease).map(|job| &job.subject)
            && let Some(((leaf, goal), nodes)) = path.end().zip(nodes_left)
        {
            self.graph.revise(leaf, goal, nodes as f32);
        }

        let worker = &self.workers[&session];
        let question = self.questions.get(&lease.question);
        let share = question.map_or(0, |it| it.share.saturating_mul(worker.threads.into()));
        let terms = SwapResponse {
            share,
            pause_millis: pause_millis(self.workers.len()),
            ..Default::default()
        };
        if self.settings.note_rate == 0 {
            return Ok(terms);
        }
        let board = self.noticeboards.entry((key.game(), revision));
        let board = board.or_insert_with(|| Noticeboard::numbered_from(micros(now)));
        if !notes.is_empty() {
            self.store.record_influence(&key, author(worker, &key))?;
            self.throttle.count(notes.len(), self.workers.len() - 1);
            board.post(Some(session), notes);
        }
        if self.throttle.is_due(now) {
            let threads = self.workers.values().map(|worker| u64::from(worker.threads)).sum();
            self.throttle.review(now, self.settings.note_rate, self.workers.len(), threads);
        }
        let (notes, cursor) = board.read(session, cursor);
        Ok(SwapResponse { notes, cursor, least_cost: Some(self.throttle.least_cost), ..terms })
    }
}

fn pause_millis(workers: usize) -> u32 {
    let (fewest, most) = WORKERS_AT_FULL_PACE.into_inner();
    (PAUSE_MILLIS * fewest.div_ceil(workers).max(workers.div_ceil(most))) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_and_large_clusters_swap_less_often_than_middling_ones() {
        assert_eq!([2, 8, 64, 256].map(pause_millis), [80, 20, 20, 80]);
    }
}
