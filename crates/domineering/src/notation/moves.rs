//! The names of squares and moves.

use std::fmt;

use super::literal::Literal;

/// A square, counted from 0. Its name is its row's letters and its column's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Square {
    pub row: usize,
    pub column: usize,
}

/// What a move does to its term, as that term was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Action {
    /// Covers two squares, which are in reading order.
    Domino([Square; 2]),
    /// Replaces a value by this option of it.
    Value(Literal),
}

/// A move as it is written: `a2b2`, `2:a1b1` or `3:(1/2)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct MoveName {
    /// The term of the sum, counted from 1.
    pub(super) term: Option<usize>,
    pub(super) action: Action,
}

impl MoveName {
    /// The index of the term, in a name that a sum wrote itself.
    pub(super) fn term_index(&self) -> usize {
        self.term.map_or(0, |term| term - 1)
    }
}

/// `a` to `z`, then `aa`, `ab` and so on.
pub(super) fn row_name(row: usize) -> String {
    let letter = char::from(b'a' + (row % 26) as u8);
    if row < 26 { letter.to_string() } else { format!("{}{letter}", row_name(row / 26 - 1)) }
}

pub(super) fn split(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let ends_move = move |c: char| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth <= 0 && (c == ',' || c == ';' || c.is_whitespace())
    };
    list.split(ends_move).filter(|name| !name.is_empty())
}

/// Reads one move, or says why it is none.
pub(super) fn read(name: &str) -> Result<MoveName, String> {
    const FORM: &str = "a move names its two squares, like a2b2, or like 2:a1b1 in a sum";
    let (term, action) = match name.split_once(':') {
        Some((term, action)) => (Some(term.parse().map_err(|_| FORM)?), action),
        None => (None, name),
    };
    if action.starts_with('(') {
        return Ok(MoveName { term, action: Action::Value(Literal::read(action)?) });
    }
    let (one, rest) = take_square(action).ok_or(FORM)?;
    let (other, rest) = take_square(rest.strip_prefix('-').unwrap_or(rest)).ok_or(FORM)?;
    if !rest.is_empty() {
        return Err(FORM.to_owned());
    }
    Ok(MoveName { term, action: Action::Domino([one.min(other), one.max(other)]) })
}

fn take_square(text: &str) -> Option<(Square, &str)> {
    let (letters, rest) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic())?);
    let (digits, rest) =
        rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
    let row = letters.bytes().try_fold(0usize, |row, letter| {
        row.checked_mul(26)?.checked_add(usize::from(letter.to_ascii_lowercase() - b'a') + 1)
    })?;
    let column: usize = digits.parse().ok()?;
    Some((Square { row: row.checked_sub(1)?, column: column.checked_sub(1)? }, rest))
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", row_name(self.row), self.column + 1)
    }
}

impl fmt::Display for MoveName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(term) = self.term {
            write!(f, "{term}:")?;
        }
        match &self.action {
            Action::Domino([one, other]) => write!(f, "{one}{other}"),
            Action::Value(option) => write!(f, "({option})"),
        }
    }
}
