//! `crosscram bench`

mod cluster;
mod positional;
mod proofs;

use crate::failure::Failure;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    part: Part,
}

#[derive(clap::Subcommand)]
enum Part {
    /// Measure how a cluster scales
    Cluster(cluster::Arguments),
    /// Time the positional games
    Positional(positional::Arguments),
    /// Measure what certificates cost to write and to check
    Proofs(proofs::Arguments),
}

pub async fn run(arguments: Arguments) -> Result<(), Failure> {
    match arguments.part {
        Part::Cluster(arguments) => cluster::run(arguments).await,
        Part::Positional(arguments) => positional::run(&arguments),
        Part::Proofs(arguments) => proofs::run(arguments).await,
    }
}
