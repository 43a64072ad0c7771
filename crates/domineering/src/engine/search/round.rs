//! Runs a job's threads for one round, and tends their tables between rounds.

use std::thread;

use crosscram_search::{Control, RulesError};
use crosscram_values::ValueError;

use super::claim::{Claim, Progress};
use super::explorer::Explorer;
use super::job::{Attempt, Run, Setting};
use super::proof_numbers::Round;
use crate::engine::Halt;
use crate::engine::bound::divide::PieceCache;
use crate::engine::bound::sizes::Limits;
use crate::engine::proof::Status;

/// A shorter round is over before more threads would have started.
const QUOTA_FOR_THREADS: u64 = 20_000;
/// The recursion is as deep as the game is long, with the valuer's on top.
pub(crate) const STACK_BYTES: usize = 32 << 20;

impl<const N: usize> Run<'_, N> {
    /// Searches a claim for about `quota` nodes, or until its cost passes `ceiling`.
    pub(crate) fn round(
        &mut self,
        attempt: usize,
        quota: u64,
        ceiling: f32,
        needs_move: bool,
    ) -> Result<Progress, Halt> {
        let Setting { control, store, techniques, .. } = self.setting;
        let threads = if quota < QUOTA_FOR_THREADS { 1 } else { self.memory.threads.len() };
        let (first_node, first_piece) = (control.nodes(), self.memory.valuing());
        self.fit_caches(attempt, threads);
        let Attempt { claim, caches, piece_size, .. } = &mut self.attempts[attempt];
        let (shared, workspaces) = self.memory.share(control, techniques, piece_size.limits());
        let (round, claim) = (&Round::new(quota, threads), &*claim);

        let mut shares =
            workspaces.iter_mut().zip(caches).take(threads).map(|(workspace, cache)| {
                move || {
                    let explorer = claim.explorer(shared, workspace, cache);
                    let progress =
                        explorer.and_then(|it| claim.pursue(it, round, store, needs_move, ceiling));
                    round.end();
                    progress
                }
            });
        let progress = thread::scope(|scope| {
            let mut own_share = shares.next().expect("there is a thread");
            // A thread that cannot be started only slows the search.
            let spawn = |share| {
                thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, share).ok()
            };
            let helpers: Vec<_> = shares.filter_map(spawn).collect();
            helpers.into_iter().fold(own_share(), |progress, helper| {
                let other = helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                match (progress, other) {
                    (_, Ok(Progress { status: Status::Proved(_), .. }))
                    | (Ok(Progress { status: Status::Open(_), .. }), Err(_)) => other,
                    _ => progress,
                }
            })
        });

        let (nodes, valued) = (control.nodes() - first_node, self.memory.valuing() - first_piece);
        let attempt = &mut self.attempts[attempt];
        attempt.nodes += nodes;
        self.memory.nodes += nodes;
        if progress.is_ok() {
            attempt.last_size = attempt.piece_size;
        }
        attempt.piece_size.adapt(nodes, valued);
        progress
    }

    /// Takes a quick look at a claim, on one thread. The job may have been stopped, so this tries
    /// no larger pieces than the last round did.
    pub(crate) fn explore<T>(
        &mut self,
        attempt: usize,
        look: impl FnMut(&Claim<N>, &mut Explorer<N>) -> Result<T, Halt>,
    ) -> Result<T, RulesError> {
        let Attempt { piece_size, last_size, .. } = &self.attempts[attempt];
        let limits = piece_size.limits().within(last_size.limits());
        let found = self.explore_until_stopped(attempt, &Control::default(), limits, look)?;
        Ok(found.expect("nobody can stop it"))
    }

    pub(crate) fn explore_until_stopped<T>(
        &mut self,
        attempt: usize,
        control: &Control,
        mut limits: Limits,
        mut look: impl FnMut(&Claim<N>, &mut Explorer<N>) -> Result<T, Halt>,
    ) -> Result<Option<T>, RulesError> {
        while !control.is_stopped() {
            self.fit_caches(attempt, 1);
            let Attempt { claim, caches, .. } = &mut self.attempts[attempt];
            let (shared, workspaces) = self.memory.share(control, self.setting.techniques, limits);
            let explorer = claim.explorer(shared, &mut workspaces[0], &mut caches[0]);
            match explorer.and_then(|mut explorer| look(claim, &mut explorer)) {
                Ok(found) => return Ok(Some(found)),
                Err(halt) => self.recover(halt)?,
            }
            self.make_room()?;
            limits = self.attempts[attempt].piece_size.within_memory(limits);
        }
        Ok(None)
    }

    /// Gives each thread a cache of recent pieces that suits the length of the search so far.
    pub(crate) fn fit_caches(&mut self, attempt: usize, threads: usize) {
        let attempt = &mut self.attempts[attempt];
        let most = self.memory.cache_bytes;
        let bytes = ((64 << 10) + 4 * attempt.nodes as usize).min(most);
        let has_grown =
            bytes >= 4 * attempt.cache_bytes || bytes == most && bytes > attempt.cache_bytes;
        if has_grown || attempt.generation != self.memory.generation {
            attempt.caches.clear();
            (attempt.cache_bytes, attempt.generation) = (bytes, self.memory.generation);
        }
        let (count, bytes) = (attempt.caches.len().max(threads), attempt.cache_bytes);
        attempt.caches.resize_with(count, || PieceCache::new(bytes));
    }

    pub(crate) fn recover(&mut self, halt: Halt) -> Result<(), RulesError> {
        match halt {
            Halt::Interrupted | Halt::TooDear => Ok(()),
            Halt::Value(ValueError::Full) => {
                let last = self.last_renewal.replace(self.nodes());
                match self.shrink_pieces(last) {
                    true => self.memory.flush_pieces(),
                    false => self.memory.renew_forms(self.setting.control),
                }
            }
            Halt::Value(error) => Err(RulesError::Exhausted(error.to_string())),
        }
    }

    /// Returns whether the pieces had to shrink for good.
    pub(crate) fn make_room(&mut self) -> Result<bool, RulesError> {
        if !self.memory.make_room(self.setting.control)? {
            return Ok(false);
        }
        let last = self.last_thinning.replace(self.nodes());
        Ok(self.shrink_pieces(last))
    }

    /// Makes the pieces smaller, because a table is full, as it was at the `last` count of nodes.
    /// Returns whether that is for good. It is when the table has filled up again with next to no
    /// search, as it would for ever if one position needed more than it holds.
    fn shrink_pieces(&mut self, last: Option<u64>) -> bool {
        let (nodes, held) = (self.nodes(), self.memory.pieces.len() as u64);
        let is_stuck = last.is_some_and(|last| nodes.saturating_sub(last) <= held / 4);
        for Attempt { piece_size, .. } in &mut self.attempts {
            if is_stuck { piece_size.retreat() } else { piece_size.ease() }
        }
        is_stuck
    }
}
