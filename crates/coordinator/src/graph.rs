//! The unsettled top of the AND/OR graph, and the verdicts that follow from it.
//!
//! A position is here for as long as it is unsettled and some question leads to it. All that the
//! graph knows is in the store too, from which it is rebuilt.

mod audition;
mod doubt;
mod line;
mod overlap;
mod path;
mod plan;

use std::collections::{HashMap, HashSet};
use std::mem;
use std::sync::Arc;

use crosscram_search::{Combine, Estimate, Expansion, Force, Key, Move, Reason, Rules, Verdict};
use crosscram_store::{Author, Contradiction, Recorded, Store, StoreError};
use slotmap::SlotMap;
use smallvec::SmallVec;

pub(crate) use audition::Audition;
pub(crate) use line::Need;
pub(crate) use path::Path;
pub(crate) use plan::Detour;
use plan::Plan;

slotmap::new_key_type! { pub(crate) struct NodeId; }

#[derive(Default)]
pub(crate) struct Graph {
    nodes: SlotMap<NodeId, Node>,
    /// A root that must name its move is a node apart from the same position elsewhere.
    index: HashMap<(Key, bool), NodeId>,
    events: Vec<Event>,
    /// The games whose estimates can be taken at their word.
    calibrated_games: Vec<u8>,
}

/// What the rest of the coordinator has to act on.
pub(crate) enum Event {
    /// The store has a new verdict on this position.
    Learned(Key),
    /// This verdict follows from those on the position's children, so no worker knows it.
    Concluded(Key, Verdict),
    /// One of this question's targets is settled.
    Reached(u64),
    /// This session's job is not needed any more.
    Orphaned(u64),
    /// The graph must be built anew before it answers anything.
    Contradiction(Box<Contradiction>),
}

pub(crate) struct Node {
    pub(crate) key: Key,
    pub(crate) needs_move: bool,
    /// One entry for each edge that leads here.
    parents: SmallVec<[NodeId; 2]>,
    /// The questions whose target this is.
    questions: Vec<u64>,
    body: Body,
}

enum Body {
    Leaf(Leaf),
    Split(Box<Split>),
}

pub(crate) struct Leaf {
    estimate: Estimate,
    /// The session that is searching it.
    holder: Option<u64>,
    /// The budget of that job, if it is an audition.
    promised: u64,
    /// Leases lost on it, and on the positions that were split for that reason to reach it.
    pub(crate) losses: u8,
}

struct Split {
    groups: Vec<Group>,
    /// Nodes spent on it and on its settled children.
    spent: u64,
    /// Its verdict is on the way, so its edges no longer count.
    decided: bool,
    /// It was split without a search, or is a question that had only a glance. So the estimates of its
    /// leaves are only guesses.
    is_unsearched: bool,
    plan: Plan,
}

/// Holds only the unsettled edges. A sufficient group that has failed has none.
struct Group {
    combine: Combine,
    force: Force,
    edges: Vec<Edge>,
}

struct Edge {
    child: NodeId,
    negated: bool,
    via: Option<Move>,
}

/// A verdict that follows from a node's children and is yet to be recorded.
struct Conclusion {
    node: NodeId,
    key: Key,
    verdict: Verdict,
}

impl Edge {
    /// Its child, and the answer there that gives the edge this truth.
    fn subgoal(&self, truth: bool) -> (NodeId, bool) {
        (self.child, truth != self.negated)
    }
}

impl Group {
    /// Takes in the truth of an edge that is no longer among `edges`, and returns the group's
    /// truth if that is now known.
    fn truth_after(&self, edge: bool) -> Option<bool> {
        let decisive = edge == (self.combine == Combine::Any);
        (decisive || self.edges.is_empty()).then_some(edge)
    }

    /// What the group's truth proves. `via` is the move of the edge that made it known.
    fn verdict(&self, truth: bool, via: Option<Move>, cost: u64) -> Option<Verdict> {
        let holds = match self.force {
            Force::Exact => truth,
            Force::SufficientFor(answer) => truth.then_some(answer)?,
        };
        let winning_move = via.filter(|_| holds && self.combine == Combine::Any);
        Some(Verdict { holds, winning_move, reason: Reason::Expansion, cost })
    }
}

/// A question that is handed in after fewer nodes, to feed idle workers, has not compared its moves.
const GLANCE: u64 = 1_000_000;

/// Whether a verdict is all that a node asks for.
fn suffices(verdict: &Verdict, needs_move: bool) -> bool {
    !needs_move || !verdict.holds || verdict.winning_move.is_some()
}

