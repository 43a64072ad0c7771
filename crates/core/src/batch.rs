//! Files with one question a line.

use std::path::{Path, PathBuf};

use bytesize::ByteSize;
use crosscram_domineering::{BatchLine, read_batch};
use crosscram_positional::{Variant, detect};
use crosscram_protocol::printable;

use crate::answer::Answer;
use crate::error::{Error, Result};
use crate::game::Player;
use crate::input;
use crate::question::board::may_need_values;
use crate::question::{Question, Source, Terms};
use crate::session::Session;

const FILE_LIMIT: ByteSize = ByteSize::mib(16);

/// The questions in some files.
pub struct Batch {
    /// In the order of the files.
    pub lines: Vec<Line>,
    /// What was skipped.
    pub notes: Vec<String>,
    /// All that the questions share.
    terms: Terms,
}

/// A line of a batch.
pub struct Line {
    /// Its file's name.
    pub file: String,
    /// Its number there.
    pub number: usize,
    content: BatchLine,
}

impl Batch {
    /// Reads the files. Each line replaces the position of `pattern`, and its moves come first.
    pub fn read(paths: &[PathBuf], pattern: &Question) -> Result<Self> {
        let read = |path: &PathBuf| Ok((input::name(path), input::read(path, FILE_LIMIT)?));
        let files = paths.iter().map(read).collect::<Result<Vec<_>>>()?;
        let (terms, mut lines, mut notes) = (pattern.terms().clone(), Vec::new(), Vec::new());
        let is_positional = terms.game.is_positional();
        if !is_positional {
            terms.refuse_positional_options()?;
        }
        for (file, text) in files {
            let batch = if is_positional {
                read_names(&text, terms.game.variant())
            } else {
                read_batch(&text)
            };
            if batch.is_empty() && !is_positional {
                return Err(Error::bad_input("there is no position in the file").at(file));
            }
            for content in batch {
                let number = content.number;
                if content.is_heading {
                    let text = printable(&content.position);
                    notes.push(format!("{file}, line {number}: skipping the heading `{text}`"));
                } else {
                    lines.push(Line { file: file.clone(), number, content });
                }
            }
        }
        Ok(Self { lines, notes, terms })
    }

    /// Opens the store, and divides the memory as the lines need it.
    pub fn prepare(&self, session: &Session) -> Result<()> {
        let needs_values = |line: &Line| may_need_values(&line.content.position);
        if !self.terms.game.is_positional() && self.lines.iter().any(needs_values) {
            session.cluster_beside_values()?;
        }
        session.cluster().map(drop)
    }

    /// The question of a line.
    pub fn question(&self, line: &Line) -> Result<Question> {
        let BatchLine { position, after, first, flaw, .. } = &line.content;
        flaw.as_ref().map_or(Ok(()), |flaw| Err(Error::bad_input(flaw)))?;
        let mut terms = Terms { after: after.clone(), ..self.terms.clone() };
        terms.first = first.map(String::from).or(terms.first);
        terms.position = match terms.game.is_positional() {
            true => Source::Argument(position.clone()),
            false => Source::Text(position.clone()),
        };
        Ok(Question::of(terms).after(&self.terms.after))
    }
}

impl Line {
    /// Its position, as it is written.
    pub fn position(&self) -> &str {
        &self.content.position
    }

    /// Fails if the file itself expects another answer.
    pub fn check(&self, answer: Answer) -> Result<Answer> {
        let is_denied = |&&(mover, wins): &&(&str, bool)| {
            answer.finding(Player::named(mover)).is_some_and(|it| it.holds() != Some(wins))
        };
        let denied = self.content.expected.iter().find(is_denied);
        let Some((mover, wins)) = denied else { return Ok(answer) };
        let claim = if *wins { "win" } else { "lose" };
        let wrong = format!("the file wrongly expects {mover} to {claim} moving first");
        Err(Error::failed(wrong).with(answer))
    }
}

/// A positional game's batch, whose lines are sizes, links, or the names of boards or files.
fn read_names(text: &str, variant: Option<Variant>) -> Vec<BatchLine> {
    let read = |(number, text): (usize, &str)| {
        // A file's name may look like anything, a comment included.
        let mut line = BatchLine::default();
        match text.trim() {
            name if name.starts_with(['#', '%']) => return None,
            name if Path::new(name).exists() || detect::is_inline(None, name) => {
                line.position = name.to_owned()
            }
            other => line = read_batch(other).pop()?,
        }
        line.number = number;
        Some(line)
    };
    let lines = crosscram_text::lines(text);
    let mut batch: Vec<_> = (1..).zip(lines).filter_map(read).collect();
    if let [first, second, ..] = &mut batch[..] {
        let is_file = |line: &BatchLine| Path::new(&line.position).exists();
        let is_prose = !first.position.contains(|c: char| c.is_numeric() || "./".contains(c));
        let is_above_size = second.position.starts_with(char::is_numeric) && !is_file(second);
        let is_board = is_file(first) || detect::is_named_board(variant, &first.position);
        first.is_heading = is_prose && !is_board && is_above_size;
    }
    batch
}
