//! `crosscram bench hex`: openings of Hex on one thread, beside another solver if there is one.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use crosscram_console::failure::Failure;
use crosscram_console::output;
use crosscram_console::resources::read_time;
use crosscram_positional::{Engine, Positional, Variant};
use crosscram_search::{Job, JobOutcome, NoSharing, Request, Resources, Rules, Solver};
use serde_json::json;
use wait4::Wait4;

use crate::process::{cpu_seconds, with_time_limit};

const MEMORY: u64 = 2 << 30;

/// The winning openings on boards from 6x6 up, from Hayward and others' solver benzene. The half
/// turn gives the others.
const WINNING: [&str; 3] = [
    "a3 a4 a5 a6 b2 b3 b4 b5 c2 c3 c4 c5",
    "a4 a6 a7 b3 b4 b5 b6 c2 c3 c4 c5 c6 d3 d4",
    "a5 a7 a8 b3 b4 b5 b6 b7 c3 c4 c5 c6 d3 d4 d5 d6",
];

/// Cells are counted down each column in turn.
fn cell_name(side: u8, cell: u8) -> String {
    format!("{}{}", char::from(b'a' + cell / side), cell % side + 1)
}

/// The side must be 6, 7 or 8.
pub fn winning_openings(side: u8) -> Vec<String> {
    let (cells, listed) = (side * side, WINNING[usize::from(side - 6)]);
    let wins = |&cell: &u8| listed.contains(&cell_name(side, cell.min(cells - 1 - cell)));
    (0..cells).filter(wins).map(|cell| cell_name(side, cell)).collect()
}

#[derive(clap::Args)]
pub struct Arguments {
    /// A board from 6x6 to 8x8 for all its openings, or one opening, as in 8x8:d5
    #[arg(value_name = "CASE", value_parser = Case::read)]
    #[arg(default_values = ["7x7", "8x8:d5", "8x8:b7"])]
    cases: Vec<Case>,

    /// Also time this program, which must know the GTP command dfpn-solve-state, as benzene's do
    #[arg(long, value_name = "PROGRAM")]
    peer: Option<PathBuf>,

    /// Give up on one opening after this long
    #[arg(long, value_name = "TIME", value_parser = read_time, default_value = "1h")]
    time_limit: Duration,

    /// Print each case as a line of JSON
    #[arg(long)]
    json: bool,
}

/// Openings that are solved one after the other, with one table.
#[derive(Clone)]
struct Case {
    name: String,
    side: u8,
    /// Each with whether it wins.
    openings: Vec<(String, bool)>,
}

impl Case {
    fn read(text: &str) -> Result<Self, String> {
        let (board, only) = text.split_once(':').map_or((text, None), |(a, b)| (a, Some(b)));
        let side = (6..=8)
            .find(|side| board == format!("{side}x{side}"))
            .ok_or("the board must be 6x6, 7x7 or 8x8")?;
        let cells = side * side;
        let (name, winning) = (|cell| cell_name(side, cell), winning_openings(side));
        let wins = |cell: u8| winning.contains(&name(cell));
        let is_asked = |&cell: &u8| only.map_or(2 * cell < cells, |only| only == name(cell));
        let openings = (0..cells).filter(is_asked).map(|cell| (name(cell), wins(cell)));
        let case = Self { name: text.to_owned(), side, openings: openings.collect() };
        if case.openings.is_empty() { Err(format!("{board} has no such cell")) } else { Ok(case) }
    }

    /// Checks who is said to win each opening; `None` is for one that was given up.
    fn check(&self, solver: &str, answers: &[Option<bool>]) -> Result<(), Failure> {
        for (index, (opening, wins)) in self.openings.iter().enumerate() {
            let fault = match answers.get(index).copied().flatten() {
                Some(answer) if answer == *wins => continue,
                Some(_) => "a wrong answer",
                None => "no answer",
            };
            let side = self.side;
            return Err(Failure::Failed(format!(
                "{solver} gave {fault} for {side}x{side}:{opening}"
            )));
        }
        Ok(())
    }

