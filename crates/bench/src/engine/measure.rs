//! One case in a process of its own, so that it starts cold and has its own peak memory.

use std::env;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crosscram_domineering::{Domineering, Engine, PieceBase};
use crosscram_search::{Job, JobOutcome, NoSharing, Request, Resources, Rules, Solver};
use serde::{Deserialize, Serialize};

use super::settings::Settings;
use super::suite::Case;
use crate::process::{cpu_seconds, peak_bytes, with_time_limit};
use crosscram_console::failure::Failure;
use crosscram_console::output;

#[derive(clap::Args)]
pub struct CaseArguments {
    position: String,
    first: String,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Serialize, Deserialize)]
pub struct Measurement {
    /// `None` if the time limit came first.
    pub winner: Option<String>,
    pub nodes: u64,
    pub cpu_seconds: f64,
    pub wall_seconds: f64,
    /// Of resident memory, where the system tells.
    pub peak_bytes: Option<u64>,
}

/// The times are those of the whole process, as Obsequi's are.
pub(super) fn in_new_process(case: &Case, settings: &Settings) -> Result<Measurement, Failure> {
    let mut command = Command::new(env::current_exe().map_err(Failure::failed)?);
    command.args(["bench", "case", case.position, case.first]);
    command.arg(format!("--threads={}", settings.threads));
    command.arg(format!("--memory={}B", settings.memory));
    command.args(settings.without.iter().map(|technique| format!("--without={technique}")));
    command.args(settings.time_limit_option()).args(settings.pieces_options());
    let start = Instant::now();
    let child = command.stderr(Stdio::inherit()).output().map_err(Failure::failed)?;
    let wall_seconds = start.elapsed().as_secs_f64();
    let measurement = serde_json::from_slice(&child.stdout).map_err(|_| {
        Failure::Failed(format!("{}: the search ended with {}", case.name, child.status))
    })?;
    Ok(Measurement { wall_seconds, ..measurement })
}

pub fn run_case(arguments: CaseArguments) -> Result<(), Failure> {
    let CaseArguments { position, first, settings } = arguments;
    let start = Instant::now();
    let problem =
        Domineering.parse(&Request { position, first: Some(first), ..Request::default() })?;
    let root = &problem.roots[0];
    let engine =
        Engine::new(Resources { threads: settings.threads.into(), memory: settings.memory });
    let bases = settings.pieces.iter().map(|folder| PieceBase::new(folder, 0));
    let engine = bases.fold(engine, Engine::with_piece_base);
    let engine = settings.without.iter().try_fold(engine, |engine, name| engine.without(name));
    let mut engine = engine.expect("--without takes only listed names");

    let job = Job { key: root.key.clone(), node_budget: u64::MAX, needs_move: true };
    let (outcome, nodes) =
        with_time_limit(settings.time_limit.unwrap_or(Duration::MAX), |control| {
            (engine.solve(&job, control, &NoSharing), control.nodes())
        });
    let winner = match outcome? {
        JobOutcome::Proved(verdict) if verdict.holds => Some(root.mover.clone()),
        JobOutcome::Proved(_) => Some(root.opponent.clone()),
        JobOutcome::Unfinished { .. } => None,
    };
    output::json(&Measurement {
        winner,
        nodes,
        cpu_seconds: cpu_seconds(),
        wall_seconds: start.elapsed().as_secs_f64(),
        peak_bytes: peak_bytes(),
    })
}
