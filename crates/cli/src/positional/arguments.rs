//! Reads a question about a positional game from the command line and its files.

use std::path::Path;

use bytesize::ByteSize;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use crosscram_positional::{Format, MAX_TEXT_BYTES, Options, Setup, Variant};
use crosscram_search::Request;

use crate::failure::Failure;
use crate::{input, output};

use super::Asked;
use crate::games;

const FILE_LIMIT: ByteSize = ByteSize::b(MAX_TEXT_BYTES as u64);
const HEADING: &str = "Positional games";

#[derive(clap::Args, Clone, Default, PartialEq)]
pub struct PositionalArguments {
    /// Ask whether Player 1 wins in at most L of her own moves
    #[arg(long, value_name = "L", help_heading = HEADING)]
    within: Option<u32>,

    /// Also find the fewest moves in which Player 1 wins
    #[arg(long, help_heading = HEADING)]
    shortest: bool,

    /// One terminal of a graph
    #[arg(long, value_name = "VERTEX", help_heading = HEADING)]
    source: Option<String>,

    /// The other terminal
    #[arg(long, value_name = "VERTEX", help_heading = HEADING)]
    target: Option<String>,

    /// The file's format [default: by its name and content]
    #[arg(long, value_parser = format_parser(), help_heading = HEADING)]
    format: Option<Format>,
}

pub fn format_parser() -> impl TypedValueParser<Value = Format> {
    let names = PossibleValuesParser::new(Format::ALL.iter().map(|format| format.name()));
    names.map(|name| Format::named(&name).expect("it is one of the listed names"))
}

/// Reads a file of any positional game or graph, with the format that its name gives away.
pub fn read_file(path: &Path) -> Result<(String, Option<Format>), Failure> {
    let format =
        match path.extension().map(|ending| ending.to_string_lossy().to_lowercase()).as_deref() {
            Some("hgr" | "hmetis") => Some(Format::Hmetis),
            Some("g6" | "graph6") => Some(Format::Graph6),
            _ => None,
        };
    Ok((input::read(path, FILE_LIMIT)?, format))
}

impl PositionalArguments {
    /// Refuses these options, for a question about some other game.
    pub fn refuse(&self) -> Result<(), Failure> {
        if *self == Self::default() {
            return Ok(());
        }
        Err(Failure::BadInput("--within, --shortest, --source, --target and --format are for positional games; name one with --game".to_owned()))
    }

    /// Reads `POSITION`, if the game is a positional one or the file says that it is.
    pub fn read(
        &self,
        game: &str,
        argument: &str,
        after: String,
        first: Option<String>,
    ) -> Result<Option<Asked>, Failure> {
        let (path, named) = (Path::new(argument), Variant::named(game));
        let is_size =
            |variant| matches!(variant, Variant::Hex | Variant::Connect | Variant::BridgIt);
        let looks_like_size = || {
            !argument
                .contains(|c: char| c == '.' || c == '/' || c.is_alphabetic() && !"xX".contains(c))
        };
        let is_file = input::is_stdin(path) || !(named.is_some_and(is_size) && looks_like_size());
        let has_pg_name = path.is_file()
            && path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("pg"));
        let (text, format) = match named {
            Some(_) if is_file => read_file(path)?,
            Some(_) => (argument.to_owned(), None),
            // Anything else can be read only once, and is left for the game that was named.
            None if has_pg_name => read_file(path)?,
            None if path.is_file() => read_file(path).unwrap_or_default(),
            None => Default::default(),
        };
        let variant = match (named, Variant::of_file(&text).or(has_pg_name.then_some(Variant::Pg)))
        {
            (
                Some(
                    Variant::Hex
                    | Variant::GeneralizedHex
                    | Variant::MakerBreaker
                    | Variant::MakerMaker,
                ),
                Some(Variant::Pg),
            ) => {
                output::note("a .pg file carries its own rules, which replace --game");
                Variant::Pg
            }
            (None, Some(variant)) if game != games::DEFAULT => {
                return Err(Failure::BadInput(format!(
                    "this file is for --game {}, not {game}",
                    variant.name()
                ))
                .at(input::name(path)));
            }
            (Some(variant), _) | (None, Some(variant)) => variant,
            (None, None) => return self.refuse().map(|()| None),
        };

        let mut options = Options::default();
        (options.within, options.format) = (self.within, self.format.or(format));
        (options.source, options.target) = (self.source.clone(), self.target.clone());
        let request =
            Request { position: options.attach(&text), after: after.clone(), first: first.clone() };
        let place =
            |failure: Failure| if is_file { failure.at(input::name(path)) } else { failure };
        let setup = Setup::read(variant, &request).map_err(|error| place(error.into()))?;
        Ok(Some(Asked { variant, setup, text, options, after, first, shortest: self.shortest }))
    }
}
