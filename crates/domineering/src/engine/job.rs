//! One job, as rounds of search on whichever of its two claims looks cheaper to prove.

pub(super) mod certify;

use std::thread;

use crosscram_search::{
    Aim, Control, Job, JobOutcome, Key, Reason, RulesError, SharedVerdicts, Verdict,
};
use crosscram_values::ValueError;

use super::claim::{Claim, Common, Standing};
use super::cost::{LOST, PROVED, cost_for, expected_nodes};
use super::divide::Recent;
use super::level::{FIRST_QUOTA, LAST_QUOTA, Level};
use super::network::Network;
use super::record::Record;
use super::search::Round;
use super::sharing::verdict;
use super::tables::Tables;
use super::{Halt, Techniques};
use crate::Position;
use crate::rules::{children, expansion};

const QUOTA_FOR_THREADS: u64 = 20_000;
/// Estimates can be wrong, so the less likely claim gets at least one part in this many of the work.
const LEAST_SHARE: f32 = 64.0;
/// A job takes this many nodes before it gives up its aim, since its estimate must be worth having.
const LEAST_NODES: u64 = 20_000;
const STACK_BYTES: usize = 32 << 20;

struct Side<const N: usize> {
    claim: Claim<N>,
    /// One for each thread.
    recent: Vec<Recent<N>>,
    recent_bytes: usize,
    level: Level,
    /// That of its last whole round, which has valued the pieces near the root.
    last_level: u8,
    /// Unknown before its first round.
    cost: Option<f32>,
    nodes: u64,
}

impl<const N: usize> Side<N> {
    fn size(&self) -> (usize, usize) {
        (self.claim.frame.rows, self.claim.frame.columns())
    }
}

pub(crate) struct Work<'a, const N: usize> {
    tables: &'a mut Tables,
    techniques: Techniques,
    control: &'a Control,
    store: &'a dyn SharedVerdicts,
    position: &'a Position,
    /// That the mover wins, and that she loses.
    sides: [Side<N>; 2],
    /// The count of nodes when the pieces were last thinned out.
    last_thinning: Option<u64>,
}

impl<'a, const N: usize> Work<'a, N> {
    pub(crate) fn new(
        tables: &'a mut Tables,
        techniques: Techniques,
        control: &'a Control,
        store: &'a dyn SharedVerdicts,
        position: &'a Position,
    ) -> Result<Self, RulesError> {
        tables.widen_keys(N + usize::from(position.offset() != Default::default()))?;
        let level = Level::new(techniques.highest_level());
        let sides = [true, false].map(|mover_wins| Side {
            claim: Claim::new(position, mover_wins),
            recent: Vec::new(),
            recent_bytes: 0,
            level,
            last_level: level.get(),
            cost: None,
            nodes: 0,
        });
        Ok(Self { tables, techniques, control, store, position, sides, last_thinning: None })
    }

    pub(crate) fn run(mut self, job: &Job) -> Result<JobOutcome, RulesError> {
        if let Some(aim) = self.control.aim() {
            self.resume_level(side_of(aim));
        }
        let outcome = self.search(job);
        let main = self.sides.iter().max_by_key(|side| side.level.nodes()).expect("there are two");
        self.tables.keep_level(main.size(), main.level);
        outcome
    }

    /// A job that is part of a larger question goes on with the pieces of its sisters.
    fn resume_level(&mut self, side: usize) {
        let side = &mut self.sides[side];
        if let Some(earlier) = self.tables.kept_level(side.size()) {
            side.level.resume(earlier);
        }
    }

    fn search(&mut self, job: &Job) -> Result<JobOutcome, RulesError> {
        // Only a question's own first moves are shown to anybody.
        let aim = self.control.aim();
        let mut next_report = if aim.is_none() { self.store.worthwhile_cost() } else { u64::MAX };
        while self.nodes() < job.node_budget.max(1) && !self.control.is_stopped() {
            if aim.is_some_and(|aim| self.has_missed(aim)) {
                break;
            }
            let pursued = self.choose()?;
            let side = &self.sides[pursued];
            let (ceiling, quota) = match (aim.filter(|aim| side_of(*aim) == pursued), side.cost) {
                (Some(_), _) if side.nodes < LEAST_NODES => (f32::MAX, LEAST_NODES),
                (Some(aim), _) => (cost_for(aim.ceiling), u64::MAX),
                // A claim's first round only takes its estimate.
                (None, None) => (0.0, u64::MAX),
                (None, Some(_)) => (f32::MAX, u64::MAX),
            };
            let quota =
                quota.min(side.level.quota()).min(job.node_budget.saturating_sub(self.nodes()));
            match self.round(pursued, quota, ceiling, job.needs_move) {
                Ok(standing) if standing.cost == PROVED => {
                    return Ok(self.proved(pursued, standing));
                }
                Ok(standing) => self.sides[pursued].cost = Some(standing.cost),
                Err(halt) => self.recover(halt)?,
            }
            self.make_room()?;
            if self.nodes() >= next_report {
                next_report = self.nodes() + self.nodes().min(8 * LAST_QUOTA);
                self.publish_first_moves()?;
            }
        }
        self.unfinished()
    }

