//! Exact values of short partizan games. Values are positive for Left.

mod dyadic;

pub use dyadic::{Dyadic, ValueError};
