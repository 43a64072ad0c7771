//! `crosscram bench positional`: every case starts from an empty table, and its answer is checked.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use crosscram_positional::{Engine, Options, Positional, Setup, Variant};
use crosscram_search::{
    Control, Job, JobOutcome, Key, NoSharing, Request, Resources, Root, Rules, Solver,
};
use serde_json::json;

use crosscram_console::failure::Failure;
use crosscram_console::output;
use crosscram_console::resources::ResourceArguments;
use crosscram_console::resources::read_time;
use crosscram_core::internal::input;
use crosscram_core::internal::read_positional_file;

use crate::hex::winning_openings;
use crate::process::with_time_limit;

/// Ten stones, in turn, by their column and row from the centre. Black cannot win within five.
const TEN_STONES: [(i32, i32); 10] =
    [(0, 0), (1, 1), (1, 0), (-1, 0), (0, 1), (0, -1), (-1, 2), (2, -1), (1, -2), (1, -1)];

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder with positional-answers.tsv and the puzzles that it names, to run those too
    #[arg(long, value_name = "DIR")]
    puzzles: Option<PathBuf>,

    /// Add the cases that take minutes: all openings of 7x7 Hex, Connect 8,8,5 and Gomoku
    #[arg(long)]
    long: bool,

    /// Run only the cases with this in their name
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    only: String,

    /// Give up on one position after this long
    #[arg(long, value_name = "TIME", value_parser = read_time, default_value = "10m")]
    time_limit: Duration,

    #[command(flatten)]
    resources: ResourceArguments,

    /// Print each case as a line of JSON
    #[arg(long)]
    json: bool,
}

/// What a case took.
#[derive(Clone, Copy, Default)]
struct Cost {
    seconds: f64,
    nodes: u64,
    unfinished: usize,
}

struct Bench<'a> {
    arguments: &'a Arguments,
    resources: Resources,
}

fn request(position: &str, after: &str, within: Option<u32>) -> Request {
    let mut options = Options::default();
    options.within = within;
    Request { position: options.attach(position), after: after.to_owned(), first: None }
}

