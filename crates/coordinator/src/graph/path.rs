//! The way that the plans lead from a target to a leaf, and what a job there is to aim for.

use crosscram_search::{Aim, Key};

use super::audition::Audition;
use super::plan::Detour;
use super::{Body, Graph, NodeId};

/// A job may come to look this many times dearer than it did, whatever the plan can afford.
const LEEWAY: f64 = 2.0;

/// The way from a target down to a leaf.
#[derive(Clone, Default)]
pub(crate) struct Path(Vec<Step>);

#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) node: NodeId,
    /// The answer that is hoped for.
    pub(super) goal: bool,
    /// The group of the node above through which it was reached.
    pub(super) group: usize,
    /// Its budget, if the step is to a rival of the planned child.
    pub(super) audition_nodes: Option<u64>,
}

impl Path {
    pub(crate) fn depth(&self) -> usize {
        self.0.len().saturating_sub(1)
    }

    pub(crate) fn target(&self) -> Option<NodeId> {
        Some(self.0.first()?.node)
    }

    pub(crate) fn leaf(&self) -> Option<NodeId> {
        Some(self.0.last()?.node)
    }

    /// Its leaf and the answer that is hoped for there, unless that is the target itself.
    pub(crate) fn end(&self) -> Option<(NodeId, bool)> {
        self.0.last().filter(|_| self.depth() > 0).map(|step| (step.node, step.goal))
    }

    /// The most nodes that its leaf deserves for now, if it is part of an audition.
    pub(crate) fn audition_nodes(&self) -> Option<u64> {
        self.0.iter().filter_map(|step| step.audition_nodes).min()
    }
}

impl Graph {
    /// The positions along a path, unless one of them has been settled since.
    pub(crate) fn keys(&self, path: &Path) -> Option<Vec<&Key>> {
        path.0.iter().map(|step| Some(&self.nodes.get(step.node)?.key)).collect()
    }

    /// The way to the best free leaf under a target whose [`detour`](Self::detour) is not blocked.
    /// Among equals, auditions come first. Then it keeps to `last`, since that worker's table knows
    /// the ground there. Next it avoids the ground of other workers, whose work it would repeat.
    /// Then it takes the child that is most likely to upset the plan.
    pub(crate) fn descend(&self, target: NodeId, last: &Path) -> Path {
        let mut steps =
            vec![Step { node: target, goal: self.start(target).0, group: 0, audition_nodes: None }];
        loop {
            let Step { node, goal, .. } = steps[steps.len() - 1];
            let Body::Split(split) = &self.nodes[node].body else { return Path(steps) };
            let familiar = last.0.get(steps.len()).map(|step| step.node);
            let rank = |(step, detour): &(Step, Detour)| {
                (
                    *detour,
                    step.audition_nodes.is_none(),
                    Some(step.node) != familiar,
                    self.is_busy(step.node),
                    self.safety(step),
                )
            };
            let best =
                self.ways(split, goal).reduce(|a, b| if rank(&b) < rank(&a) { b } else { a });
            steps.push(best.expect("a node that is not blocked has a way down").0);
        }
    }

    /// The lower, the likelier a step is to upset the plan. A calibrated plan is more often dropped
    /// for its cost than refuted, so there the dearest step is the least safe.
    fn safety(&self, step: &Step) -> f64 {
        match self.is_calibrated(step.node) {
            true => -self.cost(step.node, step.goal),
            false => self.cost(step.node, !step.goal),
        }
    }

    /// What is hoped of the leaf of a path that was just walked, and the cost at which some plan
    /// above it would turn to another child.
    pub(crate) fn aim(&self, path: &Path) -> Option<Aim> {
        let mut ceiling = f64::INFINITY;
        for pair in path.0.windows(2) {
            let (above, below) = (pair[0], pair[1]);
            let Body::Split(split) = &self.nodes[above.node].body else { return None };
            let (side, group) = (usize::from(above.goal), &split.groups[below.group]);
            let truth = group.truth_for(above.goal)?;
            let siblings = group.edges.iter().filter(|edge| edge.child != below.node);
            let siblings = siblings.map(|edge| edge.subgoal(truth));
            ceiling /= split.plan.scale[side];
            ceiling = match group.needs_all(truth) {
                true => {
                    let costs = siblings.map(|(sibling, goal)| self.cost(sibling, goal));
                    self.overlap(above.node).room(ceiling, costs)
                }
                false if below.audition_nodes.is_some() => {
                    Audition::CEILING * split.plan.groups[below.group].doubted_cost
                }
                false => {
                    let costs = siblings.map(|(rival, goal)| self.doubted_cost(rival, goal));
                    ceiling.min(self.loyalty(above.node) * costs.fold(f64::INFINITY, f64::min))
                }
            };
        }
        let (leaf, goal) = path.end()?;
        let ceiling = ceiling.max(LEEWAY * self.cost(leaf, goal));
        Some(Aim { holds: goal, ceiling: ceiling.min(f32::MAX.into()) as f32 })
    }

    /// Whether the plans, which must be up to date, still lead along this path.
    pub(crate) fn is_planned(&self, path: &Path) -> bool {
        path.0.windows(2).enumerate().all(|(depth, pair)| {
            let (above, below) = (pair[0], pair[1]);
            let Some(Body::Split(split)) = self.nodes.get(above.node).map(|node| &node.body) else {
                return false;
            };
            let (plan, group) = (&split.plan, &split.groups[below.group]);
            (depth > 0 || plan.goal == Some(above.goal.into()))
                && plan.group[usize::from(above.goal)] == Some(below.group)
                && group.truth_for(above.goal).is_some_and(|truth| {
                    group.needs_all(truth)
                        || below.audition_nodes.is_some()
                        || plan.groups[below.group].child == Some(below.node)
                })
        })
    }
}
