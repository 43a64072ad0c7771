//! Domineering beyond one search: exact values, tables of outcomes, and theorems for every length.
//!
//! Nothing here searches for a winner itself or does any I/O. Where a search is needed, the caller
//! is told which.

mod valuer;

pub use valuer::{Valuer, ValuerError};
