//! One job, as rounds of search on whichever of its two claims looks cheaper to prove.

use crosscram_search::{
    Aim, Control, Job, JobOutcome, Key, Reason, RulesError, SharedVerdicts, Verdict,
};

use super::claim::{Claim, Progress};
use super::components::{Components, group_of_components};
use super::memory::Memory;
use super::parts::{Parts, may_split};
use super::sharing::verdict;
use super::transpositions::Transpositions;
use crate::Position;
use crate::engine::bound::divide::PieceCache;
use crate::engine::bound::split::Split;
use crate::engine::guide::cost::{LOST, cost_for, expected_nodes};
use crate::engine::guide::piece_size::{FIRST_QUOTA, LAST_QUOTA, PieceSize};
use crate::engine::proof::Status;
use crate::engine::{Techniques, with_words};
use crate::offset::Offset;
use crate::rules::{children, expansion, group_of_parts};

/// Estimates can be wrong, so the less likely claim gets at least one part in this many of the
/// work.
const LEAST_SHARE: f32 = 64.0;
/// A job takes this many nodes before it gives up its aim, since its estimate must be worth having.
/// It looks for parts from then on.
const LEAST_NODES: u64 = 20_000;
/// A job takes this many nodes before it looks at the claim that is not its aim.
const NODES_ON_TRUST: u64 = 250_000;

/// What has already taken long is unlikely to be as cheap as it looks: so many nodes add 1 to its
/// cost.
pub(crate) const NODES_PER_DOUBT: f32 = 16.0;

/// What a job is run with.
#[derive(Clone, Copy)]
pub(crate) struct Setting<'a> {
    pub(crate) techniques: Techniques,
    pub(crate) control: &'a Control,
    pub(crate) store: &'a dyn SharedVerdicts,
    /// The answer that a larger question hopes for.
    pub(crate) aim: Option<Aim>,
}

impl Setting<'_> {
    pub(crate) fn plans_after(&self, nodes: u64) -> bool {
        nodes >= LEAST_NODES || !self.techniques.patience
    }
}

/// The work on one claim.
pub(crate) struct Attempt<const N: usize> {
    pub(crate) claim: Claim<N>,
    /// One for each thread.
    pub(crate) caches: Vec<PieceCache<N>>,
    pub(crate) cache_bytes: usize,
    /// The table of forms that the caches' values belong to.
    pub(crate) generation: u32,
    pub(crate) piece_size: PieceSize,
    /// That of its last whole round, which has valued the pieces near the root.
    pub(crate) last_size: PieceSize,
    /// The part of the piece size's excess valuing that earlier jobs did.
    pub(crate) inherited_excess: u64,
    /// The longest strips that were tried at the root.
    pub(crate) tried_strip: u8,
    /// That of the position as a whole, which is unknown before its first round.
    pub(crate) cost: Option<f32>,
    pub(crate) nodes: u64,
    pub(crate) parts: Option<Parts>,
}

impl<const N: usize> Attempt<N> {
    pub(crate) fn size(&self) -> (usize, usize) {
        (self.claim.layout.rows, self.claim.layout.columns())
    }

    fn all_nodes(&self) -> u64 {
        self.nodes + self.parts.as_ref().map_or(0, |parts| parts.nodes)
    }

    /// Counted in nodes, with the valuing that was more than its usual share.
    fn work(&self) -> u64 {
        self.all_nodes() + self.piece_size.excess_valuing().saturating_sub(self.inherited_excess)
    }

    /// As a whole or by parts. A claim that is lost has no parts that could prove it.
    pub(crate) fn least_cost(&self) -> Option<f32> {
        let by_parts = self.parts.as_ref().filter(|_| self.cost != Some(LOST));
        Some(self.cost?.min(by_parts.map_or(LOST, Parts::cost)))
    }

    /// The whole and the parts share the work in inverse proportion to their costs.
    fn prefers_parts(&self, whole: f32) -> bool {
        let whole = whole + self.nodes as f32 / NODES_PER_DOUBT;
        self.parts.as_ref().is_some_and(|parts| {
            let ratio = (parts.cost() / whole).max(1.0 / LEAST_SHARE);
            parts.cost() == 0.0
                || parts.cost() < whole && parts.nodes as f32 * ratio <= self.nodes as f32
        })
    }
}

