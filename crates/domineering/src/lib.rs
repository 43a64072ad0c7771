//! Domineering: Vertical (Left) and Horizontal (Right) take turns to place dominoes, and whoever
//! cannot move loses.

mod grid;
mod notation;
mod position;
mod problem;
#[cfg(test)]
mod stored_form_tests;

pub use grid::Grid;
pub use notation::{BatchLine, read_batch};
pub use position::Position;
#[doc(hidden)]
pub use problem::parse;