impl Bench<'_> {
    fn wants(&self, case: &str) -> bool {
        case.to_lowercase().contains(&self.arguments.only.to_lowercase())
    }

    /// Solves the keys that `expected` picks from a position, with one engine.
    fn solve(
        &self,
        variant: Variant,
        request: &Request,
        expected: impl Fn(Root) -> Vec<(Key, bool)>,
    ) -> Result<Cost, Failure> {
        let (start, rules) = (Instant::now(), Positional::new(variant));
        let mut problem = rules.parse(request)?;
        let (mut engine, mut cost) = (Engine::new(&rules, self.resources), Cost::default());
        for (key, holds) in expected(problem.roots.remove(0)) {
            let job = Job { key, node_budget: u64::MAX, needs_move: false };
            let outcome = with_time_limit(self.arguments.time_limit, |control| {
                engine.solve(&job, control, &NoSharing).inspect(|_| cost.nodes += control.nodes())
            })?;
            match outcome {
                JobOutcome::Proved(verdict) if verdict.holds == holds => {}
                JobOutcome::Proved(_) => {
                    return Err(Failure::Failed(format!(
                        "wrong answer for {}",
                        rules.describe(&job.key)
                    )));
                }
                JobOutcome::Unfinished { .. } => cost.unfinished += 1,
            }
        }
        Ok(Cost { seconds: start.elapsed().as_secs_f64(), ..cost })
    }

    fn report(
        &self,
        case: &str,
        Cost { seconds, nodes, unfinished }: Cost,
        note: &str,
    ) -> Result<(), Failure> {
        if self.arguments.json {
            return output::json(
                &json!({ "case": case, "seconds": seconds, "nodes": nodes, "unfinished": unfinished, "note": note }),
            );
        }
        let unfinished =
            if unfinished > 0 { format!("  {unfinished} unfinished") } else { String::new() };
        output::line(
            format!("{case:<34}{seconds:>10.4} s{nodes:>12} nodes{unfinished}  {note}").trim_end(),
        )
    }

    fn position(
        &self,
        case: &str,
        variant: Variant,
        text: &str,
        wins: bool,
    ) -> Result<(), Failure> {
        if !self.wants(case) {
            return Ok(());
        }
        self.report(
            case,
            self.solve(variant, &request(text, "", None), |root| vec![(root.key, wins)])?,
            "",
        )
    }

    fn connect(&self, board: &str, wins: bool) -> Result<(), Failure> {
        self.position(&format!("Connect {board}"), Variant::Connect, board, wins)
    }

    fn openings(&self, side: u8) -> Result<(), Failure> {
        let (size, winning) = (&format!("{side}x{side}"), winning_openings(side));
        let case = format!("Hex {size}, all openings");
        if !self.wants(&case) {
            return Ok(());
        }
        let replies = |root: Root| {
            let loses = |name: &str| !winning.iter().any(|winner| winner == name);
            root.moves.into_iter().map(|first| (first.child, loses(&first.name))).collect()
        };
        self.report(&case, self.solve(Variant::Hex, &request(size, "", None), replies)?, "")
    }

    /// The same short question on two boards, each at its best of five runs.
    fn locality(&self) -> Result<(), Failure> {
        let mut smaller = None;
        for side in [11, 19] {
            let case = format!("Connect {side},{side},5 within 5");
            if !self.wants(&case) {
                continue;
            }
            let name = |(right, down): (i32, i32)| {
                format!("{}{}", char::from(b'a' + (side / 2 + right) as u8), side / 2 + down + 1)
            };
            let request =
                request(&format!("{side},{side},5"), &TEN_STONES.map(name).join(" "), Some(5));
            let mut runs = (0..5)
                .map(|_| self.solve(Variant::Connect, &request, |root| vec![(root.key, false)]))
                .collect::<Result<Vec<_>, _>>()?;
            runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
            let ratio = smaller
                .replace(runs[0].seconds)
                .map(|before| format!("{:.1} times 11x11", runs[0].seconds / before));
            self.report(&case, runs[0], &ratio.unwrap_or_default())?;
        }
        Ok(())
    }

    /// Finds the trees, then plays a whole game against scattered moves.
    fn bridg_it(&self) -> Result<(), Failure> {
        if !self.wants("Bridg-it 50") {
            return Ok(());
        }
        let mut setup = Setup::read(Variant::BridgIt, &request("50", "", None))?;
        let mut engine = Engine::new(&Positional::new(Variant::BridgIt), self.resources);
        let mut times = Vec::new();
        while !setup.is_over() {
            let start = Instant::now();
            let advice = engine.advise(&setup, &Control::default()).expect("the game is not over");
            times.push(start.elapsed().as_secs_f64());
            setup.play(&advice.name)?;
            let replies = setup.moves();
            if !replies.is_empty() {
                setup.play(&replies[times.len() * 7919 % replies.len()])?;
            }
        }
        if setup.winner() != Some("Short") {
            return Err(Failure::failed("the strategy lost a game of Bridg-it"));
        }
        let cost = |seconds| Cost { seconds, ..Cost::default() };
        self.report("Bridg-it 50, the trees", cost(times[0]), "")?;
        let slowest = times[1..].iter().copied().fold(0.0, f64::max);
        self.report(
            "Bridg-it 50, the slowest move",
            cost(slowest),
            &format!("of {}", times.len() - 1),
        )
    }

    /// Solves each puzzle whose row of the table `expected` gives the mover's fate for.
    fn puzzles(
        &self,
        case: &str,
        folder: &Path,
        variant: Variant,
        expected: impl Fn(&[&str]) -> Option<bool>,
    ) -> Result<(), Failure> {
        if !self.wants(case) {
            return Ok(());
        }
        let table = input::read(&folder.join("positional-answers.tsv"), ByteSize::mib(1))?;
        let mut costs = Vec::new();
        for row in table
            .split(['\n', '\r'])
            .map(|line| line.split('\t').collect::<Vec<_>>())
            .filter(|row| row.len() > 2)
        {
            if let Some(wins) = expected(&row) {
                let mut request = request(&read_positional_file(&folder.join(row[0]))?.0, "", None);
                request.first =
                    Some(if row[1].contains("white to move") { "white" } else { "black" }.into());
                costs.push((self.solve(variant, &request, |root| vec![(root.key, wins)])?, row[0]));
            }
        }
        costs.sort_by(|a, b| b.0.seconds.total_cmp(&a.0.seconds));
        let Some((slowest, name)) = costs.first() else {
            return Err(Failure::BadInput(format!("the table has none of {case}")));
        };
        let total = Cost {
            seconds: costs.iter().map(|(cost, _)| cost.seconds).sum(),
            nodes: costs.iter().map(|(cost, _)| cost.nodes).sum(),
            unfinished: costs.iter().map(|(cost, _)| cost.unfinished).sum(),
        };
        let quick =
            costs.iter().filter(|(cost, _)| cost.seconds <= 5.0 && cost.unfinished == 0).count();
        self.report(
            case,
            total,
            &format!(
                "{quick} of {} within 5 s; slowest {:.3} s, {name}",
                costs.len(),
                slowest.seconds
            ),
        )
    }
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let bench = Bench { arguments, resources: arguments.resources.resolve() };
    if let Some(folder) = &arguments.puzzles {
        bench.puzzles("Hein's .pg puzzles", folder, Variant::Pg, |row| {
            row[1].contains("wins within #times").then(|| row[2] == "yes")
        })?;
        bench.puzzles("benzene's puzzles to 7x7", folder, Variant::Hex, |row| {
            let size: u32 = row[0].strip_prefix("sgf/puzzles/")?.split('x').next()?.parse().ok()?;
            (size <= 7).then(|| row[1].contains("black to move") == row[2].starts_with("black"))
        })?;
    }
    bench.openings(6)?;
    for draw in ["5,5,4", "7,7,5", "19,19,8", "64,64,8", "15,15,9", "64,64,9"] {
        bench.connect(draw, false)?;
    }
    bench.connect("6,5,4", true)?;
    (9..=30).try_for_each(|columns| bench.connect(&format!("{columns},4,4"), true))?;
    bench.position("Qubic", Variant::MakerMaker, "qubic", true)?;
    bench.locality()?;
    bench.bridg_it()?;
    if arguments.long {
        bench.openings(7)?;
        bench.connect("8,8,5", false)?;
        bench.connect("15,15,5", true)?;
    }
    Ok(())
}