pub(crate) struct Run<'a, const N: usize> {
    pub(crate) memory: &'a mut Memory,
    pub(crate) setting: Setting<'a>,
    position: &'a Position,
    /// That the mover wins, and that she loses.
    pub(crate) attempts: [Attempt<N>; 2],
    pub(crate) components: Components,
    /// The count of nodes when the pieces were last thinned out.
    pub(crate) last_thinning: Option<u64>,
    /// And when the table of forms was last renewed.
    pub(crate) last_renewal: Option<u64>,
    /// The claim that the coordinator hopes for, if this is a whole job of a larger question.
    hoped: Option<usize>,
}

/// Searches a part for about this many nodes. Returns its verdict, or the cost of its aim.
pub(crate) fn search(
    memory: &mut Memory,
    setting: Setting,
    position: &Position,
    node_budget: u64,
    needs_move: bool,
) -> Result<Result<Verdict, f32>, RulesError> {
    let setting =
        Setting { techniques: Techniques { parts: false, ..setting.techniques }, ..setting };
    with_words!(position, N => {
        let mut run = Run::<N>::new(memory, setting, position)?;
        let verdict = run.search(node_budget, needs_move)?;
        let cost = run.attempts[setting.aim.map_or(0, attempt_for)].cost;
        Ok(verdict.ok_or(cost.unwrap_or(1.0)))
    })
}

impl<'a, const N: usize> Run<'a, N> {
    pub(crate) fn new(
        memory: &'a mut Memory,
        setting: Setting<'a>,
        position: &'a Position,
    ) -> Result<Self, RulesError> {
        let key_words = N + usize::from(*position.offset() != Offset::ZERO);
        memory.transpositions.widen(key_words, setting.control)?;
        let piece_size = setting.techniques.piece_size();
        let attempts = [true, false].map(|mover_wins| Attempt {
            claim: Claim::new(position, mover_wins, &mut memory.form_names),
            caches: Vec::new(),
            cache_bytes: 0,
            generation: memory.generation,
            piece_size,
            last_size: piece_size,
            inherited_excess: 0,
            tried_strip: 0,
            cost: None,
            nodes: 0,
            parts: None,
        });
        let components = Components::default();
        Ok(Self {
            memory,
            setting,
            position,
            attempts,
            components,
            last_thinning: None,
            last_renewal: None,
            hoped: None,
        })
    }

    pub(crate) fn run(mut self, job: &Job) -> Result<JobOutcome, RulesError> {
        self.hoped = self.setting.aim.map(attempt_for);
        let outcome = match self.search(job.node_budget, job.needs_move)? {
            Some(verdict) => JobOutcome::Proved(verdict),
            None => {
                let likely = self.hoped.unwrap_or_else(|| self.cheaper_claim());
                self.leave_frame(likely)?;
                self.unfinished(
                    self.setting.store.mailbox().and_then(|it| it.least_cost()).and(Some(likely)),
                )?
            }
        };
        self.hoped.inspect(|&attempt| self.hand_on(attempt));
        Ok(outcome)
    }

    /// A job that is part of a larger question goes on with the pieces of its sisters.
    pub(crate) fn resume_size(&mut self, attempt: usize) {
        let attempt = &mut self.attempts[attempt];
        if let Some(earlier) = self.memory.kept_size(attempt.size()) {
            attempt.piece_size.resume(earlier);
        }
    }

    fn search(&mut self, budget: u64, needs_move: bool) -> Result<Option<Verdict>, RulesError> {
        if let Some(aim) = self.setting.aim.filter(|_| !self.setting.techniques.steady_pieces) {
            self.resume_size(attempt_for(aim));
        }
        self.catch_up()?;
        self.hoped.inspect(|&attempt| self.take_over(attempt));
        let verdict = self.run_rounds(budget, needs_move);
        let main = self.attempts.iter().max_by_key(|attempt| attempt.piece_size.nodes());
        let main = main.expect("there are two");
        if !self.setting.techniques.steady_pieces {
            self.memory.keep_size(main.size(), main.piece_size);
        }
        verdict
    }

