//! `crosscram play`

mod game;
mod opponent;

use std::io::{self, Write};
use std::path::PathBuf;
use std::thread;

use crosscram_protocol::printable;
use tokio::sync::mpsc;

use self::game::Game;
use self::opponent::{Advice, Opponent};
use crate::answer::player_name;
use crate::failure::Failure;
use crate::local::{LocalArguments, Session};
use crate::question::{QuestionArguments, not_an_option};
use crate::{input, output};

const HELP: &str = "Type a move, or: hint, moves, undo, quit.";

#[derive(clap::Args)]
#[command(mut_arg("time_limit", |it| it.help("The most time to think about one move [default: 10s]")))]
pub struct Arguments {
    /// A size (2x31), a grid ("..#|..."), a sum ("2x13 - 2x9 + (1/2)") or a file
    #[arg(allow_hyphen_values = true, value_parser = not_an_option)]
    position: String,

    #[command(flatten)]
    question: QuestionArguments,

    /// Your side [default: the one that starts]
    #[arg(long = "as", value_name = "PLAYER")]
    side: Option<String>,

    /// A certificate, which is checked, and whose moves are played as far as it spells them out
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,

    #[command(flatten)]
    local: LocalArguments,
}

pub async fn run(arguments: Arguments) -> Result<(), Failure> {
    if arguments.position == "-" || arguments.proof.as_deref().is_some_and(input::is_stdin) {
        return Err(Failure::BadInput("stdin is for your moves, so name a file".into()));
    }
    if let Some(asked) = arguments.question.read_positional(&arguments.position)? {
        if arguments.proof.is_some() {
            return Err(Failure::BadInput(
                "a positional game is played by the solver, without --proof".into(),
            ));
        }
        return asked.play(arguments.side.as_deref(), &arguments.local.limits());
    }
    let mut game = Game::new(arguments.question.read(&arguments.position)?)?;
    let person = game.player(arguments.side.as_deref())?;
    let opponent = Opponent::new(arguments.proof.as_deref(), arguments.local.limits())?;
    let work = async |session: &Session| {
        let mut table = Table { game: &mut game, person, opponent, session, lines: typed_lines() };
        output::line(HELP)?;
        while table.take_turn().await? {}
        Ok(())
    };
    arguments.local.run(work).await
}

struct Table<'a> {
    game: &'a mut Game,
    person: String,
    opponent: Opponent,
    session: &'a Session,
    lines: mpsc::Receiver<String>,
}

impl Table<'_> {
    /// Returns whether to go on.
    async fn take_turn(&mut self) -> Result<bool, Failure> {
        let mover = self.game.root().mover.clone();
        if self.game.root().moves.is_empty() {
            let Advice { winner, .. } = self.opponent.advise(self.session, self.game).await?;
            let result = match winner {
                Some(winner) if winner == self.person => "You win".to_owned(),
                winner => format!("{} wins", player_name(winner.as_deref().unwrap_or("Nobody"))),
            };
            let drawing = self.game.drawing();
            output::line(format_args!("\n{drawing}\n\nThe game is over. {result}."))?;
            return self.listen("undo or quit").await;
        }
        if mover == self.person {
            output::line(format_args!("\n{}\n", self.game.drawing()))?;
            return self.listen(player_name(&mover)).await;
        }
        let advice = self.opponent.advise(self.session, self.game).await?;
        let source = if advice.is_from_proof { ", from the proof" } else { "" };
        let name = advice.best_move.expect("there is a move");
        output::line(format_args!("{} plays {name}{source}.", player_name(&mover)))?;
        self.game.play(&name).map(|()| true)
    }

    /// Answers the person until the position changes. Returns whether to go on.
    async fn listen(&mut self, prompt: &str) -> Result<bool, Failure> {
        loop {
            write!(io::stdout(), "{prompt}> ").and_then(|()| io::stdout().flush()).ok();
            let Some(line) = self.lines.recv().await else {
                return output::line("").map(|()| false);
            };
            let moves: Vec<_> = self.game.root().moves.iter().map(|it| it.name.clone()).collect();
            let reply = match &*line.trim().to_lowercase() {
                "" => continue,
                "quit" | "q" | "exit" => return Ok(false),
                "help" | "?" => HELP.to_owned(),
                "undo" | "u" if self.game.take_back(&self.person) => return Ok(true),
                "undo" | "u" => "There is no move of yours to take back.".to_owned(),
                _ if moves.is_empty() => "The game is over.".to_owned(),
                "moves" | "m" => moves.join(" "),
                "hint" | "h" => self.hint().await?,
                _ => match self.game.recognise(line.trim()) {
                    Ok(name) => return self.game.play(&name).map(|()| true),
                    Err(cause) => format!("{}. {HELP}", printable(&cause)),
                },
            };
            output::line(reply)?;
        }
    }

    async fn hint(&self) -> Result<String, Failure> {
        let advice = self.opponent.advise(self.session, self.game).await?;
        let name = advice.best_move.expect("there is a move");
        Ok(match advice.winner {
            Some(winner) if winner == self.person => format!("{name} wins."),
            Some(_) => format!("No move wins against best play. Try {name}."),
            None => format!("There was no time to find out who wins. Try {name}."),
        })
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