    /// The nodes and the CPU seconds.
    fn solve(&self, limit: Duration) -> Result<(u64, f64), Failure> {
        let (start, rules) = (cpu_seconds(), Positional::new(Variant::Hex));
        let mut engine = Engine::new(&rules, Resources { threads: 1, memory: MEMORY });
        let (mut nodes, mut answers) = (0, Vec::new());
        for (opening, _) in &self.openings {
            let position = format!("{0}x{0}", self.side);
            let request = Request { position, after: opening.clone(), first: None };
            let key = rules.parse(&request)?.roots.remove(0).key;
            let job = Job { key, node_budget: u64::MAX, needs_move: false };
            let outcome = with_time_limit(limit, |control| {
                engine.solve(&job, control, &NoSharing).inspect(|_| nodes += control.nodes())
            })?;
            let JobOutcome::Proved(verdict) = outcome else { break };
            answers.push(Some(!verdict.holds));
        }
        self.check("the engine", &answers)?;
        Ok((nodes, cpu_seconds() - start))
    }

    /// The CPU seconds of a new process of the peer.
    fn ask(&self, peer: &Path, limit: Duration) -> Result<f64, Failure> {
        let (side, seconds) = (self.side, limit.as_secs().max(1));
        let mut script = format!(
            "boardsize {side} {side}\nparam_dfpn threads 1\nparam_dfpn timelimit {seconds}\n"
        );
        for (opening, _) in &self.openings {
            script += &format!("play b {opening}\ndfpn-solve-state white\nundo\n");
        }
        let converse = || -> std::io::Result<_> {
            let mut command = Command::new(peer);
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
            let (mut child, mut replies) = (command.spawn()?, String::new());
            writeln!(child.stdin.take().expect("it is piped"), "{script}quit")?;
            child.stdout.take().expect("it is piped").read_to_string(&mut replies)?;
            Ok((replies, child.wait4()?.rusage))
        };
        let (replies, usage) = converse().map_err(|error| {
            Failure::BadInput(format!("cannot run {}: {error}", peer.display()))
        })?;
        self.check("the peer", &winners(&replies))?;
        Ok((usage.utime + usage.stime).as_secs_f64())
    }
}

/// Whether Black wins, for each GTP reply that says anything.
fn winners(replies: &str) -> Vec<Option<bool>> {
    let said = replies.lines().filter_map(|line| line.strip_prefix('=')).map(str::trim);
    let winner = |word| ["white", "black"].iter().position(|&it| it == word).map(|at| at == 1);
    said.filter(|word| !word.is_empty()).map(winner).collect()
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let Arguments { cases, peer, time_limit, json } = arguments;
    let report = |case: &str, (nodes, seconds, peer): (u64, f64, Option<f64>)| {
        if *json {
            let line = json!({ "case": case, "nodes": nodes, "cpu_seconds": seconds, "peer_cpu_seconds": peer });
            return output::json(&line);
        }
        let beside = peer.map(|peer| format!("  peer {peer:>9.2} s{:>8.1}x", peer / seconds));
        let beside = beside.unwrap_or_default();
        output::line(format_args!("{case:<8}{nodes:>12} nodes{seconds:>9.2} s of CPU{beside}"))
    };
    let mut total = (0, 0.0, Some(0.0));
    for case in cases {
        let theirs = peer.as_ref().map(|peer| case.ask(peer, *time_limit)).transpose()?;
        let (nodes, seconds) = case.solve(*time_limit)?;
        report(&case.name, (nodes, seconds, theirs))?;
        total = (total.0 + nodes, total.1 + seconds, total.2.zip(theirs).map(|(a, b)| a + b));
    }
    report("total", total)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_board_stands_for_its_openings_up_to_the_half_turn() {
        let count = |text| {
            let Case { openings, .. } = Case::read(text).unwrap();
            (openings.len(), openings.iter().filter(|(_, wins)| *wins).count())
        };
        assert_eq!(["6x6", "7x7", "8x8"].map(count), [(18, 12), (25, 14), (32, 16)]);
        assert_eq!(["8x8:g2", "8x8:h8"].map(count), [(1, 1), (1, 0)]);
        for bad in ["9x9", "7x8", "7x7:", "7x7:h1", ""] {
            assert!(Case::read(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn a_peer_must_give_every_answer_and_the_right_one() {
        let case = Case::read("7x7:d4").unwrap();
        let passes = |replies| case.check("it", &winners(replies)).is_ok();
        assert!(passes("= \n\n= black\n\n= \n\n"));
        for replies in ["= \n\n= white\n\n", "= empty\n\n", "? unknown command\n\n", ""] {
            assert!(!passes(replies), "{replies}");
        }
    }
}
