//! How large the pieces may be. Larger ones save nodes, but each must be valued once.

/// The most squares in a piece of four rows, as it follows the length of a search.
pub(crate) struct Level {
    present: u8,
    limit: u8,
    /// The work of the latest rounds, in nodes: on searching, and on valuing pieces.
    searching: u64,
    valuing: u64,
}

/// Valuing a piece takes about as long as this many nodes.
const NODES_PER_PIECE: u64 = 16;

impl Level {
    pub(crate) const FIRST: u8 = 10;
    const LAST: u8 = 30;

    pub(crate) fn new(growing: bool) -> Self {
        let limit = if growing { Self::LAST } else { 14 };
        Self { present: Self::FIRST, limit, searching: 0, valuing: 0 }
    }

    pub(crate) fn get(&self) -> u8 {
        self.present
    }

    /// Rises after a round, if valuing has become a small part of the work and there is room.
    pub(crate) fn adapt(&mut self, nodes: u64, pieces: u64, load: f64) {
        self.searching += nodes;
        self.valuing += pieces * NODES_PER_PIECE;
        if self.valuing * 100 < self.searching * 60 && load < 0.3 {
            self.present = (self.present + 1).min(self.limit);
        }
    }

    /// Falls for good, because the pieces did not fit in memory.
    pub(crate) fn retreat(&mut self) {
        self.present = self.present.saturating_sub(1).max(2);
        self.limit = self.present;
    }
}
