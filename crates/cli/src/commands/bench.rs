//! `crosscram bench`

mod cluster;
mod positional;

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
}

pub async fn run(arguments: Arguments) -> Result<(), Failure> {
    match arguments.part {
        Part::Cluster(arguments) => cluster::run(arguments).await,
        Part::Positional(arguments) => positional::run(&arguments),
    }
}
