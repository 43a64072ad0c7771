//! Part of a certificate, as rounds in which all threads write steps from a common stack of
//! obligations.

pub(super) mod hints;
mod part;
mod split;
mod step;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Condvar, Mutex};
use std::thread;

use crosscram_search::{Control, Fact, Part, PartJob, RulesError, SharedVerdicts};

use self::hints::Hint;
use self::part::PartWriter;
pub(crate) use self::part::Series;
use self::split::split_step;
use self::step::{Obligation, Setback, write_step};
use super::board::{Board, Turn};
use super::bound::pieces::CERTIFICATE_LOAD;
use super::bound::split::Split;
use super::guide::piece_size::{FIRST_QUOTA, LAST_QUOTA, PieceSize};
use super::proof::Status;
use super::search::claim::{Claim, Progress};
use super::search::job::{Attempt, Run, Setting};
use super::search::memory::Memory;
use super::search::parts::may_split;
use super::search::proof_numbers::{Round, Search};
use super::search::round::STACK_BYTES;
use super::{Engine, with_words};
use crate::Position;
use crate::offset::Offset;

/// A part's first steps are written by one thread, which is all that a small proof needs.
const SOLO_STEPS: usize = 128;

pub(crate) fn write_part(
    engine: &mut Engine,
    job: &PartJob,
    control: &Control,
    store: &dyn SharedVerdicts,
) -> Result<Part, RulesError> {
    let Engine { resources, techniques, memory, base, series } = engine;
    let memory = Memory::get(memory, *resources, base.as_ref())?;
    memory.pieces.most_load = CERTIFICATE_LOAD;
    let mut writer = PartWriter::new(series, job, resources.memory / 16);
    let setting = Setting { techniques: *techniques, control, store, aim: None };

    // Facts that can share a layout are written together.
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for fact in &job.facts {
        let position = Position::from_key(&fact.key)?;
        let (rows, columns) = (position.grid().rows(), position.grid().columns());
        let offset = position.offset();
        let form = offset.number().is_none().then(|| offset.clone());
        let group = (rows, columns, fact.holds, *offset == Offset::ZERO, form);
        groups.entry(group).or_default().push((fact.clone(), position));
    }
    for facts in groups.into_values().rev() {
        let first = &facts[0].1;
        with_words!(first, N => Run::<N>::new(memory, setting, first)?.certify(&facts, &mut writer))?;
    }
    Ok(writer.part)
}

/// What the threads of a round share.
struct Queue<'a, 'b, const N: usize> {
    writer: &'b mut PartWriter<'a>,
    obligations: &'b mut Vec<Obligation<N>>,
    /// Threads that have taken an obligation, and may yet add more.
    busy: usize,
    steps_left: usize,
    setbacks: Vec<Setback<N>>,
}

