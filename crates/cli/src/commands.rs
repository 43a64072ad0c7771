//! The list of commands. Each has a module with its `Arguments` and its `run`.

mod cancel;
mod moves;
mod solve;
mod status;
mod submit;
mod watch;

use crate::failure::Failure;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Find who wins a position, on this machine
    Solve(solve::Arguments),
    /// List every winning move
    Moves(moves::Arguments),

    /// Ask a cluster who wins a position
    Submit(submit::Arguments),
    /// Show a cluster's questions and workers, or one question
    Status(status::Arguments),
    /// Follow a question until it is answered
    Watch(watch::Arguments),
    /// Stop work on a question
    Cancel(cancel::Arguments),
}

impl Command {
    pub async fn run(self) -> Result<(), Failure> {
        match self {
            Self::Solve(arguments) => solve::run(arguments).await,
            Self::Moves(arguments) => moves::run(arguments).await,
            Self::Submit(arguments) => submit::run(arguments).await,
            Self::Status(arguments) => status::run(arguments).await,
            Self::Watch(arguments) => watch::run(arguments).await,
            Self::Cancel(arguments) => cancel::run(arguments).await,
        }
    }
}