impl Graph {
    pub(crate) fn new(games: &[Arc<dyn Rules>]) -> Self {
        let calibrated = games.iter().filter(|rules| rules.has_calibrated_estimates());
        Self { calibrated_games: calibrated.map(|rules| rules.id()).collect(), ..Self::default() }
    }

    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    pub(crate) fn node(&self, id: NodeId) -> Option<&Node> {
        self.nodes.get(id)
    }

    pub(crate) fn find(&self, key: &Key, needs_move: bool) -> Option<NodeId> {
        self.index.get(&(key.clone(), needs_move)).copied()
    }

    pub(crate) fn leaf_mut(&mut self, id: NodeId) -> Option<&mut Leaf> {
        match &mut self.nodes.get_mut(id)?.body {
            Body::Leaf(leaf) => Some(leaf),
            Body::Split(_) => None,
        }
    }

    pub(crate) fn is_leaf(&self, id: NodeId) -> bool {
        self.nodes.get(id).is_some_and(|node| matches!(node.body, Body::Leaf(_)))
    }

    pub(crate) fn take_events(&mut self) -> Vec<Event> {
        mem::take(&mut self.events)
    }

    /// Makes a position one that a question wants settled. `None` means that it is already.
    pub(crate) fn add_target(
        &mut self,
        store: &mut Store,
        key: &Key,
        needs_move: bool,
        question: u64,
    ) -> Result<Option<NodeId>, StoreError> {
        if store.verdict(key)?.is_some_and(|(verdict, _)| suffices(&verdict, needs_move)) {
            return Ok(None);
        }
        let mut unloaded = Vec::new();
        let unknown = Estimate { to_prove: 1.0, to_refute: 1.0 };
        let id = self.find_or_add(key, needs_move, unknown, 0, &mut unloaded);
        self.nodes[id].questions.push(question);
        self.load(store, unloaded, Vec::new())?;
        Ok(self.nodes.contains_key(id).then_some(id))
    }

    /// The inverse of [`add_target`](Self::add_target).
    pub(crate) fn drop_target(&mut self, id: NodeId, question: u64) {
        if let Some(node) = self.nodes.get_mut(id) {
            node.questions.retain(|&other| other != question);
            self.collect(vec![id]);
        }
    }

    /// Lends a free leaf to a session, and says whether it was one.
    pub(crate) fn hold(&mut self, id: NodeId, session: u64) -> bool {
        self.change_holder(id, None, Some(session))
    }

    /// Frees a leaf, if this session holds it.
    pub(crate) fn release(&mut self, id: NodeId, session: u64) -> bool {
        self.change_holder(id, Some(session), None)
    }

    fn change_holder(&mut self, id: NodeId, from: Option<u64>, to: Option<u64>) -> bool {
        let Some(leaf) = self.leaf_mut(id).filter(|leaf| leaf.holder == from) else { return false };
        (leaf.holder, leaf.promised) = (to, 0);
        self.outdate(id);
        true
    }

    /// Counts the budget of a held leaf's audition as spent, so that others may run beside it.
    pub(crate) fn promise(&mut self, id: NodeId, nodes: u64) {
        if let Some(leaf) = self.leaf_mut(id) {
            leaf.promised = nodes;
            self.outdate(id);
        }
    }

    /// Takes a running job's word for what its goal will cost from here on.
    pub(crate) fn revise(&mut self, id: NodeId, goal: bool, nodes: f32) {
        let Some(Leaf { estimate, .. }) = self.leaf_mut(id) else { return };
        let cost = if goal { &mut estimate.to_prove } else { &mut estimate.to_refute };
        if mem::replace(cost, nodes.max(1.0)) != nodes {
            self.outdate(id);
        }
    }

    /// Whether the expansion would make the position depend on itself.
    pub(crate) fn is_circular(&self, id: NodeId, expansion: &Expansion) -> bool {
        let edges = || expansion.groups.iter().flat_map(|group| &group.edges);
        if edges().any(|edge| edge.child == self.nodes[id].key) {
            return true;
        }
        let children = edges().filter_map(|edge| self.find(&edge.child, false));
        let split: HashSet<_> = children.filter(|&child| !self.is_leaf(child)).collect();
        let (mut unvisited, mut seen) = (vec![id], HashSet::new());
        while let Some(next) = unvisited.pop().filter(|_| !split.is_empty()) {
            if split.contains(&next) {
                return true;
            }
            unvisited.extend(self.nodes[next].parents.iter().filter(|&&above| seen.insert(above)));
        }
        false
    }

