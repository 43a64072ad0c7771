//! The search itself.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::{panic, thread};

use crosscram_search::Control;

use super::frontier::{Costs, Frontier};
use super::table::{Entry, SharedFrontier, Table, lock};
use super::{Finding, Game, Proof, Simplified, State};
use crate::bits::{Bits, Vertex};
use crate::position::Position;
use crate::side::{PerSide, Side};

/// The bytes of stack that any thread can spare.
const CALLERS_STACK: usize = 1 << 20;

/// A thread checks whether its work is still wanted after about this many nanoseconds.
const POLL_COST: u64 = 200_000;

/// A proof that took this many positions is stored for the position's mirror images too.
const MIRRORED_WORK: u64 = 32;

/// The cluster's store, with positions named by the moves that lead to them from the root.
pub(crate) trait Ledger: Sync {
    /// The least work, in nanoseconds, that is worth a round trip.
    fn worthwhile_cost(&self) -> u64;

    /// The winner after each move at the end of the path, where it is known.
    fn look_up(&self, path: &[Vertex], moves: &[Vertex]) -> Vec<Option<Side>>;

    fn publish(&self, path: &[Vertex], winner: Side, nodes: u64);
}

/// What a search has found out about its root.
pub(crate) enum Progress {
    Settled {
        winner: Side,
        /// With the meaning of [`Proof::best`].
        best: Option<Vertex>,
        /// Free vertices that the loser may have, all at once, in rising order.
        spare: Vec<Vertex>,
    },
    Open {
        /// Moves that are proved to lose.
        refuted: Vec<Vertex>,
        /// The moves worth trying, each with the cost of proving that either player wins after it.
        moves: Vec<(Vertex, PerSide<f32>)>,
    },
}

impl Progress {
    /// A result without a zone.
    pub fn settled(winner: Side, best: Option<Vertex>) -> Self {
        Self::Settled { winner, best, spare: Vec::new() }
    }
}

pub(crate) struct Search<'a, G, const N: usize> {
    pub game: &'a G,
    pub table: &'a Table<N>,
    pub root: &'a Position,
    pub threads: usize,
    pub control: &'a Control,
    /// The count in `control` at which to give up.
    pub node_limit: u64,
    pub ledger: &'a dyn Ledger,
}

impl<G: Game<N>, const N: usize> Search<'_, G, N> {
    /// Searches a root whose game is not over.
    pub fn run(&self) -> Progress {
        let is_over = AtomicBool::new(false);
        let work = || {
            let progress = Walker::new(self, &is_over).walk();
            is_over.store(true, Relaxed);
            progress
        };
        // A game may be thousands of moves deep. Only the pages in use take memory.
        let frames = self.root.free_count() * (4096 + 24 * size_of::<Proof<N>>());
        if self.threads == 1 && frames < CALLERS_STACK {
            return work();
        }
        let stack = frames + 2 * CALLERS_STACK;
        thread::scope(|scope| {
            let spawn = |_| thread::Builder::new().stack_size(stack).spawn_scoped(scope, work);
            let walkers: Vec<_> = (0..self.threads).map(spawn).filter_map(Result::ok).collect();
            let ends = walkers.into_iter().map(|walker| walker.join());
            let ends = ends.map(|end| end.unwrap_or_else(|cause| panic::resume_unwind(cause)));
            ends.min_by_key(|end| matches!(end, Progress::Open { .. })).unwrap_or_else(work)
        })
    }
}

enum Report<const N: usize> {
    Settled(Proof<N>),
    Open(Costs, SharedFrontier<N>),
}

/// One thread of a search.
struct Walker<'a, G: Game<N>, const N: usize> {
    search: &'a Search<'a, G, N>,
    is_over: &'a AtomicBool,
    scratch: G::Scratch,
    /// The positions above the current one, each with the move made there.
    path: Vec<(SharedFrontier<N>, Vertex)>,
    /// Positions deeper than this are to be left at once. `None` leaves the root too.
    wanted_depth: Option<usize>,
    nodes: u64,
    reported_nodes: u64,
}

impl<'a, G: Game<N>, const N: usize> Walker<'a, G, N> {
    fn new(search: &'a Search<'a, G, N>, is_over: &'a AtomicBool) -> Self {
        let (scratch, wanted_depth) = (search.game.scratch(), Some(usize::MAX));
        Self {
            search,
            is_over,
            scratch,
            path: Vec::new(),
            wanted_depth,
            nodes: 0,
            reported_nodes: 0,
        }
    }

    fn walk(mut self) -> Progress {
        let root = self.search.root;
        let report = self.visit(State::of(root), None, PerSide([f32::INFINITY; 2]));
        self.search.control.add_nodes(self.nodes - self.reported_nodes);
        let board = Bits::below(root.board().vertices().into());
        match report {
            Report::Settled(Proof { winner, best, zone }) => {
                let spare = board - State::of(root).taken() - zone.last_level();
                Progress::Settled { winner, best, spare: spare.into_iter().collect() }
            }
            Report::Open(_, frontier) => {
                let frontier = lock(&frontier);
                let free = self.search.game.simplify(State::of(root), None, &mut self.scratch);
                let free = board - free.state.taken();
                let refuted = (free - frontier.unrefuted()).into_iter().collect();
                Progress::Open { refuted, moves: frontier.moves().collect() }
            }
        }
    }

