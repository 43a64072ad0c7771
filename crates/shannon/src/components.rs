//! Union-find.

/// The connected components of a growing graph on the nodes `0..n`.
#[derive(Clone, Debug)]
pub struct Components {
    parents: Vec<usize>,
    count: usize,
}

impl Components {
    /// Every node by itself.
    pub fn new(nodes: usize) -> Self {
        Self { parents: (0..nodes).collect(), count: nodes }
    }

    /// How many components there are.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The least node of the node's component.
    pub fn leader(&mut self, mut node: usize) -> usize {
        while self.parents[node] != node {
            self.parents[node] = self.parents[self.parents[node]];
            node = self.parents[node];
        }
        node
    }

    /// Whether two nodes are in one component.
    pub fn are_joined(&mut self, a: usize, b: usize) -> bool {
        self.leader(a) == self.leader(b)
    }

    /// Adds an edge, and says whether it joined two components.
    pub fn join(&mut self, a: usize, b: usize) -> bool {
        let (a, b) = (self.leader(a), self.leader(b));
        self.parents[a.max(b)] = a.min(b);
        self.count -= usize::from(a != b);
        a != b
    }
}
