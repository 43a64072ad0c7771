//! Pulls jobs from a Crosscram coordinator and searches them.
//!
//! A [`Worker`] runs one job at a time, on a thread of its own, and keeps the engine's tables from
//! one job to the next.

mod game;
mod searcher;
mod session;
mod sharing;
mod worker;

pub use game::Game;
pub use session::WorkerError;
pub use worker::{Drain, Worker};
