//! Which leaf to search next: proof numbers, with running jobs taken to end as hoped.
//!
//! Each split node has a plan for either answer. Where one child is enough, the plan names the
//! cheapest; where all are needed, it takes all. The leaves that a root's plan reaches are
//! *needed*, and run side by side. Any other leaf is a detour, for workers that would idle.
//!
//! Plans are worked out again only along the paths where something changed, so a decision costs
//! depth times branching, whatever the size of the graph. Nothing here can change an answer.

use crosscram_search::{Combine, Expansion, Force};
use smallvec::{SmallVec, smallvec};

use super::audition::Audition;
use super::overlap::Overlap;
use super::path::Step;
use super::{Body, Graph, Group, NodeId, Split};

/// A plan keeps its choice until another looks this many times cheaper. Estimates tend to rise
/// once a position is looked into, and changing course wastes what the workers' tables hold.
const LOYALTY: f64 = 4.0;
/// The same among moves whose estimates are calibrated. Dropping a move late wastes every worker
/// below it, while dropping it early costs little: the graph keeps what was done.
const CALIBRATED_LOYALTY: f64 = 1.1;
/// And between the two answers there. Little of the work on one is of use to the other.
const CALIBRATED_GOAL_LOYALTY: f64 = 1.5;
/// The share, on a logarithmic scale, of a searched split's surprise that is put down to bias.
const SCEPTICISM: f64 = 0.5;
/// Keeps a product of detours finite.
const LONGEST_DETOUR: f64 = 1e30;

/// How far the nearest free leaf lies from the plan.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) struct Detour(f64);

impl Detour {
    pub(crate) const NONE: Self = Self(1.0);
    /// One choice other than the plan's, at up to twice its cost, or two at the same cost. Work
    /// that is further off is almost never used, and slows workers that share a machine.
    pub(crate) const WORTHWHILE: Self = Self(4.0);
    const BLOCKED: Self = Self(f64::INFINITY);

    /// The detour of taking an option other than the planned one.
    fn of(cost: f64, planned_cost: f64) -> Self {
        Self(2.0 * (cost / planned_cost).max(1.0))
    }

    fn then(self, next: Self) -> Self {
        if next == Self::BLOCKED { next } else { Self((self.0 * next.0).min(LONGEST_DETOUR)) }
    }

    fn least(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }
}

/// Arrays of two are indexed by the goal.
pub(super) struct Plan {
    /// If this is set, it is set on every node above.
    outdated: bool,
    /// Whether a job is running below.
    is_busy: bool,
    /// The nodes that were spent on it and below it.
    work: u64,
    /// The answer that looks cheaper to reach.
    pub(super) goal: Option<usize>,
    pub(super) group: [Option<usize>; 2],
    cost: [f64; 2],
    /// What the cost is multiplied by for the nodes above; see [`Graph::scale`].
    pub(super) scale: [f64; 2],
    detour: [Detour; 2],
    pub(super) groups: SmallVec<[GroupPlan; 1]>,
}

#[derive(Clone, Default)]
pub(super) struct GroupPlan {
    /// Infinite where the group cannot reach the goal.
    pub(super) cost: [f64; 2],
    /// The child to count on where one is enough.
    pub(super) child: Option<NodeId>,
    /// What that child is taken to cost beside its rivals.
    pub(super) doubted_cost: f64,
    audition: Option<Audition>,
}

impl Plan {
    pub(super) fn new(groups: usize, scale: [f64; 2]) -> Self {
        Self {
            outdated: true,
            is_busy: false,
            work: 0,
            goal: None,
            group: [None; 2],
            cost: [1.0; 2],
            scale,
            detour: [Detour::BLOCKED; 2],
            groups: smallvec![GroupPlan::default(); groups],
        }
    }

    fn detour_to_goal(&self, goal: bool) -> Detour {
        let goal = usize::from(goal);
        if self.goal == Some(goal) {
            Detour::NONE
        } else {
            Detour::of(self.cost[goal], self.cost[1 - goal])
        }
    }
}

impl Group {
    /// The truth that the group must have to reach the goal, if it can.
    pub(super) fn truth_for(&self, goal: bool) -> Option<bool> {
        match self.force {
            _ if self.edges.is_empty() => None,
            Force::Exact => Some(goal),
            Force::SufficientFor(answer) => (answer == goal).then_some(true),
        }
    }

    pub(super) fn needs_all(&self, truth: bool) -> bool {
        truth == (self.combine == Combine::All)
    }
}

/// The cheapest option, unless the current one is nearly as cheap.
fn choose<T: Copy + PartialEq>(
    options: impl Iterator<Item = (T, f64)> + Clone,
    current: Option<T>,
    loyalty: f64,
) -> Option<(T, f64)> {
    let cheapest = options.clone().min_by(|a, b| a.1.total_cmp(&b.1))?;
    let mut kept = options.filter(|&(option, _)| Some(option) == current);
    kept.find(|&(_, cost)| cost <= cheapest.1 * loyalty).or(Some(cheapest))
}