    fn run_rounds(&mut self, budget: u64, needs_move: bool) -> Result<Option<Verdict>, RulesError> {
        let Setting { control, store, aim, techniques } = self.setting;
        // Only a question's own first moves are shown to anybody.
        let mut next_report = if aim.is_none() { store.worthwhile_cost() } else { u64::MAX };
        let mut is_planned = !techniques.parts;
        while self.nodes() < budget.max(1) && !control.is_stopped() {
            self.catch_up()?;
            let has_estimates = match self.only_claim() {
                Some(attempt) => self.attempts[attempt].cost.is_some(),
                None => self.attempts.iter().all(|attempt| attempt.cost.is_some()),
            };
            if !is_planned && has_estimates && self.setting.plans_after(self.nodes()) {
                is_planned = true;
                self.plan_claims(needs_move)?;
            }
            if has_estimates && aim.is_some_and(|aim| self.has_missed(aim)) {
                break;
            }
            if self.pursue_component(budget.saturating_sub(self.nodes()))? {
                continue;
            }
            let only = self.only_claim();
            for attempt in (0..2).filter(|&attempt| only.is_none_or(|only| only == attempt)) {
                self.review_strips(attempt)?;
            }
            let pursued = only.map_or_else(|| self.choose(), Ok)?;
            if let Some((progress, _)) =
                self.advance(pursued, budget.saturating_sub(self.nodes()), needs_move)?
            {
                match progress.status {
                    Status::Open(cost) => self.attempts[pursued].cost = Some(cost),
                    Status::Proved(proof) => {
                        let Claim { layout, board, turn, .. } = &self.attempts[pursued].claim;
                        let verdict = verdict(proof, layout, board, *turn, progress.best_move);
                        let reason = if progress.by_cut { Reason::Bound } else { Reason::Search };
                        return Ok(Some(Verdict { reason, cost: self.nodes(), ..verdict }));
                    }
                }
            }
            self.make_room()?;
            if let Some(cost) = self.hoped.and_then(|attempt| self.attempts[attempt].least_cost()) {
                control.set_nodes_left(expected_nodes(cost) as u64);
            }
            if self.nodes() >= next_report {
                next_report = self.nodes() + self.nodes().min(8 * LAST_QUOTA);
                self.publish_first_moves()?;
            }
        }
        Ok(None)
    }

    /// The coordinator is seldom wrong about a short job, and the other claim would need pieces of
    /// its own.
    fn only_claim(&self) -> Option<usize> {
        let is_trusted = |&attempt: &usize| self.attempts[attempt].cost != Some(LOST);
        self.hoped.filter(|_| self.nodes() < NODES_ON_TRUST).filter(is_trusted)
    }

    fn plan_claims(&mut self, needs_move: bool) -> Result<(), RulesError> {
        for attempt in 0..2 {
            let is_wanted = self.setting.aim.is_none_or(|aim| attempt_for(aim) == attempt);
            if let Some(cost) =
                self.attempts[attempt].cost.filter(|&cost| is_wanted && cost != LOST)
                && may_split(self.position, attempt == 0, self.setting.techniques)
            {
                self.plan(attempt, cost, needs_move)?;
                self.components.take_up(self.position);
            }
        }
        Ok(())
    }

    /// One round on a claim, or one stretch of work on one of its parts.
    pub(crate) fn advance(
        &mut self,
        pursued: usize,
        nodes_left: u64,
        needs_move: bool,
    ) -> Result<Option<(Progress, Option<Split>)>, RulesError> {
        let attempt = &self.attempts[pursued];
        if attempt.cost.is_some_and(|whole| attempt.prefers_parts(whole)) {
            return Ok(self
                .pursue_parts(pursued, nodes_left)?
                .map(|(progress, split)| (progress, Some(split))));
        }
        let aim = self.setting.aim.filter(|aim| attempt_for(*aim) == pursued);
        let (ceiling, quota) = match (aim, attempt.cost) {
            (Some(_), _) if attempt.nodes < LEAST_NODES => (f32::MAX, LEAST_NODES),
            (Some(aim), _) if attempt.parts.is_none() => (cost_for(aim.ceiling), u64::MAX),
            // A claim's first round only takes its estimate.
            (_, None) => (0.0, u64::MAX),
            (_, Some(_)) => (f32::MAX, u64::MAX),
        };
        let mut quota = quota.min(attempt.piece_size.quota()).min(nodes_left);
        if self.hoped.is_some() {
            // The coordinator learns what is left only between rounds.
            quota = quota.min((attempt.nodes / 2).max(LEAST_NODES));
        }
        match self.round(pursued, quota, ceiling, needs_move) {
            Ok(progress) => Ok(Some((progress, None))),
            Err(halt) => self.recover(halt).map(|()| None),
        }
    }

