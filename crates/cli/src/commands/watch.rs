//! `crosscram watch`

use crosscram_protocol::Client;
use crosscram_protocol::v1::QuestionState;

use crate::answer::{self, Answer};
use crate::failure::Failure;
use crate::remote::RemoteArguments;
use crate::signals::Signals;
use crate::{output, progress};

/// The arguments of a command about one question.
#[derive(clap::Args)]
pub struct Arguments {
    /// The question's number, as `submit` and `status` show it
    pub id: u64,

    /// Print the result as a line of JSON
    #[arg(long)]
    pub json: bool,

    #[command(flatten)]
    pub remote: RemoteArguments,
}

pub async fn run(arguments: Arguments) -> Result<(), Failure> {
    let client = arguments.remote.client()?;
    let state = client.question(arguments.id).await?;
    wait_for_answer(&client, state, arguments.json).await
}

/// Follows a question and prints its answer. Ctrl-C leaves the question running.
pub async fn wait_for_answer(
    client: &Client,
    state: QuestionState,
    json: bool,
) -> Result<(), Failure> {
    let (id, mut signals) = (state.id, Signals::listen()?);
    let state = tokio::select! {
        ended = progress::follow(client, state) => ended?,
        signal = signals.next() => {
            let advice = format!("question {id} goes on; use `watch {id}` or `cancel {id}`");
            return Err(Failure::Stopped(signal, advice));
        }
    };
    if json {
        output::json(&Answer::remote(&state))?;
    } else {
        answer::print(&state)?;
    }
    answer::check(&state)
}
