//! The games as a worker sees them.

use crosscram_search::{
    Control, Job, JobOutcome, Key, Move, Part, PartJob, Reason, Resources, RulesError,
    SharedVerdicts, Solver, Verdict,
};

use crate::advice::Plan;
use crate::bits::Vertex;
use crate::board::Board;
use crate::certificate::Given;
use crate::instance::Instance;
use crate::position::Position;
use crate::prover::{self, Effort, Prover};
use crate::rules::{Positional, expansion, guessed_costs};
use crate::search::{Ledger, Progress};
use crate::side::{PerSide, Side};
use crate::switching;

/// The store's thresholds count nodes of about this many nanoseconds.
const STORE_NODE_COST: u64 = 200;

/// Where the defender has sets, the first search that ignores them gets this many nodes.
const FIRST_SLICE: u64 = 2000;

/// Most positions take fewer nodes than this, which are not worth starting threads for.
const SOLO_NODES: u64 = if cfg!(test) { 2 } else { 100 };

/// The solver of one positional game.
pub struct Engine {
    pub(crate) rules: Positional,
    resources: Resources,
    /// The last prover for whole questions, and the last where the defender only blocks, each with
    /// the position that it was made for.
    provers: [Option<(Position, Box<dyn Prover>)>; 2],
    pub(crate) plan: Option<Plan>,
    pub(crate) given: Given,
}

impl Engine {
    /// An engine that knows the boards that these rules know.
    pub fn new(rules: &Positional, resources: Resources) -> Self {
        Self {
            rules: rules.clone(),
            resources,
            provers: [None, None],
            plan: None,
            given: Given::default(),
        }
    }

    fn search(&mut self, position: &Position, task: &Task<'_>, node_limit: u64) -> Progress {
        let slot = &mut self.provers[usize::from(position.only_blocks)];
        slot.take_if(|(last, _)| {
            last.attacker != position.attacker || last.arena != position.arena
        });
        let memory = self.resources.memory / if has_defender_sets(position) { 2 } else { 1 };
        let (_, prover) =
            slot.get_or_insert_with(|| (position.clone(), prover::for_position(position, memory)));
        let effort = Effort { threads: self.resources.threads, control: task.control, node_limit };
        let ledger = StoreLedger { task, root: position };
        if effort.threads > 1 {
            let node_limit = node_limit.min(task.control.nodes() + SOLO_NODES);
            let progress =
                prover.run(position, Effort { threads: 1, node_limit, ..effort }, &ledger);
            if matches!(progress, Progress::Settled { .. }) {
                return progress;
            }
        }
        prover.run(position, effort, &ledger)
    }

    pub(crate) fn settle(&mut self, position: &Position, task: &Task<'_>) -> Progress {
        if let Some(winner) = position.winner() {
            return Progress::settled(winner, None);
        }
        if let Some((winner, best)) = switching::settle(position) {
            return Progress::settled(winner, best);
        }
        if position.is_opening {
            // The searches assume that every free vertex is a move.
            return self.try_each_move(position, task);
        }
        if has_defender_sets(position) && !position.only_blocks {
            return self.settle_race(position, task);
        }
        self.search(position, task, task.node_budget)
    }

    /// Settles the position, with a winning move wherever there is a choice.
    pub(crate) fn settle_with_move(&mut self, position: &Position, task: &Task<'_>) -> Progress {
        let is_hurried = position.mover() == position.attacker && position.clock.left.is_some();
        match self.settle(position, task) {
            // That every move wins is known only of the moves that are not wasted.
            Progress::Settled { winner, best: None, .. }
                if is_hurried && winner == position.mover() && position.winner().is_none() =>
            {
                self.try_each_move(position, task)
            }
            progress => progress,
        }
    }

    fn try_each_move(&mut self, position: &Position, task: &Task<'_>) -> Progress {
        let (mover, mut refuted) = (position.mover(), Vec::new());
        for (vertex, _) in guessed_costs(position) {
            match self.settle(&position.after(vertex), task) {
                Progress::Settled { winner, .. } if winner != mover => refuted.push(vertex),
                Progress::Settled { winner, .. } => {
                    return Progress::settled(winner, Some(vertex));
                }
                Progress::Open { .. } => {
                    let moves =
                        guessed_costs(position).filter(|(vertex, _)| !refuted.contains(vertex));
                    return Progress::Open { moves: moves.collect(), refuted };
                }
            }
        }
        Progress::settled(!mover, None)
    }

