//! `crosscram moves`

use crosscram_domineering::Written;
use crosscram_protocol::v1::{MoveStatus, RootState, SubmitRequest};
use crosscram_search::Control;
use crosscram_theory::{RatedMove, Valuer};
use crosscram_values::Side;
use serde::Serialize;

use crate::failure::Failure;
use crate::local::{LocalArguments, Session};
use crate::question::{POSITION_HELP, Question, QuestionArguments, not_an_option};
use crate::{answer, figures, output};

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(help = POSITION_HELP, allow_hyphen_values = true, value_parser = not_an_option)]
    position: String,

    #[command(flatten)]
    question: QuestionArguments,

    /// Also list the undominated moves, which takes the position's exact value
    #[arg(long)]
    sensible: bool,

    /// Print the answer as a line of JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    local: LocalArguments,
}

#[derive(Default, Serialize)]
struct Lists {
    winning_moves: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sensible_moves: Option<Vec<String>>,
    /// In the synchronized game, those that force at least a draw.
    #[serde(skip_serializing_if = "Option::is_none")]
    drawing_moves: Option<Vec<String>>,
    nodes: u64,
    jobs: u64,
    seconds: f64,
    position: String,
}

pub async fn run(arguments: Arguments) -> Result<(), Failure> {
    if let Some(asked) = arguments.question.read_positional(&arguments.position)? {
        if arguments.sensible {
            return Err(Failure::BadInput("--sensible is for Domineering".into()));
        }
        return by_search(&arguments, asked.single_request()?).await;
    }
    arguments.question.require_first()?;
    if arguments.sensible {
        let (position, side) = arguments.question.read_exact(&arguments.position)?;
        return by_values(&arguments, position, side).await;
    }
    let request = match arguments.question.read_any(&arguments.position)? {
        Question::Search(request) => request,
        Question::Exact(position, starters) => {
            return by_values(&arguments, position, starters[0]).await;
        }
        Question::Huge(size, _) => {
            return Err(Failure::BadInput(format!(
                "{size} is too large to search; `solve` may find one winning move"
            )));
        }
    };
    by_search(&arguments, request).await
}

async fn by_search(arguments: &Arguments, request: SubmitRequest) -> Result<(), Failure> {
    let work = async |session: &Session| {
        let state = session.ask(SubmitRequest { every_move: true, ..request }).await?;
        // Part of the list could be taken for all of it, so it is not printed.
        session.check(&state)?;
        let lists = Lists {
            winning_moves: winning(&state.roots[0]),
            drawing_moves: state.roots.get(1).map(winning),
            nodes: state.nodes,
            jobs: state.jobs,
            seconds: state.seconds,
            position: state.title.clone(),
            ..Lists::default()
        };
        print(&lists, &state.roots[0].mover, &state.drawing, &figures::cost(&state), arguments.json)
    };
    arguments.local.run(work).await
}

fn winning(root: &RootState) -> Vec<String> {
    let mut names = Vec::new();
    for first in root.moves.iter().filter(|first| first.status() == MoveStatus::Winning) {
        // A move in a number may be listed twice.
        if !names.contains(&first.name) {
            names.push(first.name.clone());
        }
    }
    names
}

async fn by_values(arguments: &Arguments, position: Written, side: Side) -> Result<(), Failure> {
    let (title, drawing) = (position.title(), position.drawing());
    let work =
        move |valuer: &mut Valuer, control: &Control| valuer.rate_moves(&position, side, control);
    let timed = arguments.local.limits().run(&title, work).await?;
    let names = |is_listed: fn(&&RatedMove) -> bool| {
        timed.result.iter().filter(is_listed).map(|rated| rated.name.clone()).collect()
    };
    let lists = Lists {
        winning_moves: names(|rated| rated.wins),
        sensible_moves: arguments.sensible.then(|| names(|rated| rated.is_sensible)),
        nodes: timed.nodes,
        seconds: timed.seconds,
        position: title,
        ..Lists::default()
    };
    print(
        &lists,
        if side == Side::Left { "V" } else { "H" },
        &drawing,
        &timed.cost(),
        arguments.json,
    )
}

fn print(lists: &Lists, mover: &str, drawing: &str, cost: &str, json: bool) -> Result<(), Failure> {
    if json {
        return output::json(lists);
    }
    let turn = if lists.drawing_moves.is_some() { "Against any reply" } else { "Moving first" };
    let mover = answer::player_name(mover);
    let kinds = [
        ("winning move", Some(&lists.winning_moves)),
        ("sensible move", lists.sensible_moves.as_ref()),
        ("winning or drawing move", lists.drawing_moves.as_ref()),
    ];
    output::line(format_args!("{}\n\n{drawing}\n", lists.position))?;
    for (kind, names) in kinds.into_iter().filter_map(|(kind, names)| Some((kind, names?))) {
        output::line(match names.len() as u64 {
            0 => format!("{turn}, {mover} has no {kind}."),
            count => format!(
                "{turn}, {mover} has {}: {}",
                figures::counted(count, kind),
                names.join(" ")
            ),
        })?;
    }
    output::note(cost);
    Ok(())
}
