//! A file with one position a line.

use super::expression::is_heading;
use super::lines::{self, is_padding};

/// A line of a batch file that is neither blank nor a comment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BatchLine<'a> {
    /// The line's number, counted from 1.
    pub number: usize,
    /// The position, without a spreadsheet's quotes and empty columns.
    pub position: &'a str,
    /// The moves that follow `--after` on the line; empty for none.
    pub after: &'a str,
    /// Whether the line is prose above the first position, such as a column's heading.
    pub is_heading: bool,
}

/// Splits a batch file into its lines, without reading the positions on them.
pub fn read_batch(text: &str) -> Vec<BatchLine<'_>> {
    let mut batch: Vec<BatchLine> = Vec::new();
    for line in lines::split(text).filter(|line| !line.is_comment()) {
        let (position, after) = line.content().split_once("--after").unwrap_or((line.text, ""));
        batch.push(BatchLine {
            number: line.number,
            position: position.trim_matches(is_padding),
            after: after.trim_matches(|c| c == '=' || is_padding(c)),
            is_heading: batch.last().is_none_or(|last| last.is_heading) && is_heading(&line),
        });
    }
    // Headings above nothing are more likely mistakes.
    if batch.last().is_some_and(|last| last.is_heading) {
        batch.iter_mut().for_each(|line| line.is_heading = false);
    }
    batch
}
