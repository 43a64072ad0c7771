//! Pulls jobs from a Crosscram coordinator and searches them.
//!
//! A [`Worker`] runs one job at a time, on a thread of its own, and keeps the engine's tables from
//! one job to the next.
//!
//! With a coordinator running:
//!
//! ```no_run
//! use std::sync::Arc;
//!
//! use crosscram_domineering::{Domineering, Engine};
//! use crosscram_protocol::{ConnectOptions, Connection};
//! use crosscram_search::Resources;
//! use crosscram_worker::{Drain, Game, Worker};
//!
//! # #[tokio::main]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let connection = Connection::open(&ConnectOptions::new("127.0.0.1:7410"))?;
//! let game = Game::new(Arc::new(Domineering), |resources| Box::new(Engine::new(resources)));
//! let resources = Resources { threads: 2, memory: 1 << 30 };
//! Worker::new(connection, "mine", vec![game], resources)?.run(Drain::default()).await?;
//! # Ok(()) }
//! ```

mod courier;
mod game;
mod searcher;
mod session;
mod sharing;
mod worker;

// The simulator of clusters keeps the same times.
#[doc(hidden)]
pub use courier::{FIRST_PAUSE, FRESH};
pub use game::Game;
pub use session::WorkerError;
pub use worker::{Drain, Worker};
