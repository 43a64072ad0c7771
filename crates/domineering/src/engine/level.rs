//! How large the pieces may be. Larger ones save nodes, but each must be valued once.

/// The most squares in a piece of four rows, as it follows the length of a search.
pub(crate) struct Level {
    present: u8,
    limit: u8,
    nodes: u64,
    pieces: u64,
}

/// With this many nodes to a piece, valuing takes about a third of the time.
const NODES_PER_PIECE: u64 = 6;
pub(crate) const FIRST: u8 = 14;

impl Level {
    pub(crate) fn new(limit: u8) -> Self {
        Self { present: limit.min(FIRST), limit, nodes: 0, pieces: 0 }
    }

    pub(crate) fn get(&self) -> u8 {
        self.present
    }

    /// Goes on at the level that earlier searches rose to.
    pub(crate) fn resume(&mut self, reached: u8) {
        self.present = reached.clamp(self.present, self.limit);
    }

    /// Rises after a round, up to what memory `affords`, if valuing has become a small part of the work.
    pub(crate) fn adapt(&mut self, nodes: u64, pieces: u64, affords: u8) {
        self.nodes += nodes;
        self.pieces += pieces;
        if self.pieces * NODES_PER_PIECE < self.nodes && self.present < self.limit.min(affords) {
            self.present += 1;
        }
    }

    /// Falls for the rest of the job, because the pieces did not fit in memory.
    pub(crate) fn retreat(&mut self) {
        self.present = self.present.saturating_sub(1).max(2);
        self.limit = self.present;
    }
}
