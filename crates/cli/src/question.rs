//! Turns a command's arguments into a question, and checks it before any work starts.

use std::path::Path;

use bytesize::ByteSize;
use clap::builder::PossibleValuesParser;
use crosscram_domineering::BatchLine;
use crosscram_protocol::v1::SubmitRequest;
use crosscram_search::{Request, RulesError};

use crate::failure::Failure;
use crate::{games, input};

const FILE_LIMIT: ByteSize = ByteSize::kib(256);

pub const POSITION_HELP: &str =
    "A size (2x31), a grid (\"..#|...\"), a sum (\"2x13 - 2x9 + (1/2)\"), a file, or - for stdin";

/// What is asked about a position.
#[derive(clap::Args)]
pub struct QuestionArguments {
    /// Moves to play first, by either player, such as a2b2,a5a6
    #[arg(long, value_name = "MOVES")]
    after: Vec<String>,

    /// Who starts: v (Vertical, Left) or h (Horizontal, Right)
    #[arg(long, value_name = "v|h")]
    first: Option<String>,

    /// The game
    #[arg(long, default_value = games::DEFAULT, value_parser = PossibleValuesParser::new(games::names()))]
    game: String,
}

/// Lets a position start with a minus sign, without taking a mistyped option for one.
pub fn not_an_option(argument: &str) -> Result<String, &'static str> {
    if argument.starts_with("--") { Err("there is no such option") } else { Ok(argument.into()) }
}

impl QuestionArguments {
    /// Reads `POSITION`. Whatever is a position is taken as one, even if a file has that name.
    pub fn read(&self, argument: &str) -> Result<SubmitRequest, Failure> {
        let path = Path::new(argument);
        let is_file = input::is_stdin(path) || path.exists();
        if is_file && self.check(argument, "", None).is_err() {
            let text = input::read(path, FILE_LIMIT)?;
            return self.request(&text, "").map_err(|failure| failure.at(input::name(path)));
        }
        self.request(argument, "").map_err(|failure| {
            if looks_like_path(argument) {
                failure.at(format!("{} is neither a file nor a position", input::name(path)))
            } else {
                failure
            }
        })
    }

    /// The question on a line of a batch. Where the line says who starts, `--first` gives way.
    pub fn of_line(&self, line: &BatchLine) -> Result<SubmitRequest, Failure> {
        if let Some(flaw) = &line.flaw {
            return Err(Failure::BadInput(flaw.clone()));
        }
        let mut request = self.request(&line.position, &line.after)?;
        request.first = line.first.map(String::from).or(request.first);
        Ok(request)
    }

    /// The question about this text, after these moves and then those of `--after`.
    fn request(&self, position: &str, after: &str) -> Result<SubmitRequest, Failure> {
        let lists = [after].into_iter().chain(self.after.iter().map(String::as_str));
        let after = lists.filter(|list| !list.is_empty()).collect::<Vec<_>>().join(",");
        self.check(position, &after, self.first.clone())?;
        Ok(SubmitRequest {
            game: self.game.clone(),
            position: position.to_owned(),
            after,
            first: self.first.clone(),
            ..SubmitRequest::default()
        })
    }

    fn check(&self, position: &str, after: &str, first: Option<String>) -> Result<(), RulesError> {
        let request = Request { position: position.into(), after: after.into(), first };
        games::rules(&self.game).parse(&request).map(drop)
    }
}

/// Positions have no letters but `x`, so a name with two others in a row was meant as a file.
fn looks_like_path(argument: &str) -> bool {
    let is_letter = |byte: &u8| byte.is_ascii_alphabetic() && !byte.eq_ignore_ascii_case(&b'x');
    let has_word = argument.as_bytes().windows(2).any(|pair| pair.iter().all(is_letter));
    (has_word || argument.ends_with(".txt")) && !argument.contains(['\n', '|', '('])
}
