//! `crosscram family`

mod saturated;

use std::path::PathBuf;

use crosscram_protocol::Client;
use crosscram_theory::{Cell, Family, Outcomes, Size};
use serde_json::{Map, Value, json};

use crate::certificate::{self, Destination};
use crate::failure::Failure;
use crate::output;
use crate::research::survey::{Survey, SurveyArguments};

/// A sentence names no more boards than this.
const LISTED: usize = 24;

#[derive(clap::Args)]
pub struct Arguments {
    /// The height of the boards
    #[arg(value_parser = clap::value_parser!(u8).range(1..=64))]
    rows: u8,

    /// The kind of argument
    #[arg(long, value_enum, default_value_t = Method::Cuts)]
    method: Method,

    /// Write a certificate of all that is proved, which `verify` checks
    #[arg(long, value_name = "FILE", conflicts_with = "assume")]
    proof: Option<PathBuf>,

    /// Print the answer as a line of JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    survey: SurveyArguments,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Method {
    /// Solve some base boards, and cut every other into them
    Cuts,
    /// Bahri and Kruskal's local strategy on blocks two columns wide
    Saturated,
}

pub async fn run(arguments: Arguments) -> Result<(), Failure> {
    let rows = usize::from(arguments.rows);
    if arguments.method == Method::Saturated {
        if arguments.proof.is_some() {
            return Err(Failure::BadInput("only --method cuts has a certificate".to_owned()));
        }
        return saturated::run(rows, arguments.survey.local.limits(), arguments.json).await;
    }
    let destination = arguments.proof.as_deref().map(Destination::file).transpose()?;
    let conclude = async |survey: &Survey, client: &Client| {
        let family = Family::new(rows, &survey.outcomes);
        if arguments.json {
            output::json(&to_json(&family, &survey.outcomes))?;
        } else {
            output::line(to_text(&family, &survey.outcomes))?;
            output::note(survey.cost());
        }
        let Some(destination) = destination else { return Ok(()) };
        let statement = family.statement(&survey.outcomes)?;
        let time = arguments.survey.time_for(statement.1.len());
        certificate::write_within(time, client, 0, vec![statement], destination).await
    };
    let survey = arguments.survey.settle(&Family::boards(rows), conclude).await?;
    let family = Family::new(rows, &survey.outcomes);
    if is_complete(&family) {
        return Ok(());
    }
    let advice = "see --time-limit, --total-time and --assume";
    Err(Failure::Limit(format!("some boards were not settled within the limits; {advice}")))
}

fn is_complete(family: &Family) -> bool {
    family.from().is_some() && family.missing().next().is_none()
}

fn is_assumed(family: &Family) -> bool {
    family.bases.iter().chain(&family.others).any(Cell::is_assumed)
}

fn proof(family: &Family, outcomes: &Outcomes) -> Vec<String> {
    let known = family.others.iter().chain(&family.bases).filter(|cell| cell.method() != "open");
    let mut sizes: Vec<Size> = known.map(|cell| cell.size).collect();
    sizes.push(Size { rows: family.rows, columns: family.period });
    sizes.sort_unstable();
    sizes.dedup();
    outcomes.explain(&sizes)
}

fn to_json(family: &Family, outcomes: &Outcomes) -> Value {
    let by_width = |cell: &Cell| (cell.size.columns.to_string(), cell.label().into());
    let exceptions =
        family.others.iter().filter(|cell| cell.class().is_some_and(|class| class != "H"));
    let runs = family.runs.iter().map(|from| json!({ "from": from, "step": family.step }));
    json!({
        "rows": family.rows,
        "outcome": family.from().map(|_| "H"),
        "from": family.from(),
        "exceptions": exceptions.map(by_width).collect::<Map<_, _>>(),
        "missing": family.missing().map(by_width).collect::<Map<_, _>>(),
        "complete": is_complete(family),
        "assumed": is_assumed(family),
        "period": family.period,
        "runs": runs.collect::<Vec<_>>(),
        "proof": proof(family, outcomes),
    })
}

fn listed(items: impl Iterator<Item = String>) -> String {
    let mut items: Vec<String> = items.take(LISTED + 1).collect();
    if let Some(last) = items.get_mut(LISTED) {
        *last = "...".to_owned();
    }
    items.join(", ")
}

fn to_text(family: &Family, outcomes: &Outcomes) -> String {
    let Family { rows, period, step, .. } = *family;
    let mut lines = Vec::new();
    for &from in &family.runs {
        let widths = match step {
            1 => format!("every n from {from} on"),
            _ => format!("n = {from}, {}, {} and so on", from + step, from + 2 * step),
        };
        lines.push(format!(
            "{rows} x n is H, won by Horizontal (Right) whoever starts, for {widths}."
        ));
    }
    if lines.is_empty() {
        lines.push(format!("No endless run of boards {rows} x n is proved to be H."));
    }
    let widths = |cells: &mut dyn Iterator<Item = &Cell>| {
        listed(cells.map(|cell| cell.size.columns.to_string()))
    };
    for class in ["V", "N", "P", "H"] {
        let widths = widths(&mut family.others.iter().filter(|cell| cell.class() == Some(class)));
        lines.extend((!widths.is_empty()).then(|| format!("It is {class} for n = {widths}.")));
    }
    let missing = listed(family.missing().map(|cell| match cell.label().as_str() {
        "?" => cell.size.to_string(),
        label => format!("{} ({label})", cell.size),
    }));
    lines.extend((!missing.is_empty()).then(|| format!("Missing: {missing}.")));
    if is_assumed(family) {
        lines.push("This rests on assumptions, as do the boards marked * below.".to_owned());
    }
    lines.push(format!(
        "\nProof. A vertical cut only takes moves from Horizontal, and he wins {rows}x{period} moving second.\n\
         So if {rows} x n is H, then so is {rows} x (n + {period}). The rest is this list.\n"
    ));
    lines.extend(proof(family, outcomes).into_iter().map(|line| format!("  {line}")));
    lines.join("\n")
}