    /// Splits a leaf by an expansion that is not circular. New children start with `losses`.
    pub(crate) fn split(
        &mut self,
        store: &mut Store,
        id: NodeId,
        expansion: &Expansion,
        (spent, losses): (u64, u8),
        author: Author<'_>,
    ) -> Result<(), StoreError> {
        store.record_expansion(&self.nodes[id].key, expansion, spent, author)?;
        let mut unloaded = Vec::new();
        let conclusion = self.attach(store, id, expansion, (spent, losses), &mut unloaded)?;
        self.load(store, unloaded, conclusion.into_iter().collect())
    }

    /// Stores a verdict with all that follows from it, and says whether it was news.
    pub(crate) fn record(
        &mut self,
        store: &mut Store,
        key: &Key,
        verdict: Verdict,
        author: Author<'_>,
    ) -> Result<bool, StoreError> {
        let mut conclusions = Vec::new();
        let is_news = self.record_one(store, key, verdict, author, &mut conclusions)?;
        self.conclude(store, conclusions)?;
        Ok(is_news)
    }

    fn find_or_add(
        &mut self,
        key: &Key,
        needs_move: bool,
        estimate: Estimate,
        losses: u8,
        unloaded: &mut Vec<NodeId>,
    ) -> NodeId {
        *self.index.entry((key.clone(), needs_move)).or_insert_with(|| {
            let id = self.nodes.insert(Node {
                key: key.clone(),
                needs_move,
                parents: SmallVec::new(),
                questions: Vec::new(),
                body: Body::Leaf(Leaf { estimate, holder: None, promised: 0, losses }),
            });
            unloaded.push(id);
            id
        })
    }

    /// Splits new nodes as far as the store knows how, then draws the conclusions.
    fn load(
        &mut self,
        store: &mut Store,
        mut unloaded: Vec<NodeId>,
        mut conclusions: Vec<Conclusion>,
    ) -> Result<(), StoreError> {
        while let Some(id) = unloaded.pop() {
            if let Some((expansion, spent)) = store.expansion(&self.nodes[id].key)?
                && !self.is_circular(id, &expansion)
            {
                conclusions.extend(self.attach(
                    store,
                    id,
                    &expansion,
                    (spent, 0),
                    &mut unloaded,
                )?);
            }
        }
        self.conclude(store, conclusions)
    }

    /// Gives a leaf its unsettled children, unless the settled ones decide it.
    fn attach(
        &mut self,
        store: &Store,
        id: NodeId,
        expansion: &Expansion,
        (mut spent, losses): (u64, u8),
        unloaded: &mut Vec<NodeId>,
    ) -> Result<Option<Conclusion>, StoreError> {
        let needs_move = self.nodes[id].needs_move;
        let scale = self.scale(id, expansion, spent);
        let is_unsearched = spent == 0 || (self.nodes[id].parents.is_empty() && spent < GLANCE);
        let (mut undecided, mut verdict) = (Vec::new(), None);
        for group in &expansion.groups {
            // Such a group would prove the win and leave the move unknown.
            if needs_move && group.force == Force::SufficientFor(true) {
                continue;
            }
            let decisive = group.combine == Combine::Any;
            let (mut open, mut truth, mut via) = (Vec::new(), !decisive, None);
            for edge in &group.edges {
                let is_open = self.find(&edge.child, false).is_some();
                match if is_open { None } else { store.verdict(&edge.child)? } {
                    None => open.push(edge),
                    Some((child, _)) => {
                        spent = spent.saturating_add(child.cost);
                        if (child.holds != edge.negated) == decisive {
                            (truth, via) = (decisive, edge.via);
                            open.clear();
                            break;
                        }
                    }
                }
            }
            let group = Group { combine: group.combine, force: group.force, edges: Vec::new() };
            if open.is_empty() {
                verdict = verdict.or(group.verdict(truth, via, spent));
            } else {
                undecided.push((group, open));
            }
        }

        let mut groups = Vec::new();
        for (mut group, open) in undecided.into_iter().filter(|_| verdict.is_none()) {
            group.edges.reserve_exact(open.len());
            for edge in open {
                let child = self.find_or_add(&edge.child, false, edge.estimate, losses, unloaded);
                self.nodes[child].parents.push(id);
                group.edges.push(Edge { child, negated: edge.negated, via: edge.via });
            }
            groups.push(group);
        }
        self.outdate(id);
        let split = Split {
            plan: Plan::new(groups.len(), scale),
            groups,
            spent,
            decided: verdict.is_some(),
            is_unsearched,
        };
        let leaf = mem::replace(&mut self.nodes[id].body, Body::Split(Box::new(split)));
        self.dispose(id, leaf, &mut Vec::new());
        Ok(verdict.map(|verdict| Conclusion { node: id, key: self.nodes[id].key.clone(), verdict }))
    }