impl Graph {
    /// How far the nearest free leaf under a target lies from the plan.
    pub(crate) fn detour(&mut self, target: NodeId) -> Detour {
        self.update(target);
        self.start(target).1
    }

    /// The nodes that the plan for a split target expects to take.
    pub(crate) fn work_left(&mut self, target: NodeId) -> Option<f64> {
        self.update(target);
        match &self.nodes[target].body {
            Body::Split(split) => Some(split.plan.cost[split.plan.goal?]),
            Body::Leaf(leaf) => {
                let cost = leaf.estimate.to_prove.min(leaf.estimate.to_refute);
                (!self.nodes[target].parents.is_empty()).then_some(cost.into())
            }
        }
    }

    /// The factors that put a leaf's children on the footing of its own estimate.
    ///
    /// Children tend to add up to more than their parent seemed to cost. Taken at face value, each
    /// split would make the siblings look better, and the graph would grow in breadth. So a split
    /// without search changes nothing above it, and one after a search changes it only in part.
    /// Calibrated estimates are believed.
    pub(super) fn scale(&self, leaf: NodeId, expansion: &Expansion, spent: u64) -> [f64; 2] {
        let is_exact = |group: &crosscram_search::Group| group.force == Force::Exact;
        let has_children = expansion.groups.iter().any(|it| is_exact(it) && !it.edges.is_empty());
        if !has_children || self.nodes[leaf].parents.is_empty() {
            return [1.0; 2];
        }
        [false, true].map(|goal| {
            let ratio = self.cost(leaf, goal) / expansion.nodes_to_show(goal, self.overlap(leaf).0);
            match (spent, self.is_calibrated(leaf)) {
                (0, _) => ratio,
                (_, false) => ratio.powf(SCEPTICISM),
                (_, true) => 1.0,
            }
        })
    }

    /// Notes that a node has changed.
    pub(super) fn outdate(&mut self, id: NodeId) {
        let mut above = self.nodes[id].parents.to_vec();
        while let Some(id) = above.pop() {
            let node = &mut self.nodes[id];
            if let Body::Split(split) = &mut node.body
                && !std::mem::replace(&mut split.plan.outdated, true)
            {
                above.extend(&node.parents);
            }
        }
    }

    pub(crate) fn is_calibrated(&self, id: NodeId) -> bool {
        self.calibrated_games.contains(&self.nodes[id].key.game())
    }

    pub(super) fn loyalty(&self, id: NodeId) -> f64 {
        if self.is_calibrated(id) { CALIBRATED_LOYALTY } else { LOYALTY }
    }

    pub(super) fn overlap(&self, id: NodeId) -> Overlap {
        if self.is_calibrated(id) { Overlap::CALIBRATED } else { Overlap::NONE }
    }

    pub(super) fn work(&self, id: NodeId) -> u64 {
        match &self.nodes[id].body {
            Body::Leaf(leaf) => leaf.promised,
            Body::Split(split) => split.plan.work,
        }
    }

    pub(crate) fn cost(&self, id: NodeId, goal: bool) -> f64 {
        match &self.nodes[id].body {
            Body::Leaf(leaf) if goal => leaf.estimate.to_prove.into(),
            Body::Leaf(leaf) => leaf.estimate.to_refute.into(),
            Body::Split(split) => {
                split.plan.cost[usize::from(goal)] * split.plan.scale[usize::from(goal)]
            }
        }
    }

    pub(super) fn is_busy(&self, id: NodeId) -> bool {
        match &self.nodes[id].body {
            Body::Leaf(leaf) => leaf.holder.is_some(),
            Body::Split(split) => split.plan.is_busy,
        }
    }

    pub(super) fn detour_below(&self, id: NodeId, goal: bool) -> Detour {
        match &self.nodes[id].body {
            Body::Leaf(leaf) if leaf.holder.is_some() => Detour::BLOCKED,
            Body::Leaf(_) => Detour::NONE,
            Body::Split(split) => split.plan.detour[usize::from(goal)],
        }
    }

    /// The goal with which to leave a target.
    pub(super) fn start(&self, target: NodeId) -> (bool, Detour) {
        let [fails, holds] = [false, true].map(|goal| match &self.nodes[target].body {
            Body::Split(split) => {
                split.plan.detour_to_goal(goal).then(self.detour_below(target, goal))
            }
            Body::Leaf(_) => self.detour_below(target, goal),
        });
        if fails < holds { (false, fails) } else { (true, holds) }
    }