    /// Works on a position until it is settled or either cost reaches its limit.
    fn visit(&mut self, state: State<N>, parent: Option<&G::Context>, limits: Costs) -> Report<N> {
        self.count_node();
        let Search { game, table, .. } = *self.search;
        let Simplified { state, relied_on, context } =
            game.simplify(state, parent, &mut self.scratch);
        let (entry, is_new) = match table.get(&state) {
            Some(entry) => (entry, false),
            None => (self.examine(state, &context), true),
        };
        let mut report = match entry {
            Entry::Settled(proof, _) => Report::Settled(proof),
            Entry::Open(frontier) => self.descend(&state, &context, frontier, limits, is_new),
        };
        if let Report::Settled(proof) = &mut report {
            proof.zone.add(relied_on[proof.winner]);
        }
        report
    }

    fn examine(&mut self, state: State<N>, context: &G::Context) -> Entry<N> {
        let Search { game, table, root, .. } = *self.search;
        let entry = match game.examine(&state, context, &mut self.scratch) {
            Finding::Decided(proof) => Entry::Settled(proof, 1),
            Finding::Open(branching) => {
                let mover = root.arena.turns.mover(state.clock.phase);
                let frontier = Frontier::new(&state, mover, branching, game.symmetries());
                Entry::Open(Arc::new(Mutex::new(frontier)))
            }
        };
        table.put(state, entry.clone());
        entry
    }

    fn descend(
        &mut self,
        state: &State<N>,
        context: &G::Context,
        shared: SharedFrontier<N>,
        limits: Costs,
        is_new: bool,
    ) -> Report<N> {
        let Search { game, root, .. } = *self.search;
        let (focus, turns) = (game.focus(state.clock), &root.arena.turns);
        // Every visit ends in a new position or a proof, so that rounding cannot stall the search.
        let mut has_advanced = is_new;
        loop {
            self.consult_store(&shared);
            let mut frontier = lock(&shared);
            if let Some(proof) = frontier.proof {
                let work = frontier.work;
                drop(frontier);
                self.record(state, proof, work);
                return Report::Settled(proof);
            }
            let costs = frontier.costs(focus);
            let is_too_dear = Side::BOTH.iter().any(|&side| costs[side] >= limits[side]);
            if self.should_leave() || (has_advanced && is_too_dear) {
                drop(frontier);
                return Report::Open(costs, shared);
            }
            let (vertex, child_limits) = frontier.enter(limits, focus);
            drop(frontier);

            let mut child = State { clock: turns.advance(state.clock, root.counted()), ..*state };
            child.stones[turns.mover(state.clock.phase)].insert(vertex);
            let nodes_before = self.nodes;
            self.path.push((Arc::clone(&shared), vertex));
            let report = self.visit(child, Some(context), child_limits);
            self.path.pop();
            has_advanced = true;

            let mut frontier = lock(&shared);
            frontier.work += self.nodes - nodes_before;
            match report {
                Report::Open(costs, _) => frontier.leave(vertex, Some(costs)),
                Report::Settled(proof) => {
                    frontier.leave(vertex, None);
                    frontier.settle(vertex, &proof, game.symmetries());
                }
            }
            if self.wanted_depth == Some(self.path.len()) {
                self.wanted_depth = Some(usize::MAX);
            }
        }
    }

    fn should_leave(&self) -> bool {
        self.wanted_depth.is_none_or(|depth| self.path.len() > depth)
    }

    fn count_node(&mut self) {
        self.nodes += 1;
        let Search { game, root, control, node_limit, threads, .. } = *self.search;
        let unreported = self.nodes - self.reported_nodes;
        if unreported * game.focus(root.clock).node_cost < POLL_COST && unreported < node_limit {
            return;
        }
        self.reported_nodes = self.nodes;
        let is_spent = control.add_nodes(unreported) >= node_limit;
        if is_spent || control.is_stopped() || self.is_over.load(Relaxed) {
            self.wanted_depth = None;
        } else if threads > 1 {
            let stale = self.path.iter().position(|(above, vertex)| !lock(above).needs(*vertex));
            self.wanted_depth = self.wanted_depth.min(Some(stale.unwrap_or(usize::MAX)));
        }
    }

    fn moves_so_far(&self) -> Vec<Vertex> {
        self.path.iter().map(|&(_, vertex)| vertex).collect()
    }

    fn is_worthwhile(&self, work: u64) -> bool {
        let Search { game, root, ledger, .. } = *self.search;
        work.saturating_mul(game.focus(root.clock).node_cost) >= ledger.worthwhile_cost()
    }

    /// Asks about a position's moves, once, when it has turned out to be hard.
    fn consult_store(&self, shared: &SharedFrontier<N>) {
        let mut frontier = lock(shared);
        if frontier.was_looked_up || frontier.proof.is_some() || !self.is_worthwhile(frontier.work)
        {
            return;
        }
        frontier.was_looked_up = true;
        let moves: Vec<Vertex> = frontier.moves().map(|(vertex, _)| vertex).collect();
        drop(frontier);
        let winners = self.search.ledger.look_up(&self.moves_so_far(), &moves);
        for (vertex, winner) in moves.into_iter().zip(winners) {
            if let Some(winner) = winner {
                // The store keeps no zones.
                let proof = Proof::of(winner, Bits::FULL);
                lock(shared).settle(vertex, &proof, self.search.game.symmetries());
            }
        }
    }

    fn record(&self, state: &State<N>, proof: Proof<N>, work: u64) {
        let Search { game, table, ledger, .. } = *self.search;
        table.put(*state, Entry::Settled(proof, work));
        if work >= MIRRORED_WORK {
            for images in game.symmetries() {
                let best = proof.best.map(|best| images[usize::from(best)]);
                let image = Proof { best, zone: proof.zone.mapped(images), ..proof };
                table.put(state.mapped(images), Entry::Settled(image, work));
            }
        }
        if !self.path.is_empty() && self.is_worthwhile(work) {
            ledger.publish(&self.moves_so_far(), proof.winner, work);
        }
    }
}