    /// A claim that is lost is no miss: the other is true, and is usually proved at once.
    fn has_missed(&self, aim: Aim) -> bool {
        let side = &self.sides[side_of(aim)];
        let is_too_dear = |cost| cost > cost_for(aim.ceiling) && cost != LOST;
        side.nodes >= LEAST_NODES
            && side.cost.is_some_and(is_too_dear)
            && self.sides.iter().all(|side| side.cost.is_some())
    }

    fn nodes(&self) -> u64 {
        self.sides.iter().map(|side| side.nodes).sum()
    }

    /// The claim for the next round. They share the work in inverse proportion to their costs.
    fn choose(&self) -> Result<usize, RulesError> {
        match self.sides.each_ref().map(|side| side.cost) {
            [Some(LOST), Some(LOST)] => {
                Err(RulesError::Exhausted("the verdicts at hand contradict each other".into()))
            }
            [None, None] => Ok(self.control.aim().map_or(0, side_of)),
            [None, _] | [_, Some(LOST)] => Ok(0),
            [_, None] | [Some(LOST), _] => Ok(1),
            [Some(wins), Some(loses)] => {
                let [first, second] =
                    self.sides.each_ref().map(|side| (side.nodes + FIRST_QUOTA) as f32);
                // A claim that has already taken long is unlikely to be as cheap as it looks.
                let ratio = ((wins + first / 16.0) / (loses + second / 16.0))
                    .clamp(1.0 / LEAST_SHARE, LEAST_SHARE);
                Ok(usize::from(first * ratio > second))
            }
        }
    }

    fn round(
        &mut self,
        side: usize,
        quota: u64,
        ceiling: f32,
        needs_move: bool,
    ) -> Result<Standing, Halt> {
        let threads = if quota < QUOTA_FOR_THREADS { 1 } else { self.tables.threads.len() };
        let (first_node, first_piece) = (self.control.nodes(), self.tables.valued());
        self.fit_recent(side, threads);
        let Side { claim, recent, level, .. } = &mut self.sides[side];
        let Tables { records, pieces, threads: arithmetic, .. } = &mut *self.tables;
        let (network, control, techniques) = (Network::trained(), self.control, self.techniques);
        let common = Common { records, pieces, network, control, techniques, level: level.get() };
        let (round, store, claim) = (&Round::new(quota, threads), self.store, &*claim);

        let mut shares =
            arithmetic.iter_mut().zip(recent).take(threads).map(|(arithmetic, recent)| {
                move || {
                    let surveyor = claim.surveyor(common, arithmetic, recent);
                    let standing =
                        surveyor.and_then(|it| claim.pursue(it, round, store, needs_move, ceiling));
                    round.end();
                    standing
                }
            });
        let standing = thread::scope(|scope| {
            let mut own_share = shares.next().expect("there is a thread");
            // A thread that cannot be started only slows the search.
            let spawn = |share| {
                thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, share).ok()
            };
            let helpers: Vec<_> = shares.filter_map(spawn).collect();
            helpers.into_iter().fold(own_share(), |standing, helper| {
                let other = helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                match (standing, other) {
                    (_, Ok(Standing { cost: PROVED, .. }))
                    | (Ok(Standing { cost: 1.0.., .. }), Err(_)) => other,
                    _ => standing,
                }
            })
        });

