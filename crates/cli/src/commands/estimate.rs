//! `crosscram estimate`

use std::path::PathBuf;

use crosscram::{Estimate, Forecast, Game, Goal, Question, Session};
use crosscram_protocol::printable;
use serde_json::json;

use crate::batch::{self, Tally};
use crate::failure::Failure;
use crate::question::{POSITION_HELP, QuestionArguments, not_an_option};
use crate::resources::ResourceArguments;
use crate::{figures, output};

pub const SAMPLE_NODES: u64 = 2_000_000;
const HEX_SAMPLE_NODES: u64 = 100_000;

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(help = POSITION_HELP, allow_hyphen_values = true, value_parser = not_an_option)]
    #[arg(required_unless_present = "batch")]
    position: Option<String>,

    /// Estimate every position in these files, one a line; - is stdin
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with = "position")]
    batch: Vec<PathBuf>,

    #[command(flatten)]
    question: QuestionArguments,

    /// Nodes to search for each starting player before estimating the rest [default: 2000000; for Hex, 100000]
    #[arg(long, value_name = "N")]
    sample_nodes: Option<u64>,

    #[command(flatten)]
    resources: ResourceArguments,

    /// Print the estimate as a line of JSON
    #[arg(long)]
    json: bool,
}

impl Arguments {
    fn estimate(&self, session: &Session, question: &Question) -> crosscram::Result<Estimate> {
        let usual = if question.read()? == Game::Hex { HEX_SAMPLE_NODES } else { SAMPLE_NODES };
        session.estimate(question, self.sample_nodes.unwrap_or(usual))
    }
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let Some(position) = &arguments.position else { return run_batch(arguments) };
    let question = arguments.question.about(position);
    let session = arguments.resources.session().build()?;
    let estimate = arguments.estimate(&session, &question)?;
    if arguments.json { output::json(&estimate) } else { print(&estimate, question.read()?) }
}

fn run_batch(arguments: &Arguments) -> Result<(), Failure> {
    let batch = batch::read(&arguments.batch, &arguments.question.about(""))?;
    let session = arguments.resources.session().build()?;
    let (mut tally, mut total) = (Tally::new(arguments.json), Some([0.0; 2]));
    for line in &batch.lines {
        let question = batch.question(line);
        let estimate = question.and_then(|it| arguments.estimate(&session, &it));
        tally.result(line, "estimated_nodes", estimate, |estimate| {
            total = total.zip(estimate.seconds_range).map(|(a, b)| [a[0] + b[0], a[1] + b[1]]);
            if arguments.json {
                let mut object = json!(estimate);
                (object["position"], object["line"]) = (json!(line.position()), json!(line.number));
                return output::json(&object);
            }
            output::line(format_args!("{:<8}  {}", printable(line.position()), one_line(estimate)))
        })?;
    }
    if let Some([short, long]) = total.filter(|_| !arguments.json).map(|it| it.map(duration)) {
        output::line(format_args!("In all {short} to {long} on this machine."))?;
    }
    tally.finish()
}

/// The cost, as a range unless the sample was enough.
pub fn one_line(estimate: &Estimate) -> String {
    let Some((nodes, seconds)) = estimate.nodes_range.zip(estimate.seconds_range) else {
        return "no estimate".to_owned();
    };
    let ([few, many], [short, long]) = (nodes.map(figures::count), seconds.map(duration));
    match estimate.parts.iter().all(|part| part.is_solved) {
        true => format!("solved in {few} nodes and {short}"),
        false => format!("likely {few} to {many} nodes, {short} to {long}"),
    }
}

/// A long time is only a guess, and is given roughly.
fn duration(seconds: f64) -> String {
    if seconds < 60.0 { figures::time(seconds) } else { figures::rough_time(seconds) }
}

fn print(estimate: &Estimate, game: Game) -> Result<(), Failure> {
    estimate.parts.iter().try_for_each(|part| output::line(describe(part, game)))?;
    let Some((nodes, seconds)) = estimate.nodes.zip(estimate.seconds) else {
        return output::line(format_args!(
            "There is no estimate: the sample was not enough, and the engine for {} cannot predict \
             the rest of this search.",
            game.name()
        ));
    };
    let (nodes, time) = (figures::count(nodes), duration(seconds));
    output::line(format_args!("In all about {nodes} nodes: {time} on this machine."))?;
    if estimate.parts.iter().any(|part| !part.is_solved)
        && let Some((nodes, seconds)) = estimate.nodes_range.zip(estimate.seconds_range)
    {
        let ([few, many], [short, long]) = (nodes.map(figures::count), seconds.map(duration));
        output::line(format_args!("Likely between {few} and {many} nodes: {short} to {long}."))?;
    }
    Ok(())
}

fn describe(part: &Forecast, game: Game) -> String {
    let Forecast { player, goal, .. } = *part;
    let opponent = player.opponent();
    let first = format!("{player} first{}", if goal == Goal::Win { "" } else { ", for a draw" });
    let Some((holds, nodes)) = part.is_likely.zip(part.nodes.map(figures::count)) else {
        return format!("{first}: not solved by the sample.");
    };
    let aim = if goal == Goal::Win { "a win" } else { "a draw" };
    // Where there are draws and limits, not to win need not be to lose.
    let result = match (holds, goal) {
        (true, Goal::Win) => format!("{player} wins"),
        (false, _) if game == Game::Domineering => format!("{opponent} wins"),
        (true, _) => format!("{player} can force {aim}"),
        (false, _) => format!("{player} cannot force {aim}"),
    };
    match part.is_solved {
        true => format!("{first}: {result}, in {nodes} nodes."),
        false if game == Game::Domineering => {
            let winner = if holds { player } else { opponent };
            let proviso = part.nodes_without_parts.map(figures::count).map(|whole| {
                format!(" if a split into parts works out, and otherwise about {whole}")
            });
            let proviso = proviso.unwrap_or_default();
            format!("{first}: about {nodes} nodes{proviso}. A guess at the winner: {winner}.")
        }
        false => format!("{first}: about {nodes} nodes. A guess: {result}."),
    }
}
