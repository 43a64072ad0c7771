//! Doubt about a move whose proof has long looked nearly done.
//!
//! Workers answer a bad move's easy replies side by side, until only the hard ones count towards its
//! cost. Those are estimated by their most hopeful answers, of which there is always another. So
//! the move would keep its place against rivals that are far cheaper, however much work it took.

use super::{Graph, NodeId};

/// An estimate is believed until the work so far is this many times as much. Up to about there, it
/// is no further off than that of a move that has had no work.
const PATIENCE: f64 = 4.0;

impl Graph {
    /// What a child is taken to cost where one child is enough. The cost of a proof that is really
    /// ending still falls to nothing, so it is seldom dropped.
    pub(super) fn doubted_cost(&self, id: NodeId, goal: bool) -> f64 {
        let cost = self.cost(id, goal);
        match self.is_calibrated(id) {
            true => cost.max((cost * self.work(id) as f64 / PATIENCE).sqrt()),
            false => cost,
        }
    }
}
