//! How the answer to one question follows from the answers to smaller ones.

use crate::{Key, Move};

/// The ways to settle a question from its children. At least one group is [`Force::Exact`].
#[derive(Clone, Debug, PartialEq)]
pub struct Expansion {
    /// Alternatives: any one of them may settle the question.
    pub groups: Vec<Group>,
}

impl Expansion {
    /// The nodes that the estimates give for showing this answer by the exact group. Where all of
    /// its children are needed, n equal ones count as n to the power `overlap` times one.
    pub fn nodes_to_show(&self, holds: bool, overlap: f64) -> f64 {
        let Some(group) = self.groups.iter().find(|group| group.force == Force::Exact) else {
            return f64::MAX;
        };
        let costs = group.edges.iter().map(|Edge { negated, estimate, .. }| {
            f64::from(if holds != *negated { estimate.to_prove } else { estimate.to_refute })
        });
        if holds == (group.combine == Combine::All) {
            costs.map(|cost| cost.powf(1.0 / overlap)).sum::<f64>().powf(overlap)
        } else {
            costs.fold(f64::MAX, f64::min)
        }
    }
}

/// An AND or an OR of edges.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    /// How the edges make the group's truth.
    pub combine: Combine,
    /// What the group's truth says about the question.
    pub force: Force,
    /// The children, most promising first, each once.
    pub edges: Vec<Edge>,
}

/// How the edges of a [`Group`] make its truth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Combine {
    /// True when some edge is; false without edges.
    Any,
    /// True when every edge is; true without edges.
    All,
}

/// What the truth of a [`Group`] says about its question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Force {
    /// The question holds exactly when the group is true.
    Exact,
    /// A true group gives the question this answer. A false one proves nothing.
    SufficientFor(bool),
}

/// A child question within a [`Group`].
#[derive(Clone, Debug, PartialEq)]
pub struct Edge {
    /// The child.
    pub child: Key,
    /// Whether the edge is true when the child does *not* hold, as when the turn passes.
    pub negated: bool,
    /// The move that leads to the child, if a move does.
    pub via: Option<Move>,
    /// The expected cost of settling the child itself, before any negation.
    pub estimate: Estimate,
}

/// Guesses that order work and never decide an answer. Both are finite and at least 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// Nodes to show that the question holds; the less likely that is, the larger.
    pub to_prove: f32,
    /// Nodes to show that it does not.
    pub to_refute: f32,
}