    fn conclude(
        &mut self,
        store: &mut Store,
        mut conclusions: Vec<Conclusion>,
    ) -> Result<(), StoreError> {
        while let Some(Conclusion { node, key, verdict }) = conclusions.pop() {
            self.record_one(store, &key, verdict, Author::Coordinator, &mut conclusions)?;
            if matches!(self.events.last(), Some(Event::Contradiction(_))) {
                break;
            }
            self.events.push(Event::Concluded(key, verdict));
            // A root is done now even if its proof names no move.
            self.settle(node, verdict, &mut conclusions);
        }
        Ok(())
    }

    fn record_one(
        &mut self,
        store: &mut Store,
        key: &Key,
        verdict: Verdict,
        author: Author<'_>,
        conclusions: &mut Vec<Conclusion>,
    ) -> Result<bool, StoreError> {
        match store.record_verdict(key, verdict, author)? {
            Recorded::New => self.events.push(Event::Learned(key.clone())),
            Recorded::Known => return Ok(false),
            Recorded::Contradiction(found) => {
                self.events.push(Event::Contradiction(found));
                return Ok(true);
            }
        }
        for needs_move in [false, true] {
            if let Some(id) = self.find(key, needs_move).filter(|_| suffices(&verdict, needs_move))
            {
                if !self.is_leaf(id) && self.find(key, !needs_move).is_none() {
                    store.drop_expansion(key);
                }
                self.settle(id, verdict, conclusions);
            }
        }
        Ok(true)
    }

    /// Removes a settled node, and tells its parents.
    fn settle(&mut self, id: NodeId, verdict: Verdict, conclusions: &mut Vec<Conclusion>) {
        if !self.nodes.contains_key(id) {
            return;
        }
        self.outdate(id);
        let mut loose = Vec::new();
        let (mut parents, questions) = self.remove(id, &mut loose);
        self.events.extend(questions.into_iter().map(Event::Reached));
        parents.dedup();
        for parent in parents {
            let Node { key, body: Body::Split(split), .. } = &mut self.nodes[parent] else {
                unreachable!("a parent is split")
            };
            split.spent = split.spent.saturating_add(verdict.cost);
            let mut failed_edges = Vec::new();
            for group in &mut split.groups {
                while let Some(at) = group.edges.iter().position(|edge| edge.child == id) {
                    let edge = group.edges.remove(at);
                    let truth = group.truth_after(verdict.holds != edge.negated);
                    let Some(truth) = truth.filter(|_| !split.decided) else { continue };
                    match group.verdict(truth, edge.via, split.spent) {
                        Some(verdict) => {
                            split.decided = true;
                            conclusions.push(Conclusion {
                                node: parent,
                                key: key.clone(),
                                verdict,
                            });
                        }
                        None => failed_edges.append(&mut group.edges),
                    }
                }
            }
            self.unlink(parent, failed_edges, &mut loose);
        }
        self.collect(loose);
    }

    /// Removes those of the nodes that nothing leads to, and then their children likewise.
    fn collect(&mut self, mut loose: Vec<NodeId>) {
        while let Some(id) = loose.pop() {
            let is_garbage = |node: &Node| node.parents.is_empty() && node.questions.is_empty();
            if self.nodes.get(id).is_some_and(is_garbage) {
                self.remove(id, &mut loose);
            }
        }
    }

    fn remove(&mut self, id: NodeId, loose: &mut Vec<NodeId>) -> (SmallVec<[NodeId; 2]>, Vec<u64>) {
        let node = self.nodes.remove(id).expect("the caller has seen the node");
        self.index.remove(&(node.key, node.needs_move));
        self.dispose(id, node.body, loose);
        (node.parents, node.questions)
    }

    fn dispose(&mut self, id: NodeId, body: Body, loose: &mut Vec<NodeId>) {
        match body {
            Body::Leaf(leaf) => self.events.extend(leaf.holder.map(Event::Orphaned)),
            Body::Split(split) => {
                for group in split.groups {
                    self.unlink(id, group.edges, loose);
                }
            }
        }
    }

    fn unlink(&mut self, parent: NodeId, edges: Vec<Edge>, loose: &mut Vec<NodeId>) {
        for edge in edges {
            let Some(child) = self.nodes.get_mut(edge.child) else { continue };
            if let Some(at) = child.parents.iter().position(|&other| other == parent) {
                child.parents.remove(at);
            }
            loose.push(edge.child);
        }
    }
}
