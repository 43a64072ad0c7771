//! `crosscram bench`

mod cluster;
mod engine;
mod positional;
mod proofs;

use crate::failure::Failure;

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Arguments {
    #[command(subcommand)]
    part: Option<Part>,

    #[command(flatten)]
    engine: engine::EngineArguments,
}

#[derive(clap::Subcommand)]
enum Part {
    #[command(hide = true)]
    Case(engine::CaseArguments),
    /// Measure how a cluster scales
    Cluster(cluster::Arguments),
    /// Time the positional games
    Positional(positional::Arguments),
    /// Measure what certificates cost to write and to check
    Proofs(proofs::Arguments),
}

pub async fn run(arguments: Arguments) -> Result<(), Failure> {
    let Some(part) = arguments.part else { return engine::run(&arguments.engine) };
    match part {
        Part::Case(arguments) => engine::run_case(arguments),
        Part::Cluster(arguments) => cluster::run(arguments).await,
        Part::Positional(arguments) => positional::run(&arguments),
        Part::Proofs(arguments) => proofs::run(arguments).await,
    }
}
