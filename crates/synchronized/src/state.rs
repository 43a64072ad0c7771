//! A question, and the key that names it.

use crosscram_domineering::Grid;
use crosscram_search::{Combine, Key, KeyFields, Move, RulesError};

use crate::board::{Board, Goal, domino, moves, squares};

pub(crate) const GAME_ID: u8 = 2;
const ENCODING: u8 = 1;

/// Does Vertical, who shows her move first in every round, reach her goal?
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct State {
    pub board: Board,
    /// The squares of the move that she has shown in this round; 0 before she has.
    pub shown: u128,
    pub goal: Goal,
}

/// Whether a board of this size fits in a word, and its transpose too.
pub(crate) fn fits(rows: usize, columns: usize) -> bool {
    rows * columns + rows.max(columns) <= 128 && rows.max(columns) <= Grid::MAX_SIDE
}

impl State {
    /// The start of a round on a grid that [`fits`].
    pub fn new(grid: &Grid, goal: Goal) -> Self {
        let stride = grid.columns() + 1;
        let is_empty = |at: &usize| grid.is_empty(at / stride, at % stride);
        let empty = (0..128).filter(is_empty).map(|at| 1 << at).sum();
        let board = Board { empty, rows: grid.rows() as u32, stride: stride as u32 };
        Self { board: board.without(0), shown: 0, goal }
    }

    /// Each move of the player whose turn it is, by its first square, with the question after it.
    pub fn children(self) -> impl Iterator<Item = (Move, Self)> {
        let step = if self.shown == 0 { self.board.stride } else { 1 };
        squares(moves(self.board.empty, step)).map(move |square| {
            let child = match self.shown {
                0 => Self { shown: domino(square, step), ..self },
                shown => {
                    Self { board: self.board.without(shown | domino(square, 1)), shown: 0, ..self }
                }
            };
            (Move(square), child)
        })
    }

    /// How the children make the answer. Without any, `Any` is no and `All` is yes.
    pub fn combine(self) -> Combine {
        let is_drawn = self.board.empty == 0 && self.goal == Goal::WinOrDraw;
        if self.shown != 0 || is_drawn { Combine::All } else { Combine::Any }
    }

    /// Cropped, and the least of its mirror images.
    pub fn canonical(self) -> Self {
        let Board { empty, stride, .. } = self.board;
        let span = |line: &dyn Fn(u32) -> u32| {
            let first = squares(empty).map(line).min().unwrap_or(0);
            (first, squares(empty).map(line).max().map_or(0, |last| last + 1 - first))
        };
        let ((top, rows), (left, columns)) = (span(&|at| at / stride), span(&|at| at % stride));
        let place = |at: u32| 1u128 << ((at / stride - top) * (columns + 1) + at % stride - left);
        let frame = Board { empty: 0, rows, stride: columns + 1 };
        let [empties, showns] =
            [empty, self.shown].map(|bits| frame.images(squares(bits).map(place).sum()));
        let (empty, shown) = empties.into_iter().zip(showns).min().expect("there are four");
        Self { board: Board { empty, ..frame }, shown, ..self }
    }

    /// The goal is 0 for a win and 1 for at least a draw, and the mover is 1 once a move is shown.
    /// The shape is the empty squares and then the shown ones, each as a little-endian word.
    pub fn key(self) -> Key {
        let Self { board, shown, goal } = self.canonical();
        Key::new(&KeyFields {
            game: GAME_ID,
            encoding: ENCODING,
            goal: u8::from(goal == Goal::WinOrDraw),
            mover: u8::from(shown != 0),
            rows: board.rows as u16,
            columns: board.stride as u16 - 1,
            shape: &[board.empty.to_le_bytes(), shown.to_le_bytes()].concat(),
            ..KeyFields::default()
        })
        .expect("the shape is far smaller than the longest key")
    }

    /// Accepts only the very bytes that [`key`](Self::key) writes.
    pub fn from_key(key: &Key) -> Result<Self, RulesError> {
        let read = || {
            let fields = key.fields();
            let (rows, columns) = (usize::from(fields.rows), usize::from(fields.columns));
            let (&[empty, shown], []) =
                fields.shape.as_chunks().0.first_chunk().zip(fields.shape.get(32..))?
            else {
                return None;
            };
            let [empty, shown] = [empty, shown].map(u128::from_le_bytes);
            let is_empty = |row, column| empty >> (row * (columns + 1) + column) & 1 == 1;
            let grid = fits(rows, columns).then(|| Grid::from_fn(rows, columns, is_empty))?;
            let start =
                Self::new(&grid, if fields.goal == 0 { Goal::Win } else { Goal::WinOrDraw });
            let mut states = start.children().map(|(_, child)| child).chain([start]);
            states.find(|state| state.shown == shown).filter(|state| state.key() == *key)
        };
        read().ok_or_else(|| RulesError::BadKey("it is not one that this game writes".to_owned()))
    }
}