impl<const N: usize> Run<'_, N> {
    /// Writes steps for facts that share their answer, and the size and any form of this run's position.
    fn certify(
        mut self,
        facts: &[(Fact, Position)],
        writer: &mut PartWriter,
    ) -> Result<(), RulesError> {
        let attempt = usize::from(!facts[0].0.holds);
        self.resume_size(attempt);
        let techniques = self.setting.techniques;
        let obligation = |(fact, position): &(Fact, Position)| {
            let board = Claim::<N>::new(position, fact.holds, &mut self.memory.form_names).board;
            let Attempt { claim, piece_size, .. } = &self.attempts[attempt];
            let has_hint = !fact.holds
                && Hint::find(&self.memory.hints, &claim.layout, &board, piece_size).is_some();
            let may_split = !has_hint && may_split(position, fact.holds, techniques);
            let is_dear = has_hint || may_split;
            Obligation { fact: fact.clone(), board, outline: None, may_split, is_dear }
        };
        let mut obligations: Vec<_> = facts.iter().rev().map(obligation).collect();

        while !(obligations.is_empty() || writer.is_full() || self.setting.control.is_stopped()) {
            if let Some(mut obligation) = obligations.pop_if(|it| it.may_split) {
                if !self.write_split(attempt, &obligation, writer)? {
                    obligation.may_split = self.setting.control.is_stopped();
                    // The search began from a fresh cut, which may have won by itself.
                    obligation.outline = None;
                    obligations.push(obligation);
                }
                continue;
            }
            let mut hard = Vec::new();
            for setback in self.write_round(attempt, &mut obligations, writer) {
                match setback {
                    Setback::Halted(halt) => self.recover(halt)?,
                    Setback::Hard(board) => hard.push(board),
                    Setback::Untrue => return Err(untrue()),
                }
            }
            if self.make_room()? {
                obligations.iter_mut().for_each(|obligation| obligation.outline = None);
            }
            hard.into_iter()
                .try_for_each(|board| self.prove_again(attempt, board, Turn::Prover).map(drop))?;
        }
        writer.part.needs.extend(obligations.into_iter().map(|obligation| obligation.fact));
        Ok(())
    }

    /// Returns whether the obligation was met by a split. Its parts are left to later jobs.
    fn write_split(
        &mut self,
        attempt: usize,
        obligation: &Obligation<N>,
        writer: &mut PartWriter,
    ) -> Result<bool, RulesError> {
        let turn = if obligation.fact.holds { Turn::Prover } else { Turn::Opponent };
        let Some(split) = self.prove_again(attempt, obligation.board, turn)? else {
            return Ok(false);
        };
        let (record, mut needs) = split_step(&self.attempts[attempt].claim.as_part(), &split);
        needs.retain(|fact| writer.rely_on(fact));
        writer.part.needs.extend(needs);
        writer.add_step(obligation.fact.clone(), record);
        Ok(true)
    }

    fn write_round(
        &mut self,
        attempt: usize,
        obligations: &mut Vec<Obligation<N>>,
        writer: &mut PartWriter,
    ) -> Vec<Setback<N>> {
        let (written, first_node) = (writer.part.steps.len(), self.setting.control.nodes());
        let threads = if written < SOLO_STEPS { 1 } else { self.memory.threads.len() };
        self.fit_caches(attempt, threads);
        let Attempt { claim, caches, piece_size, nodes, .. } = &mut self.attempts[attempt];
        let Setting { control, techniques, .. } = self.setting;
        let (shared, workspaces) = self.memory.share(control, techniques, piece_size.limits());
        let (round, store) = (&Round::new(LAST_QUOTA, 1), self.setting.store);
        let (claim, piece_size) = (&*claim, &*piece_size);

        let steps_left = SOLO_STEPS + 3 * written;
        let queue =
            Mutex::new(Queue { writer, obligations, busy: 0, steps_left, setbacks: Vec::new() });
        let queue = &(queue, Condvar::new());
        let mut shares =
            workspaces.iter_mut().zip(caches).take(threads).map(|(workspace, cache)| {
                move || match claim.explorer(shared, workspace, cache) {
                    Ok(explorer) => {
                        write_steps(Search::new(explorer, round, store), piece_size, queue)
                    }
                    Err(halt) => {
                        queue.0.lock().expect("no thread panicked").setbacks.push(halt.into())
                    }
                }
            });
        thread::scope(|scope| {
            let mut own_share = shares.next().expect("there is a thread");
            for share in shares {
                thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, share).ok();
            }
            own_share();
        });
        *nodes += control.nodes() - first_node;
        self.memory.nodes += control.nodes() - first_node;
        std::mem::take(&mut queue.0.lock().expect("no thread panicked").setbacks)
    }

    /// Searches with all threads, as a job would, until the table has the grounds for a win on this
    /// board or the job stops. Returns the split, if those are its parts.
    fn prove_again(
        &mut self,
        attempt: usize,
        board: Board<N>,
        turn: Turn,
    ) -> Result<Option<Split>, RulesError> {
        let own = &mut self.attempts[attempt];
        (own.claim.board, own.claim.turn, own.cost, own.parts, own.tried_strip) =
            (board, turn, None, None, 0);
        if !turn.is_provers() {
            // Its entry may stand for a split or for a verdict of the store, which show no grounds.
            self.transpositions(attempt).forget(&board, turn);
        }
        let position = self.attempts[attempt].claim.layout.position(&board, turn);
        let may_split = may_split(&position, turn.is_provers(), self.setting.techniques);
        let (first_node, mut is_planned) = (self.nodes(), false);
        while !self.setting.control.is_stopped() {
            self.review_strips(attempt)?;
            let spent = self.nodes() - first_node;
            if let Some(whole) = self.attempts[attempt]
                .cost
                .filter(|_| may_split && !is_planned && self.setting.plans_after(spent))
            {
                is_planned = true;
                self.plan(attempt, whole, true)?;
                self.components.take_up(&position);
            }
            let quota = (spent / 2).clamp(16 * FIRST_QUOTA, LAST_QUOTA);
            if is_planned && self.pursue_component(quota)? {
                continue;
            }
            match self.advance(attempt, quota, true)? {
                Some((Progress { status: Status::Proved(_), .. }, split)) => return Ok(split),
                Some((Progress { status: Status::LOST, .. }, _)) => return Err(untrue()),
                Some((progress, _)) => self.attempts[attempt].cost = Some(progress.status.cost()),
                None => {}
            }
            self.make_room()?;
        }
        Ok(None)
    }
}

/// One thread's share of a round, which ends for all at the first setback.
fn write_steps<const N: usize>(
    mut search: Search<N>,
    piece_size: &PieceSize,
    (queue, news): &(Mutex<Queue<N>>, Condvar),
) {
    let lock = || queue.lock().expect("no thread panicked");
    loop {
        let is_waiting = |queue: &mut Queue<N>| queue.obligations.is_empty() && queue.busy > 0;
        let mut queue = news.wait_while(lock(), is_waiting).expect("no thread panicked");
        let goes_on = queue.setbacks.is_empty() && queue.steps_left > 0 && !queue.writer.is_full();
        let Some(obligation) = queue
            .obligations
            .pop_if(|it| goes_on && !it.may_split && !search.explorer.control.is_stopped())
        else {
            return;
        };
        (queue.busy, queue.steps_left) = (queue.busy + 1, queue.steps_left - 1);
        drop(queue);

        let written =
            catch_unwind(AssertUnwindSafe(|| write_step(&mut search, piece_size, &obligation)));
        search.explorer.cutter.divider.valuer.workspace.is_thrifty = false;
        search.report();
        let mut queue = lock();
        queue.busy -= 1;
        news.notify_all();
        // A panic goes on from here, where it poisons the lock, so that no thread waits for ever.
        match written.unwrap_or_else(|panic| resume_unwind(panic)) {
            Ok((record, mut obligations)) => {
                obligations.retain(|obligation| queue.writer.rely_on(&obligation.fact));
                queue.obligations.extend(obligations.into_iter().rev());
                queue.writer.add_step(obligation.fact, record);
            }
            Err(setback) => {
                search.round.end();
                queue.obligations.push(obligation);
                queue.setbacks.push(setback);
            }
        }
    }
}

fn untrue() -> RulesError {
    RulesError::Exhausted("the answer is false, so a verdict that it rests on is wrong".into())
}
