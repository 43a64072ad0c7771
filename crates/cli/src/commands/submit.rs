//! `crosscram submit`

use std::path::PathBuf;

use crosscram_protocol::v1::SubmitRequest;

use super::{proof, watch};
use crate::answer::Answer;
use crate::certificate::{self, Destination};
use crate::failure::Failure;
use crate::output;
use crate::question::{POSITION_HELP, QuestionArguments, not_an_option};
use crate::remote::RemoteArguments;

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(help = POSITION_HELP, allow_hyphen_values = true, value_parser = not_an_option)]
    position: String,

    #[command(flatten)]
    question: QuestionArguments,

    /// Split the first N plies into jobs at once, however easy they are; at least one is
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u32).range(0..=8))]
    split_depth: u32,

    /// Print the question's number, and do not wait for the answer
    #[arg(long)]
    detach: bool,

    /// Write a certificate of the answer, which `verify` checks
    #[arg(long, value_name = "FILE", conflicts_with = "detach")]
    proof: Option<PathBuf>,

    /// Print the answer as a line of JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    remote: RemoteArguments,
}

pub async fn run(arguments: Arguments) -> Result<(), Failure> {
    if !arguments.detach
        && let Some(asked) = arguments.question.read_positional(&arguments.position)?
    {
        let client = arguments.remote.client()?;
        let destination = arguments.proof.as_deref().map(Destination::file).transpose()?;
        let id = asked.submit(&client, arguments.split_depth, arguments.json).await?;
        let Some(destination) = destination else { return Ok(()) };
        return proof::fetch(&client, id, destination).await.map(drop);
    }
    let request = arguments.question.read(&arguments.position)?;
    let client = arguments.remote.client()?;
    let prepare =
        |path| certificate::require_support(&request).and_then(|()| Destination::file(path));
    let destination = arguments.proof.as_deref().map(prepare).transpose()?;
    let state =
        client.submit(SubmitRequest { split_depth: arguments.split_depth, ..request }).await?;
    match (arguments.detach, arguments.json) {
        (true, true) => output::json(&Answer::remote(&state)),
        (true, false) => output::line(state.id),
        (false, json) => {
            output::note(format_args!("submitted {} as question {}", state.title, state.id));
            let id = state.id;
            watch::wait_for_answer(&client, state, json).await?;
            let Some(destination) = destination else { return Ok(()) };
            proof::fetch(&client, id, destination).await.map(drop)
        }
    }
}
