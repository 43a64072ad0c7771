//! Turns a command's arguments into a question, and checks it before any work starts.

use std::path::Path;

use bytesize::ByteSize;
use clap::builder::PossibleValuesParser;
use crosscram_domineering::{BatchLine, Content, Written, WrittenTerm};
use crosscram_protocol::v1::SubmitRequest;
use crosscram_search::{Request, RulesError};
use crosscram_theory::Size;
use crosscram_values::{Dyadic, Side};

use crate::failure::Failure;
use crate::positional::{Asked, PositionalArguments};
use crate::{games, input};

const FILE_LIMIT: ByteSize = ByteSize::kib(256);
/// The longest short side, and the longest long side, of a rectangle that rules may answer.
const HUGE_SIDES: (usize, usize) = (16, 1_000_000_000);

pub const POSITION_HELP: &str =
    "A size (2x31), a grid (\"..#|...\"), a sum (\"2x13 - 2x9 + (1/2)\"), a file, or - for stdin";

/// What is asked about a position.
#[derive(clap::Args)]
pub struct QuestionArguments {
    /// Moves to play first, by either player, such as a2b2,a5a6
    #[arg(long, value_name = "MOVES")]
    after: Vec<String>,

    /// Who starts: v (Vertical, Left) or h (Horizontal, Right); in a positional game, its player
    #[arg(long, value_name = "v|h")]
    first: Option<String>,

    /// The game
    #[arg(long, default_value = games::DEFAULT, value_parser = PossibleValuesParser::new(games::names()))]
    game: String,

    #[command(flatten)]
    positional: PositionalArguments,
}

/// Lets a position start with a minus sign, without taking a mistyped option for one.
pub fn not_an_option(argument: &str) -> Result<String, &'static str> {
    if argument.starts_with("--") { Err("there is no such option") } else { Ok(argument.into()) }
}

/// A question, by the way in which it is answered.
pub enum Question {
    Search(SubmitRequest),
    /// A sum with a value that is not a number, and who starts.
    Exact(Written, Vec<Side>),
    /// A rectangle that is too large to search, and who starts.
    Huge(Size, Vec<Side>),
}

impl QuestionArguments {
    /// Reads `POSITION`, if `--game` or the file makes it one of a positional game.
    pub fn read_positional(&self, argument: &str) -> Result<Option<Asked>, Failure> {
        self.positional.read(&self.game, argument, self.moves(""), self.first.clone())
    }

    /// The same for a line of a batch, where `--game` must name one.
    pub fn positional_line(&self, line: &BatchLine) -> Result<Asked, Failure> {
        let (after, first) = (self.moves(&line.after), self.first.clone());
        let asked = self.positional.read(&self.game, &line.position, after, first)?;
        Ok(asked.expect("--game names a positional game"))
    }

    /// Whether `--game` names a positional game. If not, their options are refused.
    pub fn is_positional(&self) -> Result<bool, Failure> {
        match crosscram_positional::Variant::named(&self.game) {
            Some(_) => Ok(true),
            None => self.positional.refuse().map(|()| false),
        }
    }

    pub fn require_first(&self) -> Result<(), Failure> {
        let missing = || Failure::BadInput("say who starts, with --first v or --first h".into());
        self.first.as_ref().map(drop).ok_or_else(missing)
    }

    /// Reads `POSITION` as a question for the search.
    pub fn read(&self, argument: &str) -> Result<SubmitRequest, Failure> {
        if let Some(asked) = self.read_positional(argument)? {
            return asked.single_request();
        }
        let is_position = || self.check(argument, "", None).is_ok();
        read_argument(argument, is_position, |text| self.request(text, "", self.first.as_deref()))
    }

    /// Reads `POSITION`, which may be beyond the search.
    pub fn read_any(&self, argument: &str) -> Result<Question, Failure> {
        let is_position = || Written::read(argument, "").is_ok() || huge(argument).is_some();
        read_argument(argument, is_position, |text| self.question(text, "", self.first.as_deref()))
    }

    /// Reads `POSITION` for its exact value, with the player who starts.
    pub fn read_exact(&self, argument: &str) -> Result<(Written, Side), Failure> {
        if self.game != games::DEFAULT {
            return Err(Failure::BadInput(format!("only {} has exact values", games::DEFAULT)));
        }
        let first = Written::read_player(self.first.as_deref().unwrap_or_default())?;
        Ok((read_written(argument, &self.after)?, first))
    }

    /// The question on a line of a batch. Where the line says who starts, `--first` gives way.
    pub fn of_line(&self, line: &BatchLine) -> Result<Question, Failure> {
        match &line.flaw {
            Some(flaw) => Err(Failure::BadInput(flaw.clone())),
            None => {
                self.question(&line.position, &line.after, line.first.or(self.first.as_deref()))
            }
        }
    }

