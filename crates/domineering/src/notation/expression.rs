//! A position on one line: sizes, grids and values, added and subtracted.

use super::lines::{Line, is_cell, is_minus, is_row_break, is_sign};
use super::literal::Literal;
use super::sum::{Summand, Term};
use super::{Result, Sum, bad, quoted, rows};
use crate::Grid;

pub(super) const SECOND_POSITION: &str =
    "a second position starts here; `solve --batch` reads one position a line";
const FORMS: &str = "a size such as 2x31, a grid such as ..#|..., or a value such as (3/2)";
pub(super) const TIMES: [char; 4] = ['x', 'X', '×', '*'];
const MAX_TERMS: usize = 64;

/// Reads the one line that is neither a title nor a comment.
pub(super) fn read_lines(lines: &[Line]) -> Result<Sum> {
    let lines: Vec<&Line> = lines.iter().filter(|line| !line.is_comment()).collect();
    let mut positions = lines.iter().filter(|line| !is_heading(line));
    let Some(line) = positions.next().or(lines.first()) else {
        return Err(bad(format!("there is no position: expected {FORMS}")));
    };
    let sum = read(line)?;
    positions.next().map_or(Ok(sum), |second| Err(second.error(SECOND_POSITION)))
}

/// Whether the line is a title that nobody could have meant as a position.
pub(super) fn is_heading(line: &Line) -> bool {
    let content = line.content();
    let second = content.chars().nth(1);
    line.is_title()
        && cgsuite_call(content).is_none()
        && content.starts_with(char::is_alphabetic)
        && content.split(|c: char| !c.is_alphabetic()).any(|word| word.chars().count() > 2)
        && !(content.starts_with(is_cell) && second.is_some_and(|c| !c.is_alphabetic()))
}

/// Refuses a title of a drawn board that is itself a position, unless it is that board's size.
pub(super) fn check_title(title: &Line, board: &Grid) -> Result<()> {
    let content = title.content();
    if content.starts_with(is_sign) || content.ends_with(is_sign) {
        let inner = content.trim_matches(is_sign).trim();
        if read(&Line { text: inner, ..*title }).is_ok() {
            return Err(title.error("a sum stands on one line, with `|` between a grid's rows"));
        }
    }
    let size = (board.rows(), board.columns());
    if read(title).is_ok() && read_size(title, content).ok() != Some(size) {
        let cause = format!(
            "{} is a position, and so is the {}x{} grid; `solve --batch` reads one position a line",
            quoted(content),
            size.0,
            size.1
        );
        return Err(title.error(cause));
    }
    Ok(())
}

fn read(line: &Line) -> Result<Sum> {
    let mut terms = Vec::new();
    let mut rest = line.content();
    while !rest.is_empty() {
        if terms.len() == MAX_TERMS {
            return Err(line.error_at(rest, format!("a sum has at most {MAX_TERMS} terms")));
        }
        let negated = rest.starts_with(is_minus);
        rest = rest.strip_prefix(is_sign).unwrap_or(rest).trim_start();
        let (text, after) = rest.split_at(term_length(rest));
        terms.push(Term { negated, summand: read_term(line, text.trim_end())? });
        rest = after;
    }
    Ok(Sum::new(terms))
}

/// A term runs to the next sign outside brackets.
fn term_length(text: &str) -> usize {
    let mut depth = 0;
    let ends_term = |character| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        depth <= 0 && is_sign(character)
    };
    text.find(ends_term).unwrap_or(text.len())
}

fn read_term(line: &Line, text: &str) -> Result<Summand> {
    if let Some(call) = cgsuite_call(text) {
        return read_cgsuite(line, call).map(Summand::Board);
    }
    match text.chars().next() {
        Some('(') => {
            Literal::read(text).map(Summand::Value).map_err(|why| line.error_at(text, why))
        }
        Some('0'..='9') => {
            let (rows, columns) = read_size(line, text)?;
            Ok(Summand::Board(Grid::from_fn(rows, columns, |_, _| true)))
        }
        Some(first) if is_cell(first) || is_row_break(first) || text.contains(".|") => {
            rows::read_part(line, text).map(Summand::Board)
        }
        Some(_) => Err(line.error_at(text, format!("{} is not {FORMS}", quoted(text)))),
        None => Err(line.error_at(text, format!("expected {FORMS}"))),
    }
}

fn read_size(line: &Line, text: &str) -> Result<(usize, usize)> {
    let Some((rows, columns)) = text.split_once(TIMES) else {
        return Err(line.error_at(text, format!("{} is not {FORMS}", quoted(text))));
    };
    Ok((
        read_side(line, rows.trim_end(), "rows")?,
        read_side(line, columns.trim_start(), "columns")?,
    ))
}

fn read_side(line: &Line, digits: &str, what: &str) -> Result<usize> {
    let most = Grid::MAX_SIDE;
    let cause = if digits.is_empty() {
        format!("the number of {what} is missing; a size is written like 2x31")
    } else if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        format!("{} is not a number of {what}", quoted(digits))
    } else {
        match digits.parse() {
            Ok(length) if (1..=most).contains(&length) => return Ok(length),
            _ => format!("a board has at least 1 and at most {most} {what}, not {digits:.20}"),
        }
    };
    Err(line.error_at(digits, cause))
}

/// Reads what follows `Domineering(` in CGSuite: `".#.|..."` or `Grid.Empty(2,3)`.
fn read_cgsuite(line: &Line, call: &str) -> Result<Grid> {
    const FORM: &str =
        "expected CGSuite's Domineering(\".#.|...\") or Domineering(Grid.Empty(2,3))";
    let call = call.strip_suffix(".CanonicalForm").unwrap_or(call);
    let argument = call.strip_suffix(')').ok_or_else(|| line.error_at(call, FORM))?.trim();
    let Some(size) = argument.strip_prefix("Grid.Empty(") else {
        return rows::read_part(line, argument);
    };
    let sides = size.strip_suffix(')').and_then(|size| size.split_once(','));
    let (rows, columns) = sides.ok_or_else(|| line.error_at(size, FORM))?;
    let (rows, columns) =
        (read_side(line, rows.trim(), "rows")?, read_side(line, columns.trim(), "columns")?);
    Ok(Grid::from_fn(rows, columns, |_, _| true))
}

fn cgsuite_call(text: &str) -> Option<&str> {
    text.strip_prefix("game.grid.").unwrap_or(text).strip_prefix("Domineering(")
}
