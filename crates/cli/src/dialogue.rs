//! The talk between a person at the terminal and the solver, in a game of any kind.

use std::io::{self, Write};
use std::thread;
use std::time::Duration;

use crosscram_positional::Outlook;
use crosscram_protocol::printable;
use tokio::sync::mpsc;

use crate::answer::player_name;
use crate::failure::Failure;
use crate::output;

pub const THINKING_TIME: Duration = Duration::from_secs(10);
const HELP: &str = "Type a move, or: hint, moves, undo, quit.";

/// A game in progress, with a solver to advise on it.
pub trait Table {
    /// The commands that their first letter stands for. No move may have such a name.
    const SHORTCUTS: &[&str] = &[];

    fn mover(&self) -> &str;
    fn drawing(&self) -> String;
    fn moves(&self) -> Vec<String>;
    fn is_over(&self) -> bool;
    /// Of a game that is over; `None` after a draw.
    fn winner(&self) -> Option<&str>;
    /// Plays a legal move, however it is spelt.
    fn play(&mut self, typed: &str) -> Result<(), Failure>;
    /// Goes back to before the player's last move, if there was one.
    fn take_back(&mut self, player: &str) -> bool;
    /// For a game that is not over.
    async fn advise(&mut self) -> Result<Advice, Failure>;

    /// What a hint says before it names its move.
    fn explanation(&self) -> Option<String> {
        None
    }
}

/// The best move that was found, and what is proved about it.
pub struct Advice {
    pub name: String,
    pub outlook: Outlook,
    pub is_from_proof: bool,
}

/// Plays against the person until she quits or her input ends.
pub async fn run(table: impl Table, person: &str) -> Result<(), Failure> {
    let mut dialogue = Dialogue { table, person, lines: typed_lines() };
    output::line(HELP)?;
    while dialogue.take_turn().await? {}
    Ok(())
}

/// The error for an `--as` that names neither player.
pub fn unknown_side([one, other]: [&str; 2]) -> Failure {
    Failure::BadInput(format!("--as takes {one} or {other}"))
}

struct Dialogue<'a, T> {
    table: T,
    person: &'a str,
    lines: mpsc::Receiver<String>,
}

impl<T: Table> Dialogue<'_, T> {
    /// Returns whether to go on.
    async fn take_turn(&mut self) -> Result<bool, Failure> {
        let mover = player_name(self.table.mover()).to_owned();
        if !self.table.is_over() && self.table.mover() != self.person {
            let Advice { name, is_from_proof, .. } = self.table.advise().await?;
            let source = if is_from_proof { ", from the proof" } else { "" };
            output::line(format_args!("{mover} plays {name}{source}."))?;
            return self.table.play(&name).map(|()| true);
        }
        output::line(format_args!("\n{}\n", self.table.drawing()))?;
        if !self.table.is_over() {
            return self.listen(&mover).await;
        }
        let result = match self.table.winner() {
            Some(winner) if winner == self.person => "You win".to_owned(),
            winner => format!("{} wins", player_name(winner.unwrap_or("Nobody"))),
        };
        output::line(format_args!("The game is over. {result}."))?;
        self.listen("undo or quit").await
    }

    /// Answers the person until the position changes. Returns whether to go on.
    async fn listen(&mut self, prompt: &str) -> Result<bool, Failure> {
        loop {
            write!(io::stdout(), "{prompt}> ").and_then(|()| io::stdout().flush()).ok();
            let Some(line) = self.lines.recv().await else {
                return output::line("").map(|()| false);
            };
            if line.trim().is_empty() {
                continue;
            }
            // A move comes first, since a vertex may have any name.
            let Err(refusal) = self.table.play(line.trim()) else { return Ok(true) };
            let command = line.trim().to_lowercase();
            let command =
                T::SHORTCUTS.iter().find(|it| it[..1] == command).map_or(&*command, |it| it);
            let reply = match command {
                "quit" | "exit" => return Ok(false),
                "help" | "?" => HELP.to_owned(),
                "undo" if self.table.take_back(self.person) => return Ok(true),
                "undo" => "There is no move of yours to take back.".to_owned(),
                _ if self.table.is_over() => "The game is over.".to_owned(),
                "moves" => self.table.moves().join(" "),
                "hint" => self.hint().await?,
                _ => format!("{}. {HELP}", printable(&refusal.to_string())),
            };
            output::line(reply)?;
        }
    }

    async fn hint(&mut self) -> Result<String, Failure> {
        let Advice { name, outlook, .. } = self.table.advise().await?;
        let hint = match outlook {
            Outlook::Win => format!("{name} wins."),
            Outlook::Draw => format!("{name} draws."),
            Outlook::Loss => format!("No move wins against best play. Try {name}."),
            _ => format!("There was no time to find out who wins. Try {name}."),
        };
        Ok(self.table.explanation().map(|text| text + "\n\n").unwrap_or_default() + &hint)
    }
}

/// Reads on a thread of its own, so that Ctrl-C need not wait for a line.
fn typed_lines() -> mpsc::Receiver<String> {
    let (sender, lines) = mpsc::channel(1);
    thread::spawn(move || {
        let mut typed = io::BufRead::split(io::stdin().lock(), b'\n').map_while(Result::ok);
        typed.try_for_each(|line| sender.blocking_send(String::from_utf8_lossy(&line).into_owned()))
    });
    lines
}
