//! Synchronized Domineering: both players place a domino at once, on squares that were empty at
//! the start of the round, and the two may overlap. If neither can move it is a draw, and if only
//! one can, that one wins.
//!
//! A player can force a result exactly when she can get it although she shows her move first in
//! every round. So a class is four yes-or-no questions: for each player as the one who shows,
//! whether she wins and whether she at least draws.
//!
//! ```
//! use crosscram_search::{Control, Job, JobOutcome, NoSharing, Request, Resources, Rules, Solver};
//! use crosscram_synchronized::{Engine, Synchronized};
//!
//! let problem = Synchronized.parse(&Request { position: "2x2".into(), ..Request::default() })?;
//! let mut engine = Engine::new(Resources { threads: 1, memory: 16 << 20 });
//! let mut holds = [false; 4];
//! for (holds, root) in holds.iter_mut().zip(problem.roots) {
//!     let job = Job { key: root.key, node_budget: u64::MAX, needs_move: false };
//!     let outcome = engine.solve(&job, &Control::default(), &NoSharing)?;
//!     *holds = matches!(outcome, JobOutcome::Proved(verdict) if verdict.holds);
//! }
//! assert_eq!(Synchronized::class(holds).map(|class| class.name), Some("D"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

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
