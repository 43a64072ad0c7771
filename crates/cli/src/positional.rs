//! Questions about positional games. Unlike Domineering's, one of them may take several searches:
//! for a win, then for a draw, then for the shortest win.

mod batch;
mod inquiry;
mod play;
mod report;

use std::path::Path;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use crosscram_positional::{Format, MAX_TEXT_BYTES, Options, Setup, Variant};
use crosscram_protocol::Client;
use crosscram_protocol::v1::{QuestionState, SubmitRequest};
use crosscram_search::{Control, Request};

pub use batch::solve_batch;
pub use report::{Verdict, sentence};

use crate::certificate::{self, Destination};
use crate::failure::Failure;
use crate::local::{LocalArguments, Session};
use crate::signals::Signals;
use crate::{input, output};
use inquiry::Inquiry;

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

/// Runs a search outside any session, and stops it after this long.
pub fn with_time_limit<T>(limit: Duration, search: impl FnOnce(&Control) -> T) -> T {
    let control = &Control::default();
    thread::scope(|scope| {
        let (_running, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            let _ = ended.recv_timeout(limit);
            control.stop();
        });
        search(control)
    })
}

/// A question about a positional game, checked.
pub struct Asked {
    pub variant: Variant,
    pub setup: Setup,
    text: String,
    options: Options,
    after: String,
    first: Option<String>,
    shortest: bool,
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
        let (text, format) = match named {
            Some(_) if is_file => read_file(path)?,
            Some(_) => (argument.to_owned(), None),
            // Anything else can be read only once, and is left for the game that was named.
            None if path.is_file() => read_file(path).unwrap_or_default(),
            None => Default::default(),
        };
        let has_pg_name = path.is_file()
            && path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("pg"));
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

impl Asked {
    /// The question with these changes to its options.
    fn request(&self, change: impl FnOnce(&mut Options)) -> SubmitRequest {
        let mut options = self.options.clone();
        change(&mut options);
        SubmitRequest {
            game: self.variant.name().to_owned(),
            position: options.attach(&self.text),
            after: self.after.clone(),
            first: self.first.clone(),
            ..SubmitRequest::default()
        }
    }

    /// The question as one search, for a command that cannot follow it with others.
    pub fn single_request(&self) -> Result<SubmitRequest, Failure> {
        if self.shortest {
            return Err(Failure::BadInput("--shortest takes several searches, which only `solve` and a waiting `submit` make; use --within".into()));
        }
        Ok(self.request(|_| {}))
    }

    /// Answers in this process. A certificate is for the question as it was put.
    pub async fn solve(
        &self,
        local: &LocalArguments,
        json: bool,
        proof: Option<&Path>,
    ) -> Result<(), Failure> {
        let destination = proof.map(Destination::file).transpose()?;
        let work = async |session: &Session| {
            let started = Instant::now();
            let state = self.solve_in(session, local.time_limit, json, None).await?;
            let Some(destination) = destination else { return Ok(()) };
            let statements = certificate::statements(&self.request(|_| {}), &state)?;
            let left = local.time_limit.unwrap_or(Duration::MAX).saturating_sub(started.elapsed());
            certificate::write_within(left, session.client(), state.id, statements, destination)
                .await
        };
        local.run(work).await
    }

    /// Answers in a session that is open already, perhaps as a line of a batch.
    async fn solve_in(
        &self,
        session: &Session,
        time_limit: Option<Duration>,
        json: bool,
        line: Option<usize>,
    ) -> Result<QuestionState, Failure> {
        let inquiry = Inquiry::run(self, session.client(), 0, time_limit).await?;
        let checked = session.check(&inquiry.last);
        if checked.is_err() && line.is_some() {
            session.abandon(&inquiry.last).await?;
        }
        report::print(self, &inquiry, &checked, report::Form { json, line, id: None })?;
        checked.map(|()| inquiry.main)
    }

    /// Answers on a cluster, and returns the question's number. Ctrl-C leaves it running there.
    pub async fn submit(
        &self,
        client: &Client,
        split_depth: u32,
        json: bool,
    ) -> Result<u64, Failure> {
        let mut signals = Signals::listen()?;
        let inquiry = tokio::select! {
            inquiry = Inquiry::run(self, client, split_depth, None) => inquiry?,
            signal = signals.next() => {
                return Err(Failure::Stopped(signal, "the question goes on; `status` shows its number".to_owned()));
            }
        };
        let checked = crate::answer::check(&inquiry.last);
        report::print(
            self,
            &inquiry,
            &checked,
            report::Form { json, line: None, id: Some(inquiry.main.id) },
        )?;
        checked.map(|()| inquiry.main.id)
    }
}
