//! Domineering: Vertical (Left) and Horizontal (Right) take turns to place dominoes, and whoever
//! cannot move loses.

mod certificate;
mod engine;
mod grid;
mod notation;
mod position;
mod problem;
mod rules;
#[cfg(test)]
mod stored_form_tests;

#[doc(hidden)]
pub use certificate::proved_by;
pub use engine::Engine;
#[cfg(feature = "training")]
#[doc(hidden)]
pub use engine::training::train;
pub use grid::Grid;
pub use notation::{BatchLine, Content, Written, WrittenTerm, read_batch};
pub use position::Position;
#[doc(hidden)]
pub use problem::parse;
pub use rules::Domineering;
