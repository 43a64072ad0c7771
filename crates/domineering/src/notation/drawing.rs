//! A position written out for people.

use super::Sum;
use super::moves::{Action, Square, row_name};
use super::sum::{Summand, Term};
use crate::Grid;

/// Larger grids and longer lists of moves are only counted in a title.
const TITLE_SQUARES: usize = 64;
const TITLE_MOVES: usize = 8;

impl Sum {
    /// The position on one line, such as `2x13 - 2x9 after 1:a2b2`.
    pub(crate) fn title(&self) -> String {
        let mut title = String::new();
        for (index, term) in self.written.iter().enumerate() {
            title += match (index, term.negated) {
                (0, false) => "",
                (0, true) => "-",
                (_, false) => " + ",
                (_, true) => " - ",
            };
            title += &match &term.summand {
                Summand::Board(board) => board_title(board),
                Summand::Value(value) => format!("({value})"),
            };
        }
        let names: Vec<String> = self.played.iter().map(ToString::to_string).collect();
        match names.len() {
            0 => title,
            1..=TITLE_MOVES => format!("{title} after {}", names.join(",")),
            count => format!("{title} after {count} moves"),
        }
    }

    /// Each board with the names of its rows and columns. A domino that was played shows its
    /// owner's letter.
    pub(crate) fn drawing(&self) -> String {
        let parts = self.terms.iter().enumerate().map(|(index, term)| {
            let (number, sign) = (index + 1, if term.negated { "-" } else { "" });
            let board = match &term.summand {
                Summand::Value(value) => return format!("Value {number}: {sign}({value})"),
                Summand::Board(board) => draw(board, |square| self.mark(index, term, square)),
            };
            match (term.negated, self.terms.len()) {
                (false, 1) => board,
                (false, _) => format!("Board {number}\n{board}"),
                (true, _) => {
                    format!("Board {number}, negated: V plays across it, and H down\n{board}")
                }
            }
        });
        parts.collect::<Vec<_>>().join("\n\n")
    }

    /// What fills a square.
    fn mark(&self, index: usize, term: &Term, square: Square) -> char {
        let on_this_board = self.played.iter().filter(|name| name.term_index() == index);
        for name in on_this_board {
            if let Action::Domino(domino @ [one, other]) = name.action
                && domino.contains(&square)
            {
                return if (one.column == other.column) != term.negated { 'V' } else { 'H' };
            }
        }
        '#'
    }
}

fn board_title(board: &Grid) -> String {
    let (rows, columns, text) = (board.rows(), board.columns(), board.to_string());
    match text.matches('#').count() {
        0 => format!("{rows}x{columns}"),
        _ if rows * columns <= TITLE_SQUARES => text,
        filled => format!("{rows}x{columns} with {filled} filled"),
    }
}

/// Column numbers are written downwards, tens above units, to keep wide boards on the screen.
fn draw(board: &Grid, filled: impl Fn(Square) -> char) -> String {
    let margin = row_name(board.rows() - 1).len();
    let line = |label: &str, cell: &dyn Fn(usize) -> char| {
        let cells: String = (0..board.columns()).flat_map(|column| [' ', cell(column)]).collect();
        format!("{label:>margin$}{cells}")
    };
    let digit = |number: usize| char::from(b'0' + (number % 10) as u8);
    let mut lines = Vec::new();
    if board.columns() >= 10 {
        lines.push(line("", &|column| if column < 9 { ' ' } else { digit((column + 1) / 10) }));
    }
    lines.push(line("", &|column| digit(column + 1)));
    for row in 0..board.rows() {
        lines.push(line(&row_name(row), &|column| {
            if board.is_empty(row, column) { '.' } else { filled(Square { row, column }) }
        }));
    }
    lines.join("\n")
}