    /// Each step down towards a goal, with the detour to the nearest free leaf through it.
    pub(super) fn ways<'a>(
        &'a self,
        split: &'a Split,
        goal: bool,
    ) -> impl Iterator<Item = (Step, Detour)> {
        let (plan, side) = (&split.plan, usize::from(goal));
        let usable =
            move |(index, group): (usize, &'a Group)| Some((index, group, group.truth_for(goal)?));
        split.groups.iter().enumerate().filter_map(usable).flat_map(move |(index, group, truth)| {
            let GroupPlan { cost, child: planned, doubted_cost, audition } = plan.groups[index];
            let to_group = if plan.group[side] == Some(index) {
                Detour::NONE
            } else {
                Detour::of(cost[side], plan.cost[side])
            };
            group.edges.iter().map(move |edge| {
                let audition =
                    audition.filter(|it| it.child == edge.child && !group.needs_all(truth));
                let ((node, goal), audition_nodes) =
                    (edge.subgoal(truth), audition.map(|it| it.nodes));
                let step = Step { node, goal, group: index, audition_nodes };
                let is_planned = planned == Some(edge.child) || audition.is_some();
                let to_edge = if group.needs_all(truth) || is_planned {
                    Detour::NONE
                } else {
                    Detour::of(self.doubted_cost(step.node, step.goal), doubted_cost)
                };
                (step, to_group.then(to_edge).then(self.detour_below(step.node, step.goal)))
            })
        })
    }

    /// Brings the plans at and below a node up to date, children first.
    pub(super) fn update(&mut self, id: NodeId) {
        let mut stack: SmallVec<[_; 32]> = smallvec![(id, false)];
        while let Some((id, children_are_done)) = stack.pop() {
            let Some(split) = self.outdated_split(id) else { continue };
            if children_are_done {
                self.replan(id);
            } else {
                stack.push((id, true));
                let children = split.groups.iter().flat_map(|group| &group.edges);
                let outdated = children.filter(|edge| self.outdated_split(edge.child).is_some());
                stack.extend(outdated.map(|edge| (edge.child, false)));
            }
        }
    }

    fn outdated_split(&self, id: NodeId) -> Option<&Split> {
        match &self.nodes[id].body {
            Body::Split(split) if split.plan.outdated => Some(split),
            _ => None,
        }
    }

    fn replan(&mut self, id: NodeId) {
        let split = self.outdated_split(id).expect("only outdated nodes are planned again");
        let (mut plan, loyalty) =
            (Plan::new(split.groups.len(), split.plan.scale), self.loyalty(id));
        for goal in [false, true] {
            let side = usize::from(goal);
            for (index, group) in split.groups.iter().enumerate() {
                plan.groups[index].cost[side] = f64::INFINITY;
                let Some(truth) = group.truth_for(goal) else { continue };
                let children = group.edges.iter().map(|edge| edge.subgoal(truth));
                if group.needs_all(truth) {
                    let costs = children.map(|(child, goal)| self.cost(child, goal));
                    plan.groups[index].cost[side] = self.overlap(id).total(costs);
                    continue;
                }
                let options = children.clone().map(|it| (it, self.doubted_cost(it.0, it.1)));
                let planned = split.plan.groups[index].child;
                let current = children.clone().find(|&(child, _)| Some(child) == planned);
                if let Some(((child, goal), doubted)) = choose(options, current, loyalty) {
                    plan.groups[index].cost[side] = self.cost(child, goal);
                    plan.groups[index].child = Some(child);
                    plan.groups[index].doubted_cost = doubted;
                    let rivals = children.filter(|&(rival, _)| rival != child);
                    plan.groups[index].audition = self.audition(split, doubted, rivals);
                }
            }
            let costs = plan.groups.iter().map(|group| group.cost[side]).enumerate();
            if let Some((group, cost)) = choose(costs, split.plan.group[side], loyalty) {
                (plan.group[side], plan.cost[side]) =
                    (Some(group), cost.clamp(1.0, f32::MAX.into()));
            }
        }
        for edge in split.groups.iter().flat_map(|group| &group.edges) {
            plan.is_busy |= self.is_busy(edge.child);
            plan.work = plan.work.saturating_add(self.work(edge.child));
        }
        plan.work = plan.work.saturating_add(split.spent);
        let goals = plan.cost.into_iter().enumerate();
        let loyalty = if self.is_calibrated(id) { CALIBRATED_GOAL_LOYALTY } else { LOYALTY };
        plan.goal = choose(goals, split.plan.goal, loyalty).map(|(goal, _)| goal);
        *self.plan_mut(id) = plan;

        let split = self.outdated_split(id).expect("the new plan is not finished");
        let nearest = |goal| self.ways(split, goal).fold(Detour::BLOCKED, |a, way| a.least(way.1));
        let detour = [false, true].map(nearest);
        let plan = self.plan_mut(id);
        (plan.detour, plan.outdated) = (detour, false);
    }

    fn plan_mut(&mut self, id: NodeId) -> &mut Plan {
        match &mut self.nodes[id].body {
            Body::Split(split) => &mut split.plan,
            Body::Leaf(_) => unreachable!("only a split node has a plan"),
        }
    }
}
