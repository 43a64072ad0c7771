//! `crosscram estimate`

use std::time::Instant;

use crosscram_search::{Control, Job, JobOutcome, NoSharing};
use serde::Serialize;

use crate::certificate::plain;
use crate::failure::Failure;
use crate::question::{POSITION_HELP, QuestionArguments, not_an_option};
use crate::resources::ResourceArguments;
use crate::{answer, figures, games, output};

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(help = POSITION_HELP, allow_hyphen_values = true, value_parser = not_an_option)]
    position: String,

    #[command(flatten)]
    question: QuestionArguments,

    /// Nodes to search for each starting player before estimating the rest
    #[arg(long, value_name = "N", default_value_t = 2_000_000)]
    sample_nodes: u64,

    #[command(flatten)]
    resources: ResourceArguments,

    /// Print the estimate as a line of JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Estimate {
    estimated_nodes: f64,
    /// At the pace of the sample, with its threads.
    estimated_seconds: f64,
    halves: Vec<Half>,
}

#[derive(Serialize)]
struct Half {
    first: String,
    likely_winner: String,
    /// Whether the sample was enough, so that the nodes are a count and the winner is certain.
    solved: bool,
    nodes: f64,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let submitted = arguments.question.read(&arguments.position)?;
    let game = games::named(&submitted.game);
    let problem = game.rules().parse(&plain(&submitted))?;

    let mut solver = game.solver(arguments.resources.resolve());
    let (start, mut searched, mut halves) = (Instant::now(), 0, Vec::new());
    for root in problem.roots {
        let control = Control::default();
        let job = Job { key: root.key, node_budget: arguments.sample_nodes, needs_move: false };
        let (solved, holds, rest) = match solver.solve(&job, &control, &NoSharing)? {
            JobOutcome::Proved(verdict) => (true, verdict.holds, 0.0),
            JobOutcome::Unfinished { expansion, .. } => {
                let [to_prove, to_refute] =
                    [true, false].map(|holds| expansion.nodes_to_show(holds, 1.0));
                (false, to_prove < to_refute, to_prove.min(to_refute))
            }
        };
        searched += control.nodes();
        let likely_winner = if holds { root.mover.clone() } else { root.opponent };
        halves.push(Half {
            first: root.mover,
            likely_winner,
            solved,
            nodes: control.nodes() as f64 + rest,
        });
    }
    let estimated_nodes: f64 = halves.iter().map(|half| half.nodes).sum();
    let estimated_seconds =
        start.elapsed().as_secs_f64() * estimated_nodes / searched.max(1) as f64;
    let estimate = Estimate { estimated_nodes, estimated_seconds, halves };
    if arguments.json { output::json(&estimate) } else { print(&estimate) }
}

fn print(estimate: &Estimate) -> Result<(), Failure> {
    for half in &estimate.halves {
        let [first, winner] =
            [&half.first, &half.likely_winner].map(|name| answer::player_name(name));
        let nodes = figures::count(half.nodes);
        output::line(match half.solved {
            true => format!("{first} first: {winner} wins, in {nodes} nodes."),
            false => {
                format!("{first} first: about {nodes} nodes. A guess at the winner: {winner}.")
            }
        })?;
    }
    let (nodes, time) =
        (figures::count(estimate.estimated_nodes), figures::time(estimate.estimated_seconds));
    output::line(format!("In all about {nodes} nodes: {time} on this machine."))?;
    if estimate.halves.iter().any(|half| !half.solved) {
        output::line("Expect twice that, and on a hard board twenty times or more.")?;
    }
    Ok(())
}
