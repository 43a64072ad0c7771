//! Domineering: Vertical (Left) and Horizontal (Right) take turns to place dominoes, and whoever
//! cannot move loses.

mod grid;
mod position;

pub use grid::Grid;
pub use position::Position;
