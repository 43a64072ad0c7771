//! The thread that owns the engine.

use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, mpsc};
use std::{io, thread};

use crosscram_search::{Control, Job, JobOutcome, Resources, SharedVerdicts, Solver};
use tokio::sync::oneshot;

use crate::Game;

/// A deep search recurses once a move, and only the pages that it touches cost anything.
const STACK_BYTES: usize = 64 << 20;

/// One job, with all that the search needs.
pub(crate) struct Task {
    pub(crate) job: Job,
    pub(crate) epoch: u64,
    pub(crate) clean_table: bool,
    pub(crate) control: Arc<Control>,
    pub(crate) shared: Arc<dyn SharedVerdicts + Send>,
}

pub(crate) type Outcome = Result<JobOutcome, String>;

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
    epoch: u64,
    solver: Box<dyn Solver>,
}

fn search(slot: &mut Option<Engine>, games: &[Game], resources: Resources, task: &Task) -> Outcome {
    let id = task.job.key.game();
    let game = games.iter().find(|game| game.rules().id() == id).ok_or("the game is unknown")?;
    game.rules().validate(&task.job.key).map_err(|error| error.to_string())?;
    drop(slot.take_if(|engine| engine.game != id));
    let engine = slot.get_or_insert_with(|| Engine {
        game: id,
        epoch: task.epoch,
        solver: game.solver(resources),
    });
    if engine.epoch != task.epoch || task.clean_table {
        engine.solver.forget();
        engine.epoch = task.epoch;
    }
    engine.solver.solve(&task.job, &task.control, &*task.shared).map_err(|error| error.to_string())
}