    /// A claim that is lost is no miss: the other is true, and is usually proved at once.
    fn has_missed(&self, aim: Aim) -> bool {
        let attempt = &self.attempts[attempt_for(aim)];
        let is_too_dear = |cost| cost > cost_for(aim.ceiling) && cost != LOST;
        attempt.nodes >= LEAST_NODES && attempt.least_cost().is_some_and(is_too_dear)
    }

    pub(crate) fn transpositions(&self, attempt: usize) -> Transpositions<'_, N> {
        let (table, layout) = (&self.memory.transpositions, &self.attempts[attempt].claim.layout);
        Transpositions { table, layout, prefetching: false }
    }

    pub(crate) fn nodes(&self) -> u64 {
        self.attempts.iter().map(Attempt::all_nodes).sum::<u64>() + self.components.nodes
    }

    /// The claim for the next round. They share the work in inverse proportion to their costs.
    fn choose(&self) -> Result<usize, RulesError> {
        match self.attempts.each_ref().map(Attempt::least_cost) {
            [Some(LOST), Some(LOST)] => {
                Err(RulesError::Exhausted("the verdicts at hand contradict each other".into()))
            }
            [None, None] => Ok(self.setting.aim.map_or(0, attempt_for)),
            [None, _] | [_, Some(LOST)] | [Some(0.0), _] => Ok(0),
            [_, None] | [Some(LOST), _] | [_, Some(0.0)] => Ok(1),
            [Some(wins), Some(loses)] => {
                let [first, second] =
                    self.attempts.each_ref().map(|it| (it.work() + FIRST_QUOTA) as f32);
                let ratio = ((wins + first / NODES_PER_DOUBT) / (loses + second / NODES_PER_DOUBT))
                    .clamp(1.0 / LEAST_SHARE, LEAST_SHARE);
                Ok(usize::from(first * ratio > second))
            }
        }
    }

    fn publish_first_moves(&mut self) -> Result<(), RulesError> {
        if let JobOutcome::Unfinished { settled, .. } = self.unfinished(None)? {
            settled.into_iter().for_each(|(key, verdict)| self.setting.store.publish(key, verdict));
        }
        Ok(())
    }

    fn cheaper_claim(&self) -> usize {
        let [wins, loses] = self.attempts.each_ref().map(|it| it.least_cost().unwrap_or(LOST));
        usize::from(loses < wins)
    }

    /// If other workers are to go on with one claim, that one alone gets careful estimates.
    fn unfinished(&mut self, for_others: Option<usize>) -> Result<JobOutcome, RulesError> {
        let children = children(self.position);
        let moves: Vec<_> = children.iter().map(|&(via, _)| via).collect();
        let control = self.setting.control;
        let mut after = |attempt| {
            // On a large board care takes seconds, which a run that was stopped does not have.
            let is_careful = || for_others.map_or(!control.is_stopped(), |claim| claim == attempt);
            self.explore(attempt, |claim, it| claim.statuses_after(it, &moves, is_careful))
        };
        let (to_refute, to_prove) = (after(0)?, after(1)?);
        let mut settled: Vec<(Key, Verdict)> = Vec::new();
        for (index, (_, child)) in children.iter().enumerate() {
            if to_refute[index].is_proved() || to_prove[index].is_proved() {
                let holds = to_prove[index].is_proved();
                let verdict =
                    Verdict { holds, winning_move: None, reason: Reason::Search, cost: 1 };
                settled.push((child.key(), verdict));
            }
        }
        let nodes =
            |index: usize| [to_prove[index], to_refute[index]].map(|it| expected_nodes(it.cost()));
        let mut expansion = expansion(&children, nodes);
        for (attempt, holds) in self.attempts.iter().zip([true, false]) {
            let parts = attempt.parts.as_ref().filter(|_| attempt.least_cost() < attempt.cost);
            if let Some((split, costs)) = parts.and_then(Parts::split_for_others) {
                let parts = split.parts().iter().zip(costs);
                let parts = parts.map(|(part, cost)| {
                    (part.position(), part.turn.is_provers(), expected_nodes(cost))
                });
                expansion.groups.extend(group_of_parts(holds, parts));
            }
        }
        if Components::are_large(self.position) {
            expansion.groups.extend(group_of_components(self.position));
        }
        Ok(JobOutcome::Unfinished { expansion, settled })
    }
}

/// The claim that an aim is for.
fn attempt_for(aim: Aim) -> usize {
    usize::from(!aim.holds)
}
