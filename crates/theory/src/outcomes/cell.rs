//! What is known of one board.

use crosscram_values::Side;

use super::Outcomes;
use super::claim::{Claim, Proof, Size, Turn};

/// Each class, with its winners when Vertical starts and when Horizontal does.
pub(crate) const CLASSES: [(&str, [Side; 2]); 4] = [
    ("N", [Side::Left, Side::Right]),
    ("P", [Side::Right, Side::Left]),
    ("V", [Side::Left, Side::Left]),
    ("H", [Side::Right, Side::Right]),
];

/// A board with what is known of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Cell {
    /// The board.
    pub size: Size,
    /// The result when Vertical starts, and when Horizontal does.
    pub halves: [Option<Half>; 2],
}

/// The result for one player who starts.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Half {
    /// Who wins.
    pub winner: Side,
    /// Why. Where Vertical wins, it speaks of the transposed board.
    pub proof: Proof,
}

impl Cell {
    /// The classes that the board may still have.
    pub fn classes(&self) -> Vec<&'static str> {
        let allows = |winners: [Side; 2]| {
            let agrees = |(half, winner): (&Option<Half>, _)| {
                half.as_ref().is_none_or(|half| half.winner == winner)
            };
            // A square is its own negative.
            self.halves.iter().zip(winners).all(agrees)
                && (self.size.rows != self.size.columns || winners[0] != winners[1])
        };
        CLASSES.iter().filter(|class| allows(class.1)).map(|class| class.0).collect()
    }

    /// The class, once both halves are known.
    pub fn class(&self) -> Option<&'static str> {
        self.halves.iter().all(Option::is_some).then(|| self.classes()[0])
    }

    /// Such as `H`, or `N|H` for either, or `?`.
    pub fn label(&self) -> String {
        let classes = self.classes();
        if classes.len() == CLASSES.len() { "?".to_owned() } else { classes.join("|") }
    }

    /// Whether anything that is said of it rests on an assumption.
    pub fn is_assumed(&self) -> bool {
        self.halves.iter().flatten().any(|half| half.proof.is_assumed())
    }

    /// The weightiest [`Proof::method`] of its halves, or `open`.
    pub fn method(&self) -> &'static str {
        let is_used =
            |method: &&str| self.halves.iter().flatten().any(|half| half.proof.method() == *method);
        ["assumed", "search", "value", "rule"].into_iter().find(is_used).unwrap_or("open")
    }
}

impl Outcomes {
    /// What is known of a board.
    pub fn cell(&self, size: Size) -> Cell {
        let half = |turn| {
            let claim = Claim { size, turn };
            let his = self.proof(claim).map(|proof| Half { winner: Side::Right, proof });
            his.or_else(|| {
                self.proof(claim.denial()).map(|proof| Half { winner: Side::Left, proof })
            })
        };
        Cell { size, halves: [half(Turn::Second), half(Turn::First)] }
    }
}
