//! `crosscram bench proofs`: what certificates cost, beside the searches that they follow.

use std::process::Stdio;
use std::time::Instant;
use std::{env, fs};

use bytesize::ByteSize;
use crosscram_console::failure::Failure;
use crosscram_console::output;
use crosscram_console::resources::ResourceArguments;
use crosscram_core::internal::LEAST_MEMORY;
use crosscram_core::{ErrorKind, Player, ProofFile, Question};
use serde::{Deserialize, Serialize};

use crate::process::{cpu_seconds, peak_bytes, program};

#[derive(clap::Args)]
pub struct Arguments {
    /// The boards, each for both starters, or for one as in 10x10-V
    #[arg(default_values = ["2x31", "7x7", "8x8", "7x9", "9x9"])]
    boards: Vec<String>,

    /// Also check each certificate in this many shares, one after another, and join them
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    shares: Option<u16>,

    /// Count the processor's time, of all threads, and not the clock's
    #[arg(long)]
    cpu_time: bool,

    /// Print a line of JSON for each board
    #[arg(long)]
    json: bool,

    /// Measure in this process, whose peak memory is then taken for the search's
    #[arg(long, hide = true)]
    here: bool,

    #[command(flatten)]
    resources: ResourceArguments,
}

#[derive(Serialize, Deserialize)]
struct Row {
    board: String,
    steps: u64,
    bytes: u64,
    search_seconds: f64,
    write_seconds: f64,
    check_seconds: f64,
    /// The search's peak of resident memory, where the system tells.
    search_bytes: Option<u64>,
    /// The check with a tenth of that, if it fits.
    tight_check_seconds: Option<f64>,
    longest_share_seconds: Option<f64>,
    join_seconds: Option<f64>,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    arguments.boards.iter().try_for_each(|board| question(board).check_provable())?;
    if !arguments.json {
        let times = "    search     write     check  in tenth     share      join";
        output::line(format_args!("board         steps        size      memory{times}"))?;
    }
    for board in &arguments.boards {
        let row = if arguments.here { measure } else { in_new_process }(board, arguments)?;
        if arguments.json {
            output::json(&row)?;
            continue;
        }
        let size = |bytes: Option<u64>| bytes.map_or("-".into(), |it| ByteSize(it).to_string());
        let time =
            |time: Option<f64>| time.map_or(format!("{:>10}", "-"), |it| format!("{it:9.2}s"));
        let always = [row.search_seconds, row.write_seconds, row.check_seconds].map(Some);
        let others = [row.tight_check_seconds, row.longest_share_seconds, row.join_seconds];
        let times: String = always.into_iter().chain(others).map(time).collect();
        let (steps, size, memory) = (row.steps, size(Some(row.bytes)), size(row.search_bytes));
        output::line(format_args!("{board:<8} {steps:>10} {size:>11} {memory:>11}{times}"))?;
    }
    Ok(())
}

fn question(board: &str) -> Question {
    match (board.strip_suffix("-V"), board.strip_suffix("-H")) {
        (Some(board), _) => Question::new(board).first(Player::Vertical),
        (_, Some(board)) => Question::new(board).first(Player::Horizontal),
        _ => Question::new(board),
    }
}

fn in_new_process(board: &str, arguments: &Arguments) -> Result<Row, Failure> {
    let mut command = program(&env::current_exe().map_err(Failure::failed)?);
    let resources = arguments.resources.resolve();
    command.args(["bench", "proofs", "--here", "--json"]);
    command.arg(format!("--threads={}", resources.threads));
    command.arg(format!("--memory={}B", resources.memory));
    command.args(arguments.shares.map(|count| format!("--shares={count}")));
    command.args(arguments.cpu_time.then_some("--cpu-time")).args(["--", board]);
    let child = command.stderr(Stdio::inherit()).output().map_err(Failure::failed)?;
    serde_json::from_slice(&child.stdout)
        .map_err(|_| Failure::Failed(format!("{board}: the run ended with {}", child.status)))
}

/// Starts from nothing, and lets the engine's memory go before the checker takes its own.
fn measure(board: &str, arguments: &Arguments) -> Result<Row, Failure> {
    let folder = tempfile::tempdir().map_err(Failure::failed)?;
    let (path, receipts) = (&folder.path().join("proof"), folder.path().join("receipts"));
    let (resources, mut lap) = (&arguments.resources, stopwatch(arguments.cpu_time));
    let session = resources.session().build()?;
    lap();
    let answer = session.search(question(board))?;
    let (search_seconds, search_bytes) = (lap(), peak_bytes());
    let certificate = session.certify(&answer, ProofFile::create(path)?)?;
    let write_seconds = lap();
    session.close()?;

    let session = resources.session().build()?;
    lap();
    session.verify(path)?;
    let mut row = Row {
        board: board.to_owned(),
        steps: certificate.steps,
        bytes: certificate.bytes,
        search_seconds,
        write_seconds,
        check_seconds: lap(),
        search_bytes,
        tight_check_seconds: None,
        longest_share_seconds: None,
        join_seconds: None,
    };
    if let Some(bytes) = search_bytes {
        match resources.session().memory(LEAST_MEMORY.max(bytes / 10)).build()?.verify(path) {
            Err(error) if error.kind() == ErrorKind::Limit => {}
            checked => row.tight_check_seconds = checked.map(|_| Some(lap()))?,
        }
    }
    if let Some(count) = arguments.shares {
        let (mut lines, mut longest) = (String::new(), 0.0);
        for number in 1..=count {
            let share = format!("{number}/{count}").parse().map_err(Failure::BadInput)?;
            lap();
            lines += &format!("{}\n", session.verify_share(path, share)?);
            longest = lap().max(longest);
        }
        fs::write(&receipts, lines).map_err(Failure::failed)?;
        session.join_shares(path, &[receipts])?;
        (row.longest_share_seconds, row.join_seconds) = (Some(longest), Some(lap()));
    }
    Ok(row)
}

/// Each call gives the seconds since the one before.
fn stopwatch(counts_cpu: bool) -> impl FnMut() -> f64 {
    let (started, mut last) = (Instant::now(), 0.0);
    move || {
        let now = if counts_cpu { cpu_seconds() } else { started.elapsed().as_secs_f64() };
        now - std::mem::replace(&mut last, now)
    }
}
