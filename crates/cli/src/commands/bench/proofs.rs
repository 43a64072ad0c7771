//! `crosscram bench proofs`: what certificates cost, beside the searches that they follow.

use std::path::Path;
use std::time::Instant;

use bytesize::ByteSize;
use crosscram_coordinator::Local;
use crosscram_protocol::Client;
use crosscram_protocol::v1::SubmitRequest;
use crosscram_search::Resources;
use crosscram_store::Store;
use serde::Serialize;

use crate::certificate::{self, Destination, Written};
use crate::commands::verify;
use crate::failure::Failure;
use crate::resources::ResourceArguments;
use crate::{answer, games, output, progress};

#[derive(clap::Args)]
pub struct Arguments {
    /// The boards, each for both starters
    #[arg(default_values = ["2x31", "7x7", "8x8", "7x9", "9x9"])]
    boards: Vec<String>,

    /// Print a line of JSON for each board
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    resources: ResourceArguments,
}

#[derive(Serialize)]
struct Row<'a> {
    board: &'a str,
    steps: u64,
    bytes: u64,
    search_seconds: f64,
    write_seconds: f64,
    check_seconds: f64,
}

pub async fn run(arguments: Arguments) -> Result<(), Failure> {
    let resources = arguments.resources.resolve();
    let request = |board: &String| {
        let (game, position) = (games::DEFAULT.into(), board.clone());
        let request = SubmitRequest { game, position, ..SubmitRequest::default() };
        certificate::require_support(&request).map(|()| request)
    };
    let requests = arguments.boards.iter().map(request).collect::<Result<Vec<_>, _>>()?;
    let folder = tempfile::tempdir().map_err(Failure::failed)?;
    if !arguments.json {
        output::line("board         steps        size    search     write     check")?;
    }
    for request in &requests {
        let row = measure(request, &folder.path().join("proof"), resources).await?;
        if arguments.json {
            output::json(&row)?;
            continue;
        }
        let (board, steps, size) = (row.board, row.steps, ByteSize(row.bytes).to_string());
        let times = [row.search_seconds, row.write_seconds, row.check_seconds];
        let times = times.map(|seconds| format!("{seconds:9.2}s")).concat();
        output::line(format_args!("{board:<8} {steps:>10} {size:>11}{times}"))?;
    }
    Ok(())
}

/// Starts from nothing, and lets the engine's memory go before the checker takes its own.
async fn measure<'a>(
    request: &'a SubmitRequest,
    path: &Path,
    resources: Resources,
) -> Result<Row<'a>, Failure> {
    let local =
        Local::start(Store::in_memory(), games::all(), resources).map_err(Failure::failed)?;
    let certified = certify(&local.client(), request, path).await;
    local.stop().await.map_err(Failure::failed)?;
    let (search_seconds, Written { steps, bytes, seconds: write_seconds, .. }) = certified?;
    let started = Instant::now();
    verify::check(path, resources)?;
    let (board, check_seconds) = (&request.position, started.elapsed().as_secs_f64());
    Ok(Row { board, steps, bytes, search_seconds, write_seconds, check_seconds })
}

async fn certify(
    client: &Client,
    request: &SubmitRequest,
    path: &Path,
) -> Result<(f64, Written), Failure> {
    let state = progress::follow(client, client.submit(request.clone()).await?).await?;
    answer::check(&state)?;
    let statements = certificate::statements(request, &state)?;
    let written =
        certificate::write(client, state.id, statements, Destination::file(path)?).await?;
    Ok((state.seconds, written))
}
