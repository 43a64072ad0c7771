//! `crosscram solve`

mod batch;

use std::path::PathBuf;

use crate::answer::{self, Answer};
use crate::failure::Failure;
use crate::local::{LocalArguments, Session};
use crate::output;
use crate::question::{POSITION_HELP, QuestionArguments, not_an_option};

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(help = POSITION_HELP, allow_hyphen_values = true, value_parser = not_an_option)]
    #[arg(required_unless_present = "batch")]
    position: Option<String>,

    /// Solve every position in these files, one a line; - is stdin
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with = "position")]
    batch: Vec<PathBuf>,

    #[command(flatten)]
    question: QuestionArguments,

    /// Print each answer as a line of JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    local: LocalArguments,
}

pub async fn run(arguments: Arguments) -> Result<(), Failure> {
    let Some(position) = &arguments.position else { return batch::run(&arguments).await };
    let request = arguments.question.read(position)?;
    let work = async |session: &Session| {
        let state = session.ask(request).await?;
        let checked = session.check(&state);
        if arguments.json {
            output::json(&Answer::local(&state, &checked))?;
        } else {
            answer::print(&state)?;
        }
        checked
    };
    arguments.local.run(work).await
}
