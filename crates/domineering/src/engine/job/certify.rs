//! Part of a certificate, as rounds in which all threads write steps from a common stack of debts.

mod scroll;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Condvar, Mutex};
use std::thread;

use crosscram_search::{Control, Fact, Part, PartJob, RulesError, SharedVerdicts};

use self::scroll::Scroll;
pub(crate) use self::scroll::Series;
use super::{STACK_BYTES, Side, Work};
use crate::Position;
use crate::engine::board::{Board, Turn};
use crate::engine::claim::{Claim, Common};
use crate::engine::cost::{LOST, PROVED};
use crate::engine::level::{FIRST_QUOTA, LAST_QUOTA};
use crate::engine::network::Network;
use crate::engine::proof::{Debt, Snag, write_step};
use crate::engine::search::{Round, Search};
use crate::engine::tables::Tables;
use crate::engine::{Engine, with_words};

/// A part's first steps are written by one thread, which is all that a small proof needs.
const SOLO_STEPS: usize = 128;

pub(crate) fn write_part(
    engine: &mut Engine,
    job: &PartJob,
    control: &Control,
    store: &dyn SharedVerdicts,
) -> Result<Part, RulesError> {
    // Facts that can share a frame are written together.
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for fact in &job.facts {
        let position = Position::from_key(&fact.key)?;
        let (rows, columns) = (position.grid().rows(), position.grid().columns());
        let group = (rows, columns, fact.holds, position.offset() == Default::default());
        groups.entry(group).or_default().push((fact.clone(), position));
    }
    let Engine { resources, techniques, tables, series } = engine;
    let tables = Tables::get(tables, *resources)?;
    let mut scroll = Scroll::new(series, job, resources.memory / 16);
    for facts in groups.into_values().rev() {
        let first = &facts[0].1;
        with_words!(first, N => Work::<N>::new(tables, *techniques, control, store, first)?.certify(&facts, &mut scroll))?;
    }
    Ok(scroll.part)
}

/// What the threads of a round share.
struct Desk<'a, 'b, const N: usize> {
    scroll: &'b mut Scroll<'a>,
    debts: &'b mut Vec<Debt<N>>,
    /// Threads that have taken a debt, and may yet add more.
    busy: usize,
    steps_left: usize,
    snags: Vec<Snag<N>>,
}

impl<const N: usize> Work<'_, N> {
    /// Writes steps for facts that share their answer and the size of this work's position.
    fn certify(
        mut self,
        facts: &[(Fact, Position)],
        scroll: &mut Scroll,
    ) -> Result<(), RulesError> {
        let side = usize::from(!facts[0].0.holds);
        self.resume_level(side);
        let debt = |(fact, position): &(Fact, Position)| {
            let board = Claim::<N>::new(position, fact.holds).board;
            Debt { fact: fact.clone(), board, outline: None }
        };
        let mut debts: Vec<_> = facts.iter().rev().map(debt).collect();

        while !(debts.is_empty() || scroll.is_full() || self.control.is_stopped()) {
            let mut hard = Vec::new();
            for snag in self.write_round(side, &mut debts, scroll) {
                match snag {
                    Snag::Halted(halt) => self.recover(halt)?,
                    Snag::Hard(board) => hard.push(board),
                    Snag::Untrue => return Err(untrue()),
                }
            }
            if self.make_room()? {
                debts.iter_mut().for_each(|debt| debt.outline = None);
            }
            hard.into_iter().try_for_each(|board| self.find_move(side, board))?;
        }
        scroll.part.needs.extend(debts.into_iter().map(|debt| debt.fact));
        Ok(())
    }

    fn write_round(
        &mut self,
        side: usize,
        debts: &mut Vec<Debt<N>>,
        scroll: &mut Scroll,
    ) -> Vec<Snag<N>> {
        let (written, first_node) = (scroll.part.steps.len(), self.control.nodes());
        let threads = if written < SOLO_STEPS { 1 } else { self.tables.threads.len() };
        self.fit_recent(side, threads);
        let Side { claim, recent, level, nodes, .. } = &mut self.sides[side];
        let Tables { records, pieces, threads: arithmetic, .. } = &mut *self.tables;
        let (network, control, techniques) = (Network::trained(), self.control, self.techniques);
        let common = Common { records, pieces, network, control, techniques, level: level.get() };
        let (round, store, claim) = (&Round::new(LAST_QUOTA, 1), self.store, &*claim);

        let steps_left = SOLO_STEPS + 3 * written;
        let desk = Mutex::new(Desk { scroll, debts, busy: 0, steps_left, snags: Vec::new() });
        let shared = &(desk, Condvar::new());
        let mut shares =
            arithmetic.iter_mut().zip(recent).take(threads).map(|(arithmetic, recent)| {
                move || match claim.surveyor(common, arithmetic, recent) {
                    Ok(surveyor) => write_steps(Search::new(surveyor, round, store), shared),
                    Err(halt) => {
                        shared.0.lock().expect("no thread panicked").snags.push(halt.into())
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
        std::mem::take(&mut shared.0.lock().expect("no thread panicked").snags)
    }

    /// Searches with all threads until the table has the prover's winning move, or the job stops.
    fn find_move(&mut self, side: usize, board: Board<N>) -> Result<(), RulesError> {
        let first_node = self.nodes();
        (self.sides[side].claim.board, self.sides[side].claim.turn) = (board, Turn::Prover);
        while !self.control.is_stopped() {
            let quota = ((self.nodes() - first_node) / 2).clamp(16 * FIRST_QUOTA, LAST_QUOTA);
            match self.round(side, quota, f32::MAX, true).map(|standing| standing.cost) {
                Ok(PROVED) => break,
                Ok(LOST) => return Err(untrue()),
                Ok(_) => {}
                Err(halt) => self.recover(halt)?,
            }
            self.make_room()?;
        }
        Ok(())
    }
}

/// One thread's share of a round, which ends for all at the first snag.
fn write_steps<const N: usize>(mut search: Search<N>, (desk, news): &(Mutex<Desk<N>>, Condvar)) {
    let lock = || desk.lock().expect("no thread panicked");
    loop {
        let is_waiting = |desk: &mut Desk<N>| desk.debts.is_empty() && desk.busy > 0;
        let mut desk = news.wait_while(lock(), is_waiting).expect("no thread panicked");
        let goes_on = desk.snags.is_empty() && desk.steps_left > 0 && !desk.scroll.is_full();
        let Some(debt) = desk.debts.pop_if(|_| goes_on && !search.control.is_stopped()) else {
            return;
        };
        (desk.busy, desk.steps_left) = (desk.busy + 1, desk.steps_left - 1);
        drop(desk);

        let written = catch_unwind(AssertUnwindSafe(|| write_step(&mut search, &debt)));
        search.report();
        let mut desk = lock();
        desk.busy -= 1;
        news.notify_all();
        // A panic goes on from here, where it poisons the lock, so that no thread waits for ever.
        match written.unwrap_or_else(|panic| resume_unwind(panic)) {
            Ok((record, mut debts)) => {
                debts.retain(|debt| desk.scroll.rely_on(&debt.fact));
                desk.debts.extend(debts.into_iter().rev());
                desk.scroll.add_step(debt.fact, record);
            }
            Err(snag) => {
                search.round.end();
                desk.debts.push(debt);
                desk.snags.push(snag);
            }
        }
    }
}

fn untrue() -> RulesError {
    RulesError::Exhausted("the answer is false, so a verdict that it rests on is wrong".into())
}
