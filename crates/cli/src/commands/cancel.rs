//! `crosscram cancel`

use crosscram_protocol::v1::Phase;

pub use super::watch::Arguments;
use crate::answer::{self, Answer};
use crate::failure::Failure;
use crate::output;

pub async fn run(arguments: Arguments) -> Result<(), Failure> {
    let state = arguments.remote.client()?.cancel(arguments.id).await?;
    if arguments.json {
        return output::json(&Answer::remote(&state));
    }
    let fate = match state.phase() {
        Phase::Answered => format!("was already answered: {}", answer::one_line(&state)),
        Phase::Failed => format!("had already failed: {}", state.failure),
        _ => "is cancelled; what was proved stays in the store".to_owned(),
    };
    output::line(format_args!("Question {} ({}) {fate}", state.id, state.title))
}
