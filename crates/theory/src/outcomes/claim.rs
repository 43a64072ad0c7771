//! Rectangles, and the one kind of fact that is kept about them.

use std::fmt;

use crosscram_domineering::Grid;

/// An empty board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Size {
    /// Its height.
    pub rows: usize,
    /// Its width.
    pub columns: usize,
}

impl Size {
    /// The same game with the players' roles swapped.
    pub fn transposed(self) -> Self {
        Self { rows: self.columns, columns: self.rows }
    }

    /// Whichever of the board and its transpose is not taller than wide.
    pub(crate) fn lying(self) -> Self {
        self.min(self.transposed())
    }

    /// Whether the search takes a board of this size.
    pub fn is_searchable(self) -> bool {
        self.rows.max(self.columns) <= Grid::MAX_SIDE
            && self.rows * self.columns <= crosscram_domineering::Position::MAX_AREA
    }

    /// The board, which must be [searchable](Self::is_searchable).
    pub fn grid(self) -> Grid {
        Grid::from_fn(self.rows, self.columns, |_, _| true)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.columns)
    }
}

/// When a player moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Turn {
    /// He starts.
    First,
    /// His opponent starts.
    Second,
}

/// "Horizontal wins this board." Vertical's wins are his wins on the transpose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Claim {
    /// The board.
    pub size: Size,
    /// When he moves.
    pub turn: Turn,
}

impl Claim {
    /// The claim that is true exactly when this one is false.
    pub fn denial(self) -> Self {
        let turn = if self.turn == Turn::First { Turn::Second } else { Turn::First };
        Self { size: self.size.transposed(), turn }
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let turn = if self.turn == Turn::First { "first" } else { "second" };
        let (winner, size) =
            (if self.size == self.size.lying() { 'H' } else { 'V' }, self.size.lying());
        write!(f, "{winner} wins {size} moving {turn}")
    }
}

/// Why a claim holds, apart from any cutting into other claims.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ground {
    /// A search proved it. A first move that wins is given by its left square's row and column.
    Search(Option<(usize, usize)>),
    /// He wins the sum of the exact values of boards of these widths.
    Values(Vec<usize>),
    /// The board is two squares, and he answers in each with the transpose of her move in the other.
    Squares,
    /// The user says so, on the word of this source.
    Assumed(String),
}

impl Ground {
    /// Whether it adds up the exact values of several boards.
    pub(crate) fn is_sum(&self) -> bool {
        matches!(self, Self::Values(widths) if widths.len() > 1)
    }
}

/// Some equal boards side by side, within a larger one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Part {
    /// What holds for each of them.
    pub claim: Claim,
    /// Why it does.
    pub ground: Ground,
    /// How many there are.
    pub copies: usize,
}

/// Boards that make up a claim's board, from left to right. Horizontal wins the first in the
/// claim's turn and the others moving second, so he wins their sum. Joining them only gives him
/// more moves.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Proof {
    /// What is proved.
    pub claim: Claim,
    /// The boards; there is at least one.
    pub parts: Vec<Part>,
}

impl Proof {
    /// Whether it rests on an assumption.
    pub fn is_assumed(&self) -> bool {
        self.parts.iter().any(|part| matches!(part.ground, Ground::Assumed(_)))
    }

    /// The ground of a proof that cuts nothing.
    pub(crate) fn direct(&self) -> Option<&Ground> {
        (self.parts[0].claim == self.claim).then_some(&self.parts[0].ground)
    }

    /// How the claim is known: `search`, `value`, `rule` or `assumed`.
    pub fn method(&self) -> &'static str {
        match self.direct() {
            Some(Ground::Search(_)) => "search",
            Some(Ground::Values(widths)) if widths.len() == 1 => "value",
            Some(Ground::Assumed(_)) => "assumed",
            _ => "rule",
        }
    }
}