        let (nodes, valued) =
            (self.control.nodes() - first_node, self.tables.valued() - first_piece);
        let side = &mut self.sides[side];
        side.nodes += nodes;
        if standing.is_ok() {
            side.last_level = side.level.get();
        }
        side.level.adapt(nodes, valued);
        standing
    }

    /// Gives each thread a cache of recent pieces that suits the length of the search so far.
    fn fit_recent(&mut self, side: usize, threads: usize) {
        let side = &mut self.sides[side];
        let bytes = ((64 << 10) + 4 * side.nodes as usize).min(self.tables.recent_bytes);
        if bytes >= 4 * side.recent_bytes
            || bytes == self.tables.recent_bytes && bytes > side.recent_bytes
        {
            side.recent.clear();
            side.recent_bytes = bytes;
        }
        let (count, bytes) = (side.recent.len().max(threads), side.recent_bytes);
        side.recent.resize_with(count, || Recent::new(bytes));
    }

    fn recover(&mut self, halt: Halt) -> Result<(), RulesError> {
        match halt {
            Halt::Interrupted => Ok(()),
            Halt::Value(ValueError::Full) => self.flush_pieces(),
            Halt::Value(error) => Err(RulesError::Exhausted(error.to_string())),
        }
    }

    /// Returns whether the levels had to fall for good. They do when the table of pieces fills up again with
    /// next to no search, as it would for ever if one position needed more than it holds.
    fn make_room(&mut self) -> Result<bool, RulesError> {
        if !self.tables.make_room()? {
            return Ok(false);
        }
        let (nodes, held) = (self.nodes(), self.tables.pieces.len() as u64);
        let is_stuck =
            self.last_thinning.replace(nodes).is_some_and(|last| nodes - last <= held / 4);
        for Side { level, .. } in &mut self.sides {
            if is_stuck { level.retreat() } else { level.ease() }
        }
        Ok(is_stuck)
    }

    fn flush_pieces(&mut self) -> Result<(), RulesError> {
        for side in &mut self.sides {
            side.recent.clear();
            side.level.retreat();
        }
        self.tables.flush_pieces()
    }

    fn proved(&self, side: usize, standing: Standing) -> JobOutcome {
        let Claim { frame, board, turn, .. } = &self.sides[side].claim;
        let record = Record { cost: PROVED, favourite: standing.favourite, work: 0.0 };
        let reason = if standing.by_cut { Reason::Bound } else { Reason::Search };
        JobOutcome::Proved(Verdict {
            reason,
            cost: self.nodes(),
            ..verdict(frame, board, *turn, record)
        })
    }

    fn publish_first_moves(&mut self) -> Result<(), RulesError> {
        if let JobOutcome::Unfinished { settled, .. } = self.unfinished()? {
            settled.into_iter().for_each(|(key, verdict)| self.store.publish(key, verdict));
        }
        Ok(())
    }

    fn unfinished(&mut self) -> Result<JobOutcome, RulesError> {
        let children = children(self.position);
        let moves: Vec<_> = children.iter().map(|&(via, _)| via).collect();
        let (to_refute, to_prove) = (self.costs_after(0, &moves)?, self.costs_after(1, &moves)?);
        let mut settled: Vec<(Key, Verdict)> = Vec::new();
        for (index, (_, child)) in children.iter().enumerate() {
            if to_refute[index] == PROVED || to_prove[index] == PROVED {
                let holds = to_prove[index] == PROVED;
                settled.push((
                    child.key(),
                    Verdict { holds, winning_move: None, reason: Reason::Search, cost: 1 },
                ));
            }
        }
        let nodes = |index: usize| [to_prove[index], to_refute[index]].map(expected_nodes);
        Ok(JobOutcome::Unfinished { expansion: expansion(&children, nodes), settled })
    }

    fn costs_after(
        &mut self,
        side: usize,
        moves: &[crosscram_search::Move],
    ) -> Result<Vec<f32>, RulesError> {
        // The job may have been stopped, and this must be quick: so it tries no larger pieces.
        let (control, techniques) = (&Control::default(), self.techniques);
        loop {
            self.fit_recent(side, 1);
            let Side { claim, recent, level, last_level, .. } = &mut self.sides[side];
            let Tables { records, pieces, threads, .. } = &mut *self.tables;
            let (network, level) = (Network::trained(), level.get().min(*last_level));
            let common = Common { records, pieces, network, control, techniques, level };
            let surveyor = claim.surveyor(common, &mut threads[0], &mut recent[0]);
            match surveyor.and_then(|surveyor| claim.costs_after(surveyor, moves)) {
                Ok(costs) => return Ok(costs),
                Err(halt) => self.recover(halt)?,
            }
            self.make_room()?;
        }
    }
}

/// The claim that an aim is for.
fn side_of(aim: Aim) -> usize {
    usize::from(!aim.holds)
}
