//! The file formats, and what they share: lines and words.

pub(crate) mod classics;
mod edges;
pub(crate) mod graph;
pub(crate) mod hypergraph;
pub(crate) mod links;
pub(crate) mod metis;
pub(crate) mod moves;
mod names;
pub(crate) mod pace;
pub(crate) mod pg;
pub(crate) mod psq;
mod rows;
pub(crate) mod sgf;
pub(crate) mod sizes;
mod spreadsheet;

use std::fmt::Display;

use crosscram_search::RulesError;

pub(crate) use self::names::{Names, plain};
use crate::bits::Vertex;
use crate::grid::Grid;
use crate::position::Position;
use crate::variant::Variant;

/// The longest text of a position.
pub const MAX_TEXT_BYTES: usize = 8 << 20;

/// The most edges in a graph, or vertices in all the sets of a hypergraph together.
pub(crate) const MAX_ENTRIES: usize = 1_000_000;

/// Those that open come first.
const BRACKETS: [char; 6] = ['{', '[', '(', '}', ']', ')'];

/// Those of graphs and hypergraphs.
const COMMENT_MARKS: &[&str] = &["#", "%", "//"];

pub(crate) type Result<T> = std::result::Result<T, RulesError>;

/// A position as a file has it, with the names of its vertices.
pub(crate) struct Named {
    pub position: Position,
    pub names: Vec<String>,
    /// In a Shannon game, where stones go on edges, the names of the graph's nodes.
    pub nodes: Vec<String>,
}

impl Named {
    pub fn new(position: Position, names: Vec<String>) -> Self {
        Self { position, names, nodes: Vec::new() }
    }

    pub fn on_grid(position: Position, grid: Grid) -> Self {
        Self::new(position, (0..grid.cells()).map(|cell| grid.name(cell)).collect())
    }
}

pub(crate) fn bad(message: impl Into<String>) -> RulesError {
    RulesError::BadInput(message.into())
}

pub(crate) fn wrong_game(own: Variant, asked: Variant) -> RulesError {
    bad(format!("this file is for --game {}, not {}", own.name(), asked.name()))
}

/// A user's word, made fit for a message.
pub(crate) fn quoted(word: &str) -> String {
    let shown: String =
        word.chars().take(40).map(|c| if c.is_control() { '\u{fffd}' } else { c }).collect();
    format!("`{shown}{}`", if word.chars().nth(40).is_some() { "…" } else { "" })
}

/// What editors and spreadsheets put between and around words.
fn is_separator(character: char) -> bool {
    character.is_whitespace()
        || crosscram_text::is_invisible(character)
        || matches!(character, ',' | ';' | '"' | '“' | '”' | '\x1a')
}

pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_separator).filter(|word| !word.is_empty())
}

/// A line of a file.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub number: usize,
    /// Without its comment, and without separators at its ends.
    pub text: &'a str,
    /// Without its comment only, so that a spreadsheet's empty columns still count.
    pub whole: &'a str,
}

/// Every line of a file, whichever way they end, with its comment, which runs from any of these marks.
fn split_comments<'a>(
    text: &'a str,
    comment_marks: &'a [&'a str],
) -> impl Iterator<Item = (Line<'a>, &'a str)> {
    let lines = || crosscram_text::lines(text);
    // Most long files have no comments, and are read several times over.
    let comment_marks: Vec<_> = comment_marks.iter().filter(|mark| text.contains(**mark)).collect();
    let has_numbered_names = comment_marks.contains(&&"#") && lines().any(shows_numbered_names);
    let read = move |(line, number): (&'a str, usize)| {
        let is_comment =
            |&(at, _): &(usize, &str)| !(has_numbered_names && numbers_a_name(line, at));
        let marks =
            comment_marks.iter().filter_map(|mark| line.match_indices(**mark).find(is_comment));
        let (whole, comment) = line.split_at(marks.min().map_or(line.len(), |(at, _)| at));
        (Line { number, text: whole.trim_matches(is_separator), whole }, comment)
    };
    lines().zip(1..).map(read)
}