    /// A defender who wins by blocking alone is far easier to prove so, since more vertices are dead
    /// or dominated. The two searches take turns until that one fails.
    fn settle_race(&mut self, position: &Position, task: &Task<'_>) -> Progress {
        let blocking = Position { only_blocks: true, ..position.clone() };
        let limit = |nodes: u64| task.node_budget.min(task.control.nodes().saturating_add(nodes));
        let mut slice = FIRST_SLICE;
        loop {
            match self.search(&blocking, task, limit(slice)) {
                Progress::Settled { winner, .. } if winner == position.attacker => {
                    return self.search(position, task, task.node_budget);
                }
                Progress::Open { .. } => {}
                settled => return settled,
            }
            let progress = self.search(position, task, limit(slice / 4));
            let is_spent = task.control.is_stopped() || task.control.nodes() >= task.node_budget;
            if is_spent || matches!(progress, Progress::Settled { .. }) {
                return progress;
            }
            slice = slice.saturating_mul(2);
        }
    }
}

pub(crate) fn has_defender_sets(position: &Position) -> bool {
    match position.board() {
        Board::Connect { .. } => true,
        Board::Making { sets, .. } => !sets[!position.attacker].is_empty(),
        _ => false,
    }
}

fn verdict(position: &Position, winner: Side, cost: u64) -> Verdict {
    Verdict { holds: winner == position.mover(), winning_move: None, reason: Reason::Search, cost }
}

impl Solver for Engine {
    fn revision(&self) -> u32 {
        1
    }

    fn solve(
        &mut self,
        job: &Job,
        control: &Control,
        shared: &dyn SharedVerdicts,
    ) -> Result<JobOutcome, RulesError> {
        let (instance, position) = self.rules.instances.open(&job.key)?;
        let task = Task { instance: &instance, control, shared, node_budget: job.node_budget };
        control.add_nodes(1);
        Ok(match self.settle_with_move(&position, &task) {
            Progress::Settled { winner, best, .. } => {
                let mut verdict = verdict(&position, winner, control.nodes());
                if verdict.holds {
                    let best = best.or_else(|| position.moves().first().copied());
                    verdict.winning_move = best.map(|vertex| Move(vertex.into()));
                }
                JobOutcome::Proved(verdict)
            }
            Progress::Open { refuted, moves } => {
                let settle = |&vertex: &Vertex| {
                    let child = position.after(vertex);
                    let verdict = verdict(&child, !position.mover(), 1);
                    (instance.key(child), verdict)
                };
                let mut settled: Vec<_> = refuted.iter().map(settle).collect();
                settled.sort_by(|a, b| a.0.cmp(&b.0));
                settled.dedup();
                let refuted = refuted.into_iter().map(|vertex| (vertex, PerSide([1.0; 2])));
                let expansion = expansion(&instance, &position, moves.into_iter().chain(refuted));
                JobOutcome::Unfinished { expansion, settled }
            }
        })
    }

    fn certify(
        &mut self,
        job: &PartJob,
        control: &Control,
        _: &dyn SharedVerdicts,
    ) -> Result<Part, RulesError> {
        self.write_part(job, control)
    }

    fn forget(&mut self) {
        self.provers = [None, None];
    }
}

/// What stays the same throughout a job.
pub(crate) struct Task<'a> {
    pub instance: &'a Instance,
    pub control: &'a Control,
    pub shared: &'a dyn SharedVerdicts,
    pub node_budget: u64,
}

struct StoreLedger<'a> {
    task: &'a Task<'a>,
    root: &'a Position,
}

impl StoreLedger<'_> {
    fn at(&self, path: &[Vertex]) -> Position {
        path.iter().fold(self.root.clone(), |position, &vertex| position.after(vertex))
    }
}

impl Ledger for StoreLedger<'_> {
    fn worthwhile_cost(&self) -> u64 {
        self.task.shared.worthwhile_cost().saturating_mul(STORE_NODE_COST)
    }

    fn look_up(&self, path: &[Vertex], moves: &[Vertex]) -> Vec<Option<Side>> {
        let parent = self.at(path);
        let mover = parent.arena.turns.mover(parent.arena.turns.next(parent.clock.phase));
        let keys: Vec<Key> =
            moves.iter().map(|&vertex| self.task.instance.key(parent.after(vertex))).collect();
        let winner = |holds| if holds { mover } else { !mover };
        self.task.shared.look_up(&keys).into_iter().map(|holds| holds.map(winner)).collect()
    }

    fn publish(&self, path: &[Vertex], winner: Side, nodes: u64) {
        let position = self.at(path);
        let verdict = verdict(&position, winner, nodes);
        self.task.shared.publish(self.task.instance.key(position), verdict);
    }
}
