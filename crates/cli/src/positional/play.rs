//! `crosscram play` for positional games. The engine is asked directly, so that a Shannon game
//! follows one strategy from move to move.

use std::io::{self, Write};
use std::time::Duration;

use crosscram_positional::{Advice, Engine, Outlook, Positional, Setup};

use super::{Asked, with_time_limit};
use crate::failure::Failure;
use crate::output;
use crate::research::exact::Limits;

const HELP: &str = "Type a move, or: hint, moves, undo, quit.";
const THINKING_TIME: Duration = Duration::from_secs(10);

struct Table {
    now: Setup,
    /// The position before each of the person's moves.
    earlier: Vec<Setup>,
    person: &'static str,
    engine: Engine,
    time: Duration,
}

impl Asked {
    /// Plays against the person at the terminal, who has this side or else starts.
    pub fn play(self, side: Option<&str>, limits: &Limits) -> Result<(), Failure> {
        self.single_request()?;
        let players = [self.setup.mover(), self.setup.opponent()];
        let is_meant = |player: &&str| {
            side.is_none_or(|side| {
                [*player, &player[..1]].iter().any(|name| name.eq_ignore_ascii_case(side))
            })
        };
        let unknown = || Failure::BadInput(format!("--as takes {} or {}", players[0], players[1]));
        let mut table = Table {
            person: players.into_iter().find(is_meant).ok_or_else(unknown)?,
            now: self.setup,
            earlier: Vec::new(),
            engine: Engine::new(&Positional::new(self.variant), limits.resources),
            time: limits.time.unwrap_or(THINKING_TIME),
        };
        output::line(format_args!("{}\n{HELP}", table.now.title()))?;
        while table.take_turn()? {}
        Ok(())
    }
}

impl Table {
    fn advice(&mut self) -> Advice {
        with_time_limit(self.time, |control| self.engine.advise(&self.now, control))
            .expect("the game is not over")
    }

    /// Returns whether to go on.
    fn take_turn(&mut self) -> Result<bool, Failure> {
        let mover = self.now.mover();
        if !self.now.is_over() && mover != self.person {
            let Advice { name, .. } = self.advice();
            output::line(format_args!("{mover} plays {name}."))?;
            self.now.play(&name)?;
            return Ok(true);
        }
        output::line(format_args!("\n{}\n", self.now.drawing()))?;
        if !self.now.is_over() {
            return self.listen(mover);
        }
        let result = match self.now.winner() {
            Some(winner) if winner == self.person => "You win".to_owned(),
            winner => format!("{} wins", winner.unwrap_or("Nobody")),
        };
        output::line(format_args!("The game is over. {result}."))?;
        self.listen("undo or quit")
    }

    /// Answers the person until the position changes. Returns whether to go on.
    fn listen(&mut self, prompt: &str) -> Result<bool, Failure> {
        loop {
            write!(io::stdout(), "{prompt}> ").and_then(|()| io::stdout().flush()).ok();
            let Some(Ok(line)) = io::BufRead::split(io::stdin().lock(), b'\n').next() else {
                return output::line("").map(|()| false);
            };
            let typed = String::from_utf8_lossy(&line).trim().to_lowercase();
            // A move comes first, since a vertex may have any name.
            let mut next = self.now.clone();
            let Err(refusal) = next.play(&typed) else {
                self.earlier.push(std::mem::replace(&mut self.now, next));
                return Ok(true);
            };
            output::line(match &*typed {
                "" => continue,
                "quit" | "exit" => return Ok(false),
                "undo" => match self.earlier.pop() {
                    Some(before) => {
                        self.now = before;
                        return Ok(true);
                    }
                    None => "There is no move of yours to take back.".to_owned(),
                },
                "help" | "?" => HELP.to_owned(),
                _ if self.now.is_over() => "The game is over.".to_owned(),
                "moves" => self.now.moves().join(" "),
                "hint" => self.hint(),
                _ => format!("{refusal}. {HELP}"),
            })?;
        }
    }

    fn hint(&mut self) -> String {
        let Advice { name, outlook, .. } = self.advice();
        let hint = match outlook {
            Outlook::Win => format!("{name} wins."),
            Outlook::Draw => format!("{name} draws."),
            Outlook::Loss => format!("No move wins against best play. Try {name}."),
            _ => format!("There was no time to find out who wins. Try {name}."),
        };
        self.now
            .witness()
            .map_or(hint.clone(), |witness| format!("{}\n\n{hint}", witness.explanation))
    }
}
