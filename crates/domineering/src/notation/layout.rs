//! Lays the boards of a sum on one grid, with a filled line between any two.

use std::cmp::Reverse;

use super::moves::Square;
use super::sum::{Summand, Term};
use super::{Result, bad};
use crate::Grid;

/// Where the boards of a sum lie on the one grid.
pub(super) struct Layout(Vec<Piece>);

/// The rectangle around the squares of one board that a domino fits on.
struct Piece {
    term: usize,
    /// A negated board is laid down transposed.
    transposed: bool,
    /// The rectangle's corner on that board, after any transposing.
    corner: Square,
    squares: Grid,
    /// The rectangle's corner on the one grid.
    place: Square,
}

impl Piece {
    fn cut(term: usize, board: &Grid, transposed: bool) -> Option<Self> {
        let board = if transposed { board.transposed() } else { board.clone() };
        let upright = board.vertical_moves().flat_map(|(r, c)| [(r, c), (r + 1, c)]);
        let mut live: Vec<(usize, usize)> = upright.collect();
        live.extend(board.transposed().vertical_moves().flat_map(|(c, r)| [(r, c), (r, c + 1)]));
        let (rows, columns) = (live.iter().map(|at| at.0), live.iter().map(|at| at.1));
        let corner = Square { row: rows.clone().min()?, column: columns.clone().min()? };
        let size = (rows.max()? + 1 - corner.row, columns.max()? + 1 - corner.column);
        let squares = Grid::from_fn(size.0, size.1, |row, column| {
            board.is_empty(corner.row + row, corner.column + column)
        });
        Some(Self { term, transposed, corner, squares, place: corner })
    }

    fn is_empty_at(&self, row: usize, column: usize) -> bool {
        // Squares above or left of the piece wrap around, far off its grid.
        self.squares
            .is_empty(row.wrapping_sub(self.place.row), column.wrapping_sub(self.place.column))
    }
}

/// A place for each piece, and the size of the whole.
struct Arrangement {
    places: Vec<Square>,
    rows: usize,
    columns: usize,
}

/// Puts each piece in turn as high as it goes in a strip of this width.
fn arrange(pieces: &[Piece], width: usize) -> Option<Arrangement> {
    // A piece claims one more row and column than it has: the filled lines below and beside it.
    let mut first_free_row = vec![0; width + 1];
    let mut whole = Arrangement { places: Vec::new(), rows: 0, columns: 0 };
    for piece in pieces {
        let (rows, columns) = (piece.squares.rows(), piece.squares.columns());
        let (row, column) = first_free_row
            .windows(columns + 1)
            .enumerate()
            .map(|(column, span)| (span.iter().copied().max().unwrap_or(0), column))
            .min()?;
        first_free_row[column..=column + columns].fill(row + rows + 1);
        whole.places.push(Square { row, column });
        whole.rows = whole.rows.max(row + rows);
        whole.columns = whole.columns.max(column + columns);
    }
    (whole.rows <= Grid::MAX_SIDE).then_some(whole)
}

impl Layout {
    /// The grid of least area among the arrangements in strips of every width.
    pub(super) fn pack(terms: &[Term]) -> Result<(Grid, Self)> {
        let cut = |(index, term): (usize, &Term)| match &term.summand {
            Summand::Board(board) => Piece::cut(index, board, term.negated),
            Summand::Value(_) => None,
        };
        let mut pieces: Vec<Piece> = terms.iter().enumerate().filter_map(cut).collect();
        // A total order, so that the order of the terms does not change the key.
        pieces.sort_by_key(|piece| Reverse((piece.squares.rows(), piece.squares.clone())));
        let best = (1..=Grid::MAX_SIDE)
            .filter_map(|width| arrange(&pieces, width))
            .min_by_key(|whole| whole.rows * whole.columns)
            .ok_or_else(|| {
                bad(format!("the boards do not fit on one grid of {0}x{0}", Grid::MAX_SIDE))
            })?;
        for (piece, place) in pieces.iter_mut().zip(best.places) {
            piece.place = place;
        }
        let grid = Grid::from_fn(best.rows, best.columns, |row, column| {
            pieces.iter().any(|piece| piece.is_empty_at(row, column))
        });
        Ok((grid, Self(pieces)))
    }

    /// Where a square of a term lies on the one grid. A domino must fit on that square.
    pub(super) fn locate(&self, term: usize, Square { row, column }: Square) -> Square {
        let piece = self.0.iter().find(|piece| piece.term == term).expect("a domino fits on it");
        let (row, column) = if piece.transposed { (column, row) } else { (row, column) };
        Square {
            row: row - piece.corner.row + piece.place.row,
            column: column - piece.corner.column + piece.place.column,
        }
    }
}
