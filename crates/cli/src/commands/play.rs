//! `crosscram play`

mod game;
mod opponent;

use std::path::PathBuf;

use self::game::Game;
use self::opponent::Opponent;
use crate::dialogue::{self, Advice, Table};
use crate::failure::Failure;
use crate::input;
use crate::local::{LocalArguments, Session};
use crate::question::{QuestionArguments, not_an_option};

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
        return asked.play(arguments.side.as_deref(), &arguments.local.limits()).await;
    }
    let game = Game::new(arguments.question.read(&arguments.position)?)?;
    let person = game.player(arguments.side.as_deref())?;
    let opponent = Opponent::new(arguments.proof.as_deref(), arguments.local.limits())?;
    let work =
        async |session: &Session| dialogue::run(Match { game, opponent, session }, &person).await;
    arguments.local.run(work).await
}

struct Match<'a> {
    game: Game,
    opponent: Opponent,
    session: &'a Session,
}

impl Table for Match<'_> {
    const SHORTCUTS: &'static [&'static str] = &["hint", "moves", "undo", "quit"];

    fn mover(&self) -> &str {
        &self.game.root().mover
    }

    fn drawing(&self) -> String {
        self.game.drawing().to_owned()
    }

    fn moves(&self) -> Vec<String> {
        self.game.root().moves.iter().map(|it| it.name.clone()).collect()
    }

    fn is_over(&self) -> bool {
        self.game.root().moves.is_empty()
    }

    fn winner(&self) -> Option<&str> {
        Some(&self.game.root().opponent)
    }

    fn play(&mut self, typed: &str) -> Result<(), Failure> {
        self.game.play(&self.game.recognise(typed)?)
    }

    fn take_back(&mut self, player: &str) -> bool {
        self.game.take_back(player)
    }

    async fn advise(&mut self) -> Result<Advice, Failure> {
        self.opponent.advise(self.session, &self.game).await
    }
}
