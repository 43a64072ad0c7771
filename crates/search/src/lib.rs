//! Yes-or-no game questions, and the proof search that answers them.
//!
//! This crate knows no particular game. A game names its positions with [`Key`]s, shows itself to
//! the coordinator as [`Rules`] and to a worker as a [`Solver`].

mod certificate;
mod expansion;
#[doc(hidden)]
pub mod hardware;
mod key;
mod rules;
mod solver;
mod table;
mod verdict;

pub use certificate::{Fact, Part, PartJob, Record};
pub use expansion::{Combine, Edge, Estimate, Expansion, Force, Group};
pub use key::{Key, KeyError, KeyFields};
pub use rules::{NamedMove, Problem, Request, Root, Rules, RulesError};
pub use solver::{Control, Job, JobOutcome, NoSharing, Resources, SharedVerdicts, Solver};
pub use table::{Entry, Table};
pub use verdict::{Move, Origin, Reason, Verdict};
