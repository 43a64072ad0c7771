//! Short searches of the planned child's rivals. An estimate gets much better with a little
//! search, and the wrong move can cost many times as much as the right one.

use super::{Detour, Graph, NodeId, Split};

/// A rival as cheap as the planned child is searched for this share of their cost.
const SHARE: f64 = 0.02;
/// A shorter job would not repay its overhead.
const SHORTEST: f64 = 20_000.0;
/// An audition is cut into one job for every so many workers.
const WORKERS_PER_JOB: usize = 8;

/// A rival that is due for more search.
#[derive(Clone, Copy)]
pub(crate) struct Audition {
    pub(super) child: NodeId,
    pub(super) nodes: u64,
}

impl Audition {
    /// It ends early when the rival costs this many times as much as the planned child.
    pub(super) const CEILING: f64 = 8.0;

    /// What one job gets of an audition's nodes. A large cluster runs many side by side, or the
    /// planned child would be half proved before its rivals were heard.
    pub(crate) fn slice(nodes: u64, workers: usize) -> u64 {
        let jobs = (workers / WORKERS_PER_JOB).max(1);
        (nodes / jobs as u64).max(nodes.min(SHORTEST as u64))
    }
}

impl Graph {
    /// The cheapest rival that has had less than half of its due. Each comes with its goal.
    pub(super) fn audition(
        &self,
        split: &Split,
        planned_cost: f64,
        rivals: impl Iterator<Item = (NodeId, bool)>,
    ) -> Option<Audition> {
        if SHARE * planned_cost < SHORTEST {
            return None;
        }
        let due = |(child, goal)| {
            let (cost, work) = (self.doubted_cost(child, goal), self.work(child) as f64);
            let due = match split.is_unsearched && self.is_leaf(child) {
                true => SHORTEST,
                false => SHARE * planned_cost * (planned_cost / cost).min(1.0).powi(2),
            };
            let is_due =
                due >= SHORTEST.max(2.0 * work) && self.detour_below(child, goal) == Detour::NONE;
            is_due.then_some((cost, Audition { child, nodes: (due - work) as u64 }))
        };
        let due = rivals.filter(|&(child, _)| self.is_calibrated(child)).filter_map(due);
        Some(due.min_by(|a, b| a.0.total_cmp(&b.0))?.1)
    }
}
