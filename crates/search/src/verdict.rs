//! A proved answer, and where it came from.

/// A move in the frame of a canonical [`Key`](crate::Key), in the game's own numbering.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move(pub u32);

/// The kind of argument behind a [`Verdict`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// A search of the moves.
    Search,
    /// A bound on the position's value, without search. It names no move.
    Bound,
    /// The verdicts of the children in an [`Expansion`](crate::Expansion).
    Expansion,
}

/// The proved answer to a [`Key`](crate::Key).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// Whether the mover reaches the goal.
    pub holds: bool,
    /// A move that reaches it, where the proof names one.
    pub winning_move: Option<Move>,
    /// The kind of proof.
    pub reason: Reason,
    /// The nodes that the proof took.
    pub cost: u64,
}

/// Who vouches for a stored [`Verdict`], so that a bad one can be traced and withdrawn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    /// Its place in the order in which the store received verdicts.
    pub sequence: u64,
    /// The name of the worker that proved it.
    pub worker: String,
    /// The [`Solver::revision`](crate::Solver::revision) that proved it.
    pub engine_revision: u32,
}