    fn question(
        &self,
        position: &str,
        after: &str,
        first: Option<&str>,
    ) -> Result<Question, Failure> {
        if self.game == games::DEFAULT && may_need_values(position) {
            let starters = starters(first)?;
            let moves = self.moves(after);
            if let Some(size) = huge(position).filter(|_| moves.is_empty()) {
                return Ok(Question::Huge(size, starters));
            }
            let written = Written::read(position, &moves)?;
            let is_game = |term: &WrittenTerm| matches!(&term.content, Content::Value(text) if text.parse::<Dyadic>().is_err());
            if written.terms().iter().any(is_game) {
                return Ok(Question::Exact(written, starters));
            }
        }
        self.request(position, after, first).map(Question::Search)
    }

    /// These moves, and then those of `--after`.
    fn moves(&self, after: &str) -> String {
        let lists = [after].into_iter().chain(self.after.iter().map(String::as_str));
        lists.filter(|list| !list.is_empty()).collect::<Vec<_>>().join(",")
    }

    fn request(
        &self,
        position: &str,
        after: &str,
        first: Option<&str>,
    ) -> Result<SubmitRequest, Failure> {
        let (after, first) = (self.moves(after), first.map(String::from));
        self.check(position, &after, first.clone())
            .map_err(|error| self.explain(position, error))?;
        Ok(SubmitRequest {
            game: self.game.clone(),
            position: position.to_owned(),
            after,
            first,
            ..SubmitRequest::default()
        })
    }

    /// Says what can be done about a rectangle that is too large to search.
    fn explain(&self, position: &str, error: RulesError) -> Failure {
        let is_too_large = |(rows, columns)| !Size { rows, columns }.is_searchable();
        match Written::read_size(position).filter(|&(rows, columns)| rows.min(columns) > 0) {
            Some(size) if self.game == games::DEFAULT && is_too_large(size) => {
                Failure::BadInput(format!(
                    "{error}; beyond that, `solve` without --proof answers empty strips up to {} wide and 10^9 long",
                    HUGE_SIDES.0
                ))
            }
            _ => error.into(),
        }
    }

    fn check(&self, position: &str, after: &str, first: Option<String>) -> Result<(), RulesError> {
        let request = Request { position: position.into(), after: after.into(), first };
        games::rules(&self.game).parse(&request).map(drop)
    }
}

/// The player of this name, or else both.
pub fn starters(first: Option<&str>) -> Result<Vec<Side>, Failure> {
    Ok(match first {
        Some(name) => vec![Written::read_player(name)?],
        None => vec![Side::Left, Side::Right],
    })
}

/// A quick test that passes every position which is not for the search.
pub fn may_need_values(position: &str) -> bool {
    position.contains('(') || huge(position).is_some()
}

/// A rectangle that the search does not take, and that smaller ones might settle.
fn huge(position: &str) -> Option<Size> {
    let (rows, columns) = Written::read_size(position)?;
    let is_strip = rows.min(columns) <= HUGE_SIDES.0 && rows.max(columns) <= HUGE_SIDES.1;
    Some(Size { rows, columns }).filter(|size| is_strip && !size.is_searchable())
}

/// Reads `POSITION` in Domineering, for work other than the search.
pub fn read_written(argument: &str, after: &[String]) -> Result<Written, Failure> {
    let is_position = || Written::read(argument, "").is_ok();
    read_argument(argument, is_position, |text| Ok(Written::read(text, &after.join(","))?))
}

/// Whatever is a position is taken as one, even if a file has that name.
fn read_argument<T>(
    argument: &str,
    is_position: impl Fn() -> bool,
    read: impl Fn(&str) -> Result<T, Failure>,
) -> Result<T, Failure> {
    let path = Path::new(argument);
    if (input::is_stdin(path) || path.exists()) && !is_position() {
        return read(&input::read(path, FILE_LIMIT)?)
            .map_err(|failure| failure.at(input::name(path)));
    }
    read(argument).map_err(|failure| {
        if looks_like_path(argument) {
            failure.at(format!("{} is neither a file nor a position", input::name(path)))
        } else {
            failure
        }
    })
}

/// Positions have no letters but `x`, so a name with two others in a row was meant as a file.
fn looks_like_path(argument: &str) -> bool {
    let is_letter = |byte: &u8| byte.is_ascii_alphabetic() && !byte.eq_ignore_ascii_case(&b'x');
    let has_word = argument.as_bytes().windows(2).any(|pair| pair.iter().all(is_letter));
    (has_word || argument.ends_with(".txt")) && !argument.contains(['\n', '|', '('])
}
