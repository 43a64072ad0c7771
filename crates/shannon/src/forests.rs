//! Packs as many edges as possible into two disjoint forests: matroid union, in the form that
//! Roskind and Tarjan gave it for graphs.

use std::collections::VecDeque;

use crate::Components;

pub(crate) struct Forests {
    ends: Vec<(usize, usize)>,
    /// The forest that holds each edge.
    homes: Vec<Option<usize>>,
    /// For each forest, the edges at each node.
    incident: [Vec<Vec<usize>>; 2],
    /// Sets of nodes that both forests span. Every edge that did not fit lies within one.
    pub clumps: Components,
}

/// One forest's tree around the node where a search starts.
struct Rooted {
    /// The edge towards the root; `None` at the root and outside the tree.
    upward: Vec<Option<usize>>,
    /// The nodes that labelled edges join to the root.
    is_reached: Vec<bool>,
}

impl Forests {
    /// Packs the edges; `None` stands for one that is not there.
    pub fn new(nodes: usize, edges: &[Option<(usize, usize)>]) -> Self {
        let mut forests = Self {
            ends: edges.iter().map(|ends| ends.unwrap_or_default()).collect(),
            homes: vec![None; edges.len()],
            incident: [(); 2].map(|()| vec![Vec::new(); nodes]),
            clumps: Components::new(nodes),
        };
        // Most edges fit as they come, without any exchange.
        let mut trees = [(); 2].map(|()| Components::new(nodes));
        for edge in 0..edges.len() {
            let (a, b) = forests.ends[edge];
            let home = trees.iter_mut().position(|trees| trees.join(a, b));
            forests.rehome(edge, home);
        }
        for edge in 0..edges.len() {
            if forests.homes[edge].is_none() {
                forests.insert(edge);
            }
        }
        forests
    }

    pub fn home(&self, edge: usize) -> Option<usize> {
        self.homes[edge]
    }

    /// Adds one more edge, and says whether it fitted.
    pub fn add(&mut self, ends: (usize, usize)) -> bool {
        self.ends.push(ends);
        self.homes.push(None);
        self.insert(self.ends.len() - 1)
    }

    fn rehome(&mut self, edge: usize, home: Option<usize>) {
        let old = std::mem::replace(&mut self.homes[edge], home);
        for node in <[usize; 2]>::from(self.ends[edge]) {
            if let Some(old) = old {
                self.incident[old][node].retain(|&other| other != edge);
            }
            if let Some(home) = home {
                self.incident[home][node].push(edge);
            }
        }
    }

    fn across(&self, edge: usize, node: usize) -> usize {
        self.ends[edge].0 + self.ends[edge].1 - node
    }

    fn rooted(&self, forest: usize, root: usize) -> Rooted {
        let nodes = self.incident[forest].len();
        let mut tree = Rooted { upward: vec![None; nodes], is_reached: vec![false; nodes] };
        tree.is_reached[root] = true;
        let mut waiting = vec![root];
        while let Some(node) = waiting.pop() {
            for &edge in &self.incident[forest][node] {
                if tree.upward[node] != Some(edge) {
                    tree.upward[self.across(edge, node)] = Some(edge);
                    waiting.push(self.across(edge, node));
                }
            }
        }
        tree
    }

    /// Looks breadth first for a chain of exchanges that makes room: each edge takes the place of
    /// one on the cycle that it would close. A shortest chain leaves both forests without cycles.
    fn insert(&mut self, new: usize) -> bool {
        let (root, other_end) = self.ends[new];
        if self.clumps.are_joined(root, other_end) {
            return false;
        }
        let mut trees = [0, 1].map(|forest| self.rooted(forest, root));
        let mut displaced_by = vec![None; self.ends.len()];
        let mut waiting = VecDeque::from([(new, 0), (new, 1)]);
        while let Some((edge, forest)) = waiting.pop_front() {
            // Edges wait in order of their distance from the root, so one end is always reached.
            let (tree, (a, b)) = (&mut trees[forest], self.ends[edge]);
            let mut node = if tree.is_reached[a] { b } else { a };
            let mut cycle = Vec::new();
            while !std::mem::replace(&mut tree.is_reached[node], true) {
                let Some(upward) = tree.upward[node] else {
                    self.exchange(edge, forest, &displaced_by);
                    return true;
                };
                displaced_by[upward] = Some(edge);
                cycle.push((upward, 1 - forest));
                node = self.across(upward, node);
            }
            waiting.extend(cycle.into_iter().rev());
        }
        for node in (0..trees[0].is_reached.len()).filter(|&node| trees[0].is_reached[node]) {
            self.clumps.join(root, node);
        }
        false
    }

    fn exchange(&mut self, last: usize, forest: usize, displaced_by: &[Option<usize>]) {
        let (mut edge, mut home) = (Some(last), Some(forest));
        while let Some(moving) = edge {
            let vacated = self.homes[moving];
            self.rehome(moving, home);
            (edge, home) = (displaced_by[moving], vacated);
        }
    }
}
