//! The list of commands. Each has a module with its `Arguments` and its `run`.

use crate::failure::Failure;

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub async fn run(self) -> Result<(), Failure> {
        match self {}
    }
}
