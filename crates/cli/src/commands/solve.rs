//! `crosscram solve`

mod batch;
mod beyond;
mod certified;

use std::path::PathBuf;

use crate::answer::{self};
use crate::failure::Failure;
use crate::local::{LocalArguments, Session};
use crate::question::{POSITION_HELP, Question, QuestionArguments, not_an_option};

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

    /// Write a certificate of the answer, which `verify` checks
    #[arg(long, value_name = "FILE", conflicts_with = "batch")]
    proof: Option<PathBuf>,

    /// Print each answer as a line of JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    local: LocalArguments,
}

pub async fn run(arguments: Arguments) -> Result<(), Failure> {
    let Some(position) = &arguments.position else { return batch::run(&arguments).await };
    if let Some(asked) = arguments.question.read_positional(position)? {
        return asked.solve(&arguments.local, arguments.json, arguments.proof.as_deref()).await;
    }
    if let Some(path) = &arguments.proof {
        return certified::run(&arguments, position, path).await;
    }
    let question = arguments.question.read_any(position)?;
    let is_search = matches!(question, Question::Search(_));
    let work = async |session: &Session| {
        let (state, checked) = beyond::ask(session, question).await?;
        answer::show(&state, &checked, arguments.json)?;
        checked
    };
    if is_search {
        arguments.local.run(work).await
    } else {
        arguments.local.run_beside_valuer(work).await
    }
}