/// The lines that have content, and the blank ones.
fn lines_and_blanks<'a>(
    text: &'a str,
    comment_marks: &'a [&'a str],
) -> impl Iterator<Item = Line<'a>> {
    // Spreadsheets may announce their separator, and text from Markdown may bring its fence.
    let is_aside = |line: &Line, comment: &str| {
        line.text.is_empty() && !comment.is_empty()
            || line.text.eq_ignore_ascii_case("sep=")
            || line.text.starts_with("```")
    };
    let lines = split_comments(text, comment_marks);
    lines.filter(move |(line, comment)| !is_aside(line, comment)).map(|(line, _)| line)
}

/// The lines that have content.
pub(crate) fn lines<'a>(
    text: &'a str,
    comment_marks: &'a [&'a str],
) -> impl Iterator<Item = Line<'a>> {
    lines_and_blanks(text, comment_marks).filter(|line| !line.text.is_empty())
}

/// Whether there is a `#` at this place as there is in `a#1`.
fn numbers_a_name(line: &str, at: usize) -> bool {
    line[at..].strip_prefix('#').is_some_and(|it| it.starts_with(char::is_numeric))
        && line[..at].ends_with(char::is_alphanumeric)
}

/// Whether it takes names such as `a#1` to make sense of the line: as a comment, the mark would
/// leave a single word, or hide another such name.
fn shows_numbered_names(line: &str) -> bool {
    let mut marks = line.match_indices('#').map(|(at, _)| at);
    marks.next().is_some_and(|first| {
        numbers_a_name(line, first)
            && !line[..first].contains(['%', '/'])
            && (words(&line[..first]).nth(1).is_none()
                || marks.next().is_some_and(|second| numbers_a_name(line, second)))
    })
}

impl<'a> Line<'a> {
    pub fn words(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        words(self.text)
    }

    pub fn error(&self, cause: impl Display) -> RulesError {
        bad(format!("line {}: {cause}", self.number))
    }

    /// The rest of a line that starts with `label:`.
    pub fn labelled(&self, label: &str) -> Option<Self> {
        let (start, text) = self.text.split_once(':')?;
        start.trim().eq_ignore_ascii_case(label).then_some(Self { text, ..*self })
    }

    /// Refuses a label or a spreadsheet's cell that would be taken for one more vertex.
    pub fn check_names(&self) -> Result<()> {
        let has_brackets = self.text.contains(BRACKETS);
        let is_label = |word: &&str| word.ends_with(':') || *word == "=" && !has_brackets;
        if let Some(label) = self.words().find(is_label) {
            return Err(self.error(format_args!(
                "{} is a label, or part of one; list only the vertices",
                quoted(label)
            )));
        }
        let cells = self.whole.split([',', ';', '\t']).map(str::trim);
        let mut texts = cells.filter_map(|cell| cell.strip_prefix('"')?.strip_suffix('"'));
        match texts.find(|text| {
            !text.contains('"')
                && !text.contains(BRACKETS)
                && *text != self.text
                && words(text).nth(1).is_some()
        }) {
            Some(name) => {
                Err(self.error(format_args!("{} is no name: it has a space", quoted(name))))
            }
            None => Ok(()),
        }
    }

    /// A whole number of at most `most`. `what` says what it counts or names.
    pub fn number(&self, word: &str, what: &str, most: usize) -> Result<usize> {
        let digits = word.strip_suffix(".0").unwrap_or(word);
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(self.error(format_args!("expected {what}, and found {}", quoted(word))));
        }
        let number = digits.parse().ok().filter(|&number| number <= most);
        number.ok_or_else(|| {
            self.error(format_args!("{} is too large for {what}; the most is {most}", quoted(word)))
        })
    }

    /// A vertex that is numbered from 1 to `count`.
    pub fn vertex(&self, word: &str, count: usize) -> Result<Vertex> {
        let number = self.number(word, "a vertex number", count)?.checked_sub(1);
        Ok(number.ok_or_else(|| self.error("vertices are numbered from 1, and this line has 0"))?
            as Vertex)
    }

    /// Refuses a file that has grown past [`MAX_ENTRIES`] by this line.
    pub fn check_entries(&self, entries: usize, what: &str) -> Result<()> {
        if entries > MAX_ENTRIES {
            return Err(self.error(format_args!("there are more than {MAX_ENTRIES} {what}")));
        }
        Ok(())
    }
}
