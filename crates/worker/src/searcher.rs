//! The thread that owns the engine.

use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, mpsc};
use std::{io, thread};

use crosscram_protocol::decode_key;
use crosscram_protocol::v1::{self, job::Kind};
use crosscram_search::{
    Control, Fact, Job, JobOutcome, Key, Part, PartJob, Resources, SharedVerdicts, Solver,
};
use tokio::sync::oneshot;

use crate::Game;

/// A deep search recurses once a move, and only the pages that it touches cost anything.
const STACK_BYTES: usize = 64 << 20;

/// What a job asks for.
pub(crate) enum Errand {
    Solve(Job),
    /// It has at least one fact.
    Certify(PartJob),
}

impl Errand {
    /// Reads a job, and gives its sharing cost.
    pub(crate) fn read(job: &v1::Job) -> Result<(Self, Option<u64>), String> {
        match &job.kind {
            Some(Kind::Solve(solve)) => {
                let key = decode_key(&solve.key).map_err(|error| error.to_string())?;
                let job = Job { key, node_budget: solve.node_budget, needs_move: solve.needs_move };
                Ok((Self::Solve(job), solve.sharing_cost))
            }
            Some(Kind::Certify(certify)) => {
                let request = certify.request.as_ref().filter(|it| !it.facts.is_empty());
                let request = request.ok_or("the job has no facts")?;
                let facts = request.facts.iter().map(Fact::try_from).collect::<Result<_, _>>();
                let facts = facts.map_err(|error| error.to_string())?;
                let max_bytes = certify.max_bytes.try_into().unwrap_or(usize::MAX);
                let job = PartJob { facts, series: request.series, max_bytes };
                Ok((Self::Certify(job), certify.sharing_cost))
            }
            None => Err("this release does not know the kind of job".into()),
        }
    }

    pub(crate) fn key(&self) -> &Key {
        match self {
            Self::Solve(job) => &job.key,
            Self::Certify(job) => &job.facts[0].key,
        }
    }
}

/// What an [`Errand`] came to.
pub(crate) enum Done {
    Solved(JobOutcome),
    Certified(Part),
}

/// A table is kept only within one era. Its verdicts may rest on the store's, and those may have
/// been withdrawn, or left behind for a backup or a new store.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Era {
    pub(crate) epoch: u64,
    pub(crate) joins: u32,
}

/// One job, with all that the search needs.
pub(crate) struct Task {
    pub(crate) errand: Errand,
    pub(crate) era: Era,
    pub(crate) clean_table: bool,
    pub(crate) control: Arc<Control>,
    pub(crate) shared: Arc<dyn SharedVerdicts + Send>,
}

pub(crate) type Outcome = Result<Done, String>;

/// The way to the search thread, which ends when this is dropped and its job has returned.
pub(crate) struct Searcher(mpsc::Sender<(Task, oneshot::Sender<Outcome>)>);

impl Searcher {
    pub(crate) fn spawn(games: Vec<Game>, resources: Resources) -> io::Result<Self> {
        let (sender, tasks) = mpsc::channel::<(Task, oneshot::Sender<Outcome>)>();
        thread::Builder::new().name("search".into()).stack_size(STACK_BYTES).spawn(move || {
            let mut engine = None;
            for (task, reply) in tasks {
                let search = AssertUnwindSafe(|| search(&mut engine, &games, resources, &task));
                let outcome = panic::catch_unwind(search).unwrap_or_else(|_| {
                    // Its tables may be half written.
                    engine = None;
                    Err("the engine panicked".into())
                });
                // The task holds the way to the coordinator, which should not outlive the job.
                drop(task);
                reply.send(outcome).ok();
            }
        })?;
        Ok(Self(sender))
    }

    pub(crate) async fn search(&self, task: Task) -> Outcome {
        let (reply, outcome) = oneshot::channel();
        self.0.send((task, reply)).ok();
        outcome.await.unwrap_or_else(|_| Err("the search thread has ended".into()))
    }
}

/// Only one game has an engine at a time, since each may fill the whole memory.
struct Engine {
    game: u8,
    era: Era,
    solver: Box<dyn Solver>,
}

fn search(slot: &mut Option<Engine>, games: &[Game], resources: Resources, task: &Task) -> Outcome {
    let id = task.errand.key().game();
    let game = games.iter().find(|game| game.rules().id() == id).ok_or("the game is unknown")?;
    game.rules().validate(task.errand.key()).map_err(|error| error.to_string())?;
    drop(slot.take_if(|engine| engine.game != id));
    let engine = slot.get_or_insert_with(|| Engine {
        game: id,
        era: task.era,
        solver: game.solver(resources),
    });
    if engine.era != task.era || task.clean_table {
        engine.solver.forget();
        engine.era = task.era;
    }
    let (solver, control, shared) = (&mut engine.solver, &*task.control, &*task.shared);
    let done = match &task.errand {
        Errand::Solve(job) => solver.solve(job, control, shared).map(Done::Solved),
        Errand::Certify(job) => solver.certify(job, control, shared).map(Done::Certified),
    };
    done.map_err(|error| error.to_string())
}
