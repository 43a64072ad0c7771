//! Tells the lines of a file apart: rows, titles and comments.
//!
//! Skipping a mistyped row as if it were a title would answer for the wrong board. So a line is
//! skipped only when it is clearly prose, and any doubt ends in an error.

use crosscram_search::RulesError;
use crosscram_text::is_invisible;

use super::bad;

/// A line that is not blank.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line<'a> {
    /// Counted from 1, or 0 where the text has no other line and messages need not name it.
    pub number: usize,
    /// Without any comment at its end.
    pub text: &'a str,
}

/// The lines that are not blank, whichever way they end.
pub(super) fn split(text: &str) -> impl Iterator<Item = Line<'_>> {
    const DOS_END_OF_FILE: char = '\x1a';
    crosscram_text::lines(text.trim_end_matches(DOS_END_OF_FILE))
        .zip(1..)
        .map(|(text, number)| Line { number, text: without_end_comment(text) })
        .filter(|line| !line.content().is_empty())
}

/// Whether a character draws squares. Spreadsheets turn three dots into an ellipsis.
pub(super) fn is_cell(character: char) -> bool {
    matches!(character, '.' | '#' | 'X' | 'x' | '…')
}

pub(super) fn is_row_break(character: char) -> bool {
    matches!(character, '|' | '/')
}

pub(super) fn is_minus(character: char) -> bool {
    matches!(character, '-' | '−' | '–')
}

pub(super) fn is_sign(character: char) -> bool {
    character == '+' || is_minus(character)
}

/// What a spreadsheet puts between its columns.
pub(super) fn is_delimiter(character: char) -> bool {
    matches!(character, ',' | ';' | '\t')
}

/// What editors and spreadsheets put around content.
pub(super) fn is_padding(character: char) -> bool {
    character.is_whitespace()
        || is_delimiter(character)
        || is_invisible(character)
        || matches!(character, '"' | '\'' | '“' | '”')
}

fn tokens(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_padding).filter(|token| !token.is_empty())
}

/// Whether the text has a word, other than a run of the marks that people draw boards with.
fn has_word(text: &str) -> bool {
    text.split(|character: char| !character.is_alphanumeric()).any(|run| {
        run.chars().count() > 1 && run.chars().any(|character| !"xXoOvVhH01".contains(character))
    })
}

fn starts_with_squares(text: &str) -> bool {
    tokens(text).next().is_some_and(|token| {
        token.chars().all(is_cell)
            || token.starts_with(['.', '|', '/'])
            || token.contains(['|', '…'])
            || token.contains("..")
    })
}

fn starts_with_added_term(text: &str) -> bool {
    let starts_term = |c: char| is_cell(c) || c.is_ascii_digit() || c == '(';
    let after_sign = text.trim_start().strip_prefix(is_sign);
    after_sign.is_some_and(|term| term.trim_start().starts_with(starts_term))
}

fn without_end_comment(line: &str) -> &str {
    let opens_comment = |&(at, marker): &(usize, &str)| {
        let (before, after) = (&line[..at], &line[at + marker.len()..]);
        before.ends_with(char::is_whitespace)
            && after.starts_with([' ', '\u{a0}'])
            && after.trim_start().starts_with(char::is_alphabetic)
            && tokens(after).next().is_some_and(has_word)
            && before.contains(|character| !is_padding(character) && character != '#')
    };
    line.match_indices(['#', '%']).find(opens_comment).map_or(line, |(at, _)| &line[..at])
}

impl<'a> Line<'a> {
    /// The line without the padding at its ends.
    pub fn content(&self) -> &'a str {
        self.text.trim_matches(is_padding)
    }

    /// Whether the line draws squares and nothing else. Such a line is never a comment.
    pub fn is_rows(&self) -> bool {
        self.text.contains(is_cell)
            && self.text.chars().all(|c| is_cell(c) || is_row_break(c) || is_padding(c))
    }

    /// Whether the line is prose behind a comment mark.
    pub fn is_comment(&self) -> bool {
        let content = self.content();
        if self.is_rows() {
            return false;
        }
        let text = content.trim_start_matches('#');
        let is_marked = text.len() < content.len();
        let is_prose = has_word(text) || (text.starts_with(' ') && !text.contains(['.', '#']));
        content.starts_with('%')
            || content.starts_with("//")
            || (is_marked
                && is_prose
                && !starts_with_squares(text)
                && !starts_with_added_term(text))
    }

    /// Whether the line is prose without a comment mark.
    pub fn is_title(&self) -> bool {
        let content = self.content();
        has_word(content) && !content.starts_with('#') && !starts_with_squares(content)
    }

    /// Whether the line could be a row of this width with some squares mistyped.
    pub fn could_be_row(&self, width: usize) -> bool {
        let lengths: Vec<usize> = tokens(self.text).map(|token| token.chars().count()).collect();
        self.text.contains(['.', '#']) && (lengths == [width] || lengths == vec![1; width])
    }

    /// An error at the start of `part`, which is a slice of this line.
    pub fn error_at(&self, part: &str, cause: impl AsRef<str>) -> RulesError {
        let offset = part.as_ptr().addr() - self.text.as_ptr().addr();
        let character = self.text[..offset].chars().filter(|&c| !is_invisible(c)).count() + 1;
        match self.number {
            0 => bad(format!("character {character}: {}", cause.as_ref())),
            line => bad(format!("line {line}, character {character}: {}", cause.as_ref())),
        }
    }

    /// An error at the start of the line.
    pub fn error(&self, cause: impl AsRef<str>) -> RulesError {
        self.error_at(self.content(), cause)
    }
}
