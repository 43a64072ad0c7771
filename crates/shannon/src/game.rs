//! The rules.

use crate::Components;

/// A player of the switching game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Player {
    /// Claims edges, to connect. Also called Maker.
    Short,
    /// Deletes edges. Also called Breaker.
    Cut,
}

/// A multigraph, and what Short must connect in it. Edges are known by their place in the list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Switching {
    nodes: usize,
    edges: Vec<(usize, usize)>,
    terminals: Option<(usize, usize)>,
}

impl Switching {
    /// The game between two terminals, or without them the spanning game. Loops and parallel edges
    /// are allowed. `None` if there is no node, or if an end or a terminal is not below `nodes`.
    pub fn new(
        nodes: usize,
        edges: Vec<(usize, usize)>,
        terminals: Option<(usize, usize)>,
    ) -> Option<Self> {
        let fits = edges.iter().chain(&terminals).all(|&(a, b)| a.max(b) < nodes);
        (fits && nodes > 0).then_some(Self { nodes, edges, terminals })
    }

    /// How many nodes there are.
    pub fn nodes(&self) -> usize {
        self.nodes
    }

    /// The ends of each edge.
    pub fn edges(&self) -> &[(usize, usize)] {
        &self.edges
    }

    /// The two nodes to join; `None` in the spanning game.
    pub fn terminals(&self) -> Option<(usize, usize)> {
        self.terminals
    }

    /// The components that the chosen edges make.
    pub fn components(&self, is_chosen: impl Fn(usize) -> bool) -> Components {
        let mut components = Components::new(self.nodes);
        for (_, &(a, b)) in self.edges.iter().enumerate().filter(|&(edge, _)| is_chosen(edge)) {
            components.join(a, b);
        }
        components
    }

    /// Whether the chosen edges connect what Short must connect.
    pub fn is_connected_by(&self, is_chosen: impl Fn(usize) -> bool) -> bool {
        let mut components = self.components(is_chosen);
        match self.terminals {
            Some((source, target)) => components.are_joined(source, target),
            None => components.count() == 1,
        }
    }
}
