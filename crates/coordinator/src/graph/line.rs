//! The line of play that the plans favour, for people to follow.

use crosscram_search::{Force, Key};

use super::{Body, Graph, NodeId};

/// What is still needed to settle a position on the line as the plan hopes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Need {
    /// The next position on the line, or a search of its own.
    One,
    /// An answer to each of this many moves.
    Replies(usize),
    Parts(usize),
}

impl Graph {
    /// The positions from a target on. Where all replies are needed, the line takes the running
    /// one that has had the most work.
    pub(crate) fn favoured_line(&mut self, target: NodeId) -> Vec<(Key, Need)> {
        self.update(target);
        let Body::Split(split) = &self.nodes[target].body else { return Vec::new() };
        let (mut next, mut line) = (Some((target, split.plan.goal == Some(1))), Vec::new());
        while let Some((node, goal)) = next {
            let need;
            (need, next) = self.favoured_step(node, goal).unwrap_or((Need::One, None));
            line.push((self.nodes[node].key.clone(), need));
        }
        line
    }

    fn favoured_step(&self, node: NodeId, goal: bool) -> Option<(Need, Option<(NodeId, bool)>)> {
        let Body::Split(split) = &self.nodes[node].body else { return None };
        let index = split.plan.group[usize::from(goal)]?;
        let group = &split.groups[index];
        let (truth, edges) = (group.truth_for(goal)?, group.edges.iter());
        let running = edges.clone().filter(|edge| self.is_busy(edge.child));
        let running = running.max_by_key(|edge| self.work(edge.child));
        let (need, edge) = if group.force != Force::Exact {
            (Need::Parts(edges.len()), None)
        } else if group.needs_all(truth) {
            (Need::Replies(group.edges.len()), running)
        } else {
            let planned = edges.clone().find(|it| Some(it.child) == split.plan.groups[index].child);
            // On a hard board, a rival's audition can keep a small cluster busy for hours.
            (Need::One, planned.filter(|it| self.is_busy(it.child)).or(running).or(planned))
        };
        Some((need, edge.map(|edge| edge.subgoal(truth))))
    }

    /// Whether a job is running on this position or below it.
    pub(crate) fn is_running(&mut self, key: &Key) -> bool {
        self.find(key, false).is_some_and(|node| {
            self.update(node);
            self.is_busy(node)
        })
    }
}
