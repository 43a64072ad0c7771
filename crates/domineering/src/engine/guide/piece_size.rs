//! How large the pieces may be. Larger ones save nodes, but each must be valued once.

use super::cost::{exp2, log2};
use crate::engine::bound::sizes::Limits;

/// The most squares in a piece of four rows, as it follows the length of a search.
#[derive(Clone, Copy)]
pub(crate) struct PieceSize {
    present: u8,
    limit: u8,
    /// What the whole question is worth, unless memory has run short.
    floor: u8,
    was_crowded: bool,
    /// The further squares of a piece that is valued by instalments.
    oversize: u8,
    /// The length of the longest strip that may be one piece, unless memory has run short.
    strip: Option<u8>,
    total: Tally,
    /// Since the piece size was last reviewed.
    lately: Tally,
}

/// Work, counted in nodes.
#[derive(Clone, Copy, Default)]
struct Tally {
    searching: u64,
    valuing: u64,
}

/// With this many nodes to a piece, valuing takes about a third of the time.
pub(crate) const NODES_PER_PIECE: u64 = 10;
/// Valuing a strip of two rows meets 2 to the power of `a + b * length` shapes.
const STRIP_BITS: (f32, f32) = (3.2, 0.68);
/// Pieces this large take a few milliseconds in all.
pub(crate) const FIRST: u8 = 14;
/// A search of so many nodes stays at that size, and each doubling takes it this much further.
const NODES_AT_FIRST: f32 = 500_000.0;
const LEVELS_PER_BIT: f32 = 0.85;
/// With more, most instalments go to pieces that are never finished.
pub(crate) const OVERSIZE: u8 = 6;
/// What the oversize pieces of a search of a minute reach.
const STEADY: u8 = 24;
/// The first rounds are short, so that easy positions never pay for large pieces or for threads.
pub(crate) const FIRST_QUOTA: u64 = 2_000;
/// Between rounds tables grow and the pieces are reviewed, so even a long search has some seconds.
pub(crate) const LAST_QUOTA: u64 = 4_000_000;

/// The longest of these strips that takes no more than so many pieces to value, or 0.
pub(crate) fn longest_strip(lengths: &[u8], pieces: u64) -> u8 {
    let needs = |length: u8| exp2(STRIP_BITS.0 + STRIP_BITS.1 * f32::from(length));
    lengths.iter().copied().filter(|&length| needs(length) <= pieces as f32).max().unwrap_or(0)
}

impl PieceSize {
    pub(crate) fn new(limit: u8, has_instalments: bool) -> Self {
        Self {
            present: limit.min(FIRST),
            limit,
            floor: FIRST,
            was_crowded: false,
            oversize: if has_instalments { OVERSIZE } else { 0 },
            strip: (limit > FIRST).then_some(0),
            total: Tally::default(),
            lately: Tally::default(),
        }
    }

    /// Large from the start, whatever valuing costs.
    pub(crate) fn steady() -> Self {
        let total = Tally { searching: u64::MAX / 2, valuing: 0 };
        Self { present: STEADY, limit: STEADY, total, ..Self::new(FIRST, false) }
    }

    pub(crate) fn limits(&self) -> Limits {
        let oversize = (self.present + self.oversize).min(self.limit);
        Limits { size: self.present, oversize, strip: self.strip.unwrap_or(0) }
    }

    /// The same limits, lowered to what is left after memory has run short.
    pub(crate) fn within_memory(&self, limits: Limits) -> Limits {
        limits.within(Limits { strip: self.strip.map_or(0, |_| limits.strip), ..self.limits() })
    }

    /// The same limits, lowered only if the pieces have had to shrink for good.
    pub(crate) fn within_limit(&self, limits: Limits) -> Limits {
        Self { present: self.limit, ..*self }.within_memory(limits)
    }

    /// Returns whether this allows longer strips than before.
    pub(crate) fn allow_strips(&mut self, length: u8) -> bool {
        let longer = self.strip.as_mut().filter(|strip| length > **strip);
        longer.map(|strip| *strip = length).is_some()
    }

    /// The nodes that have been searched at this piece size and those before it.
    pub(crate) fn nodes(&self) -> u64 {
        self.total.searching
    }

    /// The time by which valuing has outrun its share, counted in nodes.
    pub(crate) fn excess_valuing(&self) -> u64 {
        self.total.valuing.saturating_sub(self.total.searching) / 3
    }

    /// The nodes between two reviews.
    pub(crate) fn quota(&self) -> u64 {
        ((self.nodes() - self.lately.searching) / 4).clamp(FIRST_QUOTA, LAST_QUOTA)
    }

    /// Goes on from where an earlier job left off.
    pub(crate) fn resume(&mut self, earlier: Self) {
        *self = Self {
            present: earlier.present.min(self.limit),
            limit: self.limit,
            strip: self.strip,
            ..earlier
        };
    }

    /// Rises at once to what a search of so many nodes would reach.
    pub(crate) fn expect(&mut self, nodes: u64) {
        let rise = LEVELS_PER_BIT * log2(nodes as f32 / NODES_AT_FIRST);
        if !self.was_crowded {
            self.floor = (FIRST + (rise as u8).min(STEADY - OVERSIZE / 2 - FIRST)).min(self.limit);
            self.present = self.present.max(self.floor);
        }
    }

    /// Counts a round. The piece size rises if valuing is a small part of the work, both lately and
    /// in all. It falls if valuing has taken over, as when memory holds too few pieces.
    pub(crate) fn adapt(&mut self, nodes: u64, pieces: u64) {
        for tally in [&mut self.total, &mut self.lately] {
            tally.searching += nodes;
            tally.valuing += pieces * NODES_PER_PIECE;
        }
        if self.lately.searching.max(self.lately.valuing / 4) < self.quota() {
            return;
        }
        let tallies = [self.total, std::mem::take(&mut self.lately)];
        if tallies.iter().all(|it| it.valuing < it.searching) {
            self.present = self.limit.min(self.present + 1);
        } else if tallies.iter().all(|it| it.valuing > 2 * it.searching)
            && self.present > self.floor
        {
            self.present -= 1;
        }
    }

    /// Falls for now, because the options of large pieces were dropped. Valuing them all again at
    /// once would all but stop the search, and then fill the table again.
    pub(crate) fn ease(&mut self) {
        (self.floor, self.was_crowded) = (FIRST, true);
        self.present = self.present.saturating_sub(2).max(self.present.min(FIRST));
    }

    /// Falls for the rest of the job, because the pieces did not fit in memory.
    pub(crate) fn retreat(&mut self) {
        (self.strip, self.floor, self.was_crowded) = (None, FIRST, true);
        self.present = self.present.saturating_sub(1).max(2);
        self.limit = self.present;
    }
}
