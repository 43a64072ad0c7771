//! The file formats, and what they share: lines, words and names.

mod edges;
pub(crate) mod graph;
pub(crate) mod hypergraph;
pub(crate) mod pg;
pub(crate) mod sgf;
pub(crate) mod sizes;

use std::collections::HashMap;
use std::fmt::Display;

use crosscram_search::RulesError;

use crate::bits::Vertex;
use crate::board::MAX_VERTICES;
use crate::grid::Grid;
use crate::position::Position;

/// The longest text of a position.
pub const MAX_TEXT_BYTES: usize = 8 << 20;

/// The most edges in a graph, or vertices in all the sets of a hypergraph together.
pub(crate) const MAX_ENTRIES: usize = 1_000_000;

/// Those that open come first.
const BRACKETS: [char; 6] = ['{', '[', '(', '}', ']', ')'];

const MAX_NAME_CHARS: usize = 64;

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

/// A user's word, made fit for a message.
pub(crate) fn quoted(word: &str) -> String {
    let shown: String =
        word.chars().take(40).map(|c| if c.is_control() { '\u{fffd}' } else { c }).collect();
    format!("`{shown}{}`", if word.chars().nth(40).is_some() { "…" } else { "" })
}

/// What editors and spreadsheets put between and around words.
fn is_separator(character: char) -> bool {
    character.is_whitespace()
        || matches!(character, ',' | ';' | '"' | '“' | '”' | '\u{feff}' | '\u{200b}' | '\x1a')
}

pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_separator).filter(|word| !word.is_empty())
}

/// A line with something on it.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub number: usize,
    /// Without its comment, and without separators at its ends.
    pub text: &'a str,
    /// Without its comment only, so that a spreadsheet's empty columns still count.
    pub whole: &'a str,
}

/// The lines of a file, whichever way they end. A comment runs from any of these marks.
pub(crate) fn lines<'a>(
    text: &'a str,
    comment_marks: &'a [&'a str],
) -> impl Iterator<Item = Line<'a>> {
    let lines = || text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'));
    let has_numbered_names = lines().any(shows_numbered_names);
    let read = move |(line, number): (&'a str, usize)| {
        let is_comment =
            |&(at, _): &(usize, &str)| !(has_numbered_names && numbers_a_name(line, at));
        let marks =
            comment_marks.iter().filter_map(|mark| line.match_indices(mark).find(is_comment));
        let whole = &line[..marks.min().map_or(line.len(), |(at, _)| at)];
        Line { number, text: whole.trim_matches(is_separator), whole }
    };
    // Spreadsheets may announce their separator, and text from Markdown may bring its fence.
    let is_content = |line: &Line| {
        !(line.text.is_empty()
            || line.text.eq_ignore_ascii_case("sep=")
            || line.text.starts_with("```"))
    };
    lines().zip(1..).map(read).filter(is_content)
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
        if let Some(label) = self.words().find(|word| word.ends_with(':')) {
            return Err(
                self.error(format_args!("{} is a label; list only the vertices", quoted(label)))
            );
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

/// Vertices, numbered in the order in which a file names them. Names are kept in lower case.
#[derive(Default)]
pub(crate) struct Names {
    pub list: Vec<String>,
    /// With the first spelling.
    places: HashMap<String, (Vertex, String)>,
}

impl Names {
    pub fn numbered(numbers: impl Iterator<Item = usize>) -> Self {
        let list: Vec<String> = numbers.map(|number| number.to_string()).collect();
        let places = (0..).zip(&list).map(|(vertex, name)| (name.clone(), (vertex, name.clone())));
        Self { places: places.collect(), list }
    }

    pub fn count(&self) -> u16 {
        self.list.len() as u16
    }

    pub fn get(&self, name: &str) -> Option<Vertex> {
        self.places.get(&name.to_lowercase()).map(|&(vertex, _)| vertex)
    }

    /// The vertex with this name, which may be new.
    pub fn add(&mut self, name: &str, line: &Line<'_>) -> Result<Vertex> {
        let folded = name.to_lowercase();
        match self.places.get(&folded) {
            Some((vertex, spelling)) if spelling == name => return Ok(*vertex),
            // Taking `a` and `A` for one vertex or for two could each answer for the wrong board.
            Some((_, spelling)) => {
                let (name, spelling) = (quoted(name), quoted(spelling));
                return Err(line.error(format_args!("{name} differs from {spelling} only in case; spell one vertex one way, or rename one of two")));
            }
            None => {}
        }
        let twin = name.strip_suffix(".0").map_or_else(|| format!("{name}.0"), str::to_owned);
        if name.parse::<f64>().is_ok() && self.places.contains_key(&twin) {
            let (name, twin) = (quoted(name), quoted(&twin));
            return Err(line.error(format_args!(
                "{name} and {twin} could be one vertex or two; spell it one way"
            )));
        }
        if name.chars().count() > MAX_NAME_CHARS || name.contains(char::is_control) {
            let name = quoted(name);
            return Err(line.error(format_args!(
                "{name} is no name: a name has at most {MAX_NAME_CHARS} printable characters"
            )));
        }
        if self.list.len() == MAX_VERTICES {
            return Err(line.error(format_args!("there are more than {MAX_VERTICES} vertices")));
        }
        self.places.insert(folded.clone(), (self.count(), name.to_owned()));
        self.list.push(folded);
        Ok(self.count() - 1)
    }
}
