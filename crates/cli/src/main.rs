//! The `crosscram` program.

mod answer;
mod commands;
mod failure;
mod figures;
mod games;
mod input;
mod local;
mod logs;
mod output;
mod progress;
mod question;
mod remote;
mod resources;
mod signals;

use std::process::ExitCode;

use clap::Parser;

use commands::Command;

/// An exact Domineering solver, for one machine or many.
#[derive(Parser)]
#[command(name = "crosscram", version, max_term_width = 100)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[tokio::main]
async fn main() -> ExitCode {
    match Arguments::parse().command.run().await {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}
