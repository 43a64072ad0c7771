//! Synchronized Domineering: both players place a domino at once, on squares that were empty at
//! the start of the round, and the two may overlap. If neither can move it is a draw, and if only
//! one can, that one wins.
//!
//! A player can force a result exactly when she can get it although she shows her move first in
//! every round. So a class is four yes-or-no questions: for each player as the one who shows,
//! whether she wins and whether she at least draws.

mod board;
mod certificate;
mod engine;
mod rules;
mod search;
mod state;
#[cfg(test)]
mod tests;

pub use engine::Engine;
pub use rules::{Class, Synchronized};
