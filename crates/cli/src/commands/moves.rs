//! `crosscram moves`

use crosscram_protocol::v1::{MoveStatus, QuestionState, SubmitRequest};
use serde::Serialize;

use crate::failure::Failure;
use crate::local::{LocalArguments, Session};
use crate::question::{POSITION_HELP, QuestionArguments, not_an_option};
use crate::{answer, figures, output};

#[derive(clap::Args)]
#[command(mut_arg("first", |first| first.required(true)))]
pub struct Arguments {
    #[arg(help = POSITION_HELP, allow_hyphen_values = true, value_parser = not_an_option)]
    position: String,

    #[command(flatten)]
    question: QuestionArguments,

    /// Print the answer as a line of JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    local: LocalArguments,
}

#[derive(Serialize)]
struct WinningMoves<'a> {
    winning_moves: Vec<&'a str>,
    nodes: u64,
    jobs: u64,
    seconds: f64,
    position: &'a str,
}

pub async fn run(arguments: Arguments) -> Result<(), Failure> {
    let request = arguments.question.read(&arguments.position)?;
    let work = async |session: &Session| {
        let state = session.ask(SubmitRequest { every_move: true, ..request }).await?;
        // Part of the list could be taken for all of it, so it is not printed.
        session.check(&state)?;
        print(&state, arguments.json)
    };
    arguments.local.run(work).await
}

fn print(state: &QuestionState, json: bool) -> Result<(), Failure> {
    let root = &state.roots[0];
    let mut winning_moves = Vec::new();
    for first in root.moves.iter().filter(|first| first.status() == MoveStatus::Winning) {
        // A move in a number may be listed twice.
        if !winning_moves.contains(&first.name.as_str()) {
            winning_moves.push(first.name.as_str());
        }
    }
    if json {
        let QuestionState { nodes, jobs, seconds, title: ref position, .. } = *state;
        return output::json(&WinningMoves { winning_moves, nodes, jobs, seconds, position });
    }
    let mover = answer::player_name(&root.mover);
    let sentence = match winning_moves.len() {
        0 => format!("Moving first, {mover} has no winning move."),
        count => {
            let count = figures::counted(count as u64, "winning move");
            format!("Moving first, {mover} has {count}: {}", winning_moves.join(" "))
        }
    };
    answer::print_board(state, &[sentence])
}
