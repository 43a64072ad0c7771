//! `crosscram table`

mod formats;
mod picture;

use std::ops::RangeInclusive;

use crosscram_theory::{Cell, Size};

use crate::failure::Failure;
use crate::research::survey::SurveyArguments;
use crate::{figures, output};

const LONGEST_SIDE: usize = 1000;
const MOST_CELLS: usize = 10_000;

#[derive(clap::Args)]
pub struct Arguments {
    /// The heights, such as 2..3 with both ends included, or one alone
    #[arg(long, value_name = "RANGE", value_parser = read_range)]
    rows: RangeInclusive<usize>,

    /// The widths
    #[arg(long, visible_alias = "columns", value_name = "RANGE", value_parser = read_range)]
    cols: RangeInclusive<usize>,

    /// How to print the table
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,

    /// Give the reason for each board, such as "2x35 <= 2x22 + 2x13"
    #[arg(long)]
    explain: bool,

    #[command(flatten)]
    survey: SurveyArguments,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Csv,
    #[value(alias = "md")]
    Markdown,
    #[value(alias = "tex")]
    Latex,
    Json,
    Svg,
}

/// The cells in reading order.
struct Table {
    cells: Vec<Cell>,
    width: usize,
    /// A line for each cell, and then for the other boards that they rest on.
    reasons: Vec<String>,
}

impl Table {
    fn rows(&self) -> impl Iterator<Item = &[Cell]> {
        self.cells.chunks(self.width)
    }
}

pub async fn run(arguments: Arguments) -> Result<(), Failure> {
    let row = |rows| arguments.cols.clone().map(move |columns| Size { rows, columns });
    let sizes: Vec<Size> = arguments.rows.clone().flat_map(row).collect();
    if sizes.len() > MOST_CELLS {
        return Err(Failure::BadInput(format!("a table has at most {MOST_CELLS} cells")));
    }
    let survey = arguments.survey.settle(&sizes, async |_, _| Ok(())).await?;
    let table = Table {
        cells: sizes.iter().map(|&size| survey.outcomes.cell(size)).collect(),
        width: arguments.cols.count(),
        reasons: survey.outcomes.explain(&sizes),
    };
    let format = if arguments.json { Format::Json } else { arguments.format };
    output::line(match format {
        Format::Text => formats::text(&table, arguments.explain),
        Format::Csv => formats::csv(&table, arguments.explain),
        Format::Markdown => formats::markdown(&table, arguments.explain),
        Format::Latex => formats::latex(&table, arguments.explain),
        Format::Json => formats::json(&table),
        Format::Svg => picture::svg(&table),
    })?;
    output::note(survey.cost());
    match table.cells.iter().filter(|cell| cell.class().is_none()).count() {
        0 => Ok(()),
        open => Err(Failure::Limit(format!(
            "{} not settled within the limits; see --time-limit, --total-time and --assume",
            figures::counted(open as u64, "board")
        ))),
    }
}

fn read_range(text: &str) -> Result<RangeInclusive<usize>, String> {
    let ends = ["..=", "..", "-"].into_iter().find_map(|between| text.split_once(between));
    let (first, last) = ends.unwrap_or((text, text));
    match (first.trim().parse(), last.trim().parse()) {
        (Ok(first @ 1..), Ok(last @ ..=LONGEST_SIDE)) if first <= last => Ok(first..=last),
        _ => Err(format!("expected a rising range within 1..{LONGEST_SIDE}, such as 2..16")),
    }
}
