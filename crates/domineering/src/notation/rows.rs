//! A board that is drawn square by square.

use super::lines::{Line, is_cell, is_delimiter, is_padding, is_row_break};
use super::{Result, expression, quoted};
use crate::Grid;

/// Reads the rows among the lines of a file. At least one line [is rows](Line::is_rows).
pub(super) fn read_lines(lines: &[Line]) -> Result<Grid> {
    let drawn: Vec<&Line> = lines.iter().filter(|line| line.is_rows()).collect();
    let (first, last) = (drawn[0], drawn[drawn.len() - 1]);
    let is_whole_board =
        |line: &&Line| line.content().trim_matches(is_row_break).contains(is_row_break);
    if drawn.len() > 1 && drawn.iter().all(is_whole_board) {
        return Err(drawn[1].error(expression::SECOND_POSITION));
    }

    let mut probe = Rows::default();
    probe.add(first, first.text)?;
    let width = probe.squares[0].len();

    let mut rows = Rows::default();
    let mut titles = Vec::new();
    for line in lines {
        let is_outside = line.number < first.number || line.number > last.number;
        if line.is_rows() || line.could_be_row(width) {
            rows.add(line, line.text)?;
        } else if is_outside && line.is_title() {
            titles.push(line);
        } else if !line.is_comment() {
            rows.add(line, line.text)?;
        }
    }
    let grid = rows.into_grid();
    for title in titles {
        expression::check_title(title, &grid)?;
    }
    Ok(grid)
}

/// Reads a board that is a part of one line, such as `..#|...`.
pub(super) fn read_part(line: &Line, part: &str) -> Result<Grid> {
    let mut rows = Rows::default();
    rows.add(line, part)?;
    Ok(rows.into_grid())
}

/// The rows so far, all of one length.
#[derive(Default)]
struct Rows {
    /// Whether each square is empty.
    squares: Vec<Vec<bool>>,
    /// The blank spreadsheet columns before the first row.
    indent: Option<usize>,
}

impl Rows {
    fn add(&mut self, line: &Line, part: &str) -> Result<()> {
        let is_known = |c| is_cell(c) || is_row_break(c) || is_padding(c);
        if let Some(unknown) = part.matches(|c| !is_known(c)).next() {
            let cause = "is not a square: write `.` for empty and `#` or `X` for filled";
            return Err(line.error_at(unknown, format!("{} {cause}", quoted(unknown))));
        }
        let pieces: Vec<&str> = part.split(is_row_break).collect();
        let has_squares = part.contains(is_cell);
        for (index, piece) in pieces.iter().enumerate() {
            let is_border = has_squares && (index == 0 || index == pieces.len() - 1);
            if !is_border || piece.contains(is_cell) {
                self.add_row(line, piece)?;
            }
        }
        Ok(())
    }

    fn add_row(&mut self, line: &Line, text: &str) -> Result<()> {
        let content = text.trim_matches(is_padding);
        let number = self.squares.len() + 1;
        self.check_spacing(line, text)?;
        let row: Vec<bool> = content.chars().flat_map(squares_of).copied().collect();
        let (length, most) = (row.len(), Grid::MAX_SIDE);
        let width = self.squares.first().map_or(length, Vec::len);
        let cause = if length == 0 {
            format!("row {number} has no squares")
        } else if length > most {
            format!("row {number} has {length} squares, and a board has at most {most} columns")
        } else if length != width {
            format!("the grid is ragged: row {number} has length {length}, and row 1 has {width}")
        } else if number > most {
            format!("a board has at most {most} rows")
        } else {
            self.squares.push(row);
            return Ok(());
        };
        Err(line.error_at(content, cause))
    }

    /// Squares stand all together or all apart. Other gaps could mean a new row, or a blank
    /// cell that stands for a square.
    fn check_spacing(&mut self, line: &Line, text: &str) -> Result<()> {
        const BLANK_CELL: &str = "a cell is blank: write `.` for empty and `#` for filled";
        let content = text.trim_matches(is_padding);
        let mut groups = content.split(is_padding).filter(|group| !group.is_empty());
        if groups.clone().count() > 1
            && let Some(group) = groups.find(|group| group.chars().count() > 1)
        {
            let cause = "the row has a gap: split rows with `|`, and add boards with `+`";
            return Err(line.error_at(group, cause));
        }
        if content.contains(is_delimiter) {
            if let Some(blank) = content.split(is_delimiter).find(|cell| !cell.contains(is_cell)) {
                return Err(line.error_at(blank, BLANK_CELL));
            }
            let indent = text.split(is_delimiter).take_while(|c| !c.contains(is_cell)).count();
            if *self.indent.get_or_insert(indent) != indent {
                return Err(line.error_at(text, BLANK_CELL));
            }
        }
        Ok(())
    }

    fn into_grid(self) -> Grid {
        let columns = self.squares.first().map_or(0, Vec::len);
        Grid::from_fn(self.squares.len(), columns, |row, column| self.squares[row][column])
    }
}

fn squares_of(character: char) -> &'static [bool] {
    match character {
        '.' => &[true],
        '…' => &[true; 3],
        _ if is_cell(character) => &[false],
        _ => &[],
    }
}
