//! What the transposition table holds about a position.

use crosscram_search::{Entry, Table};
use crosscram_values::Dyadic;

use super::bits::Bits;
use super::board::{Board, Frame, Step, Turn};
use super::cost::{PROVED, shorten, widen};

#[derive(Clone, Copy)]
pub(crate) struct Record {
    /// What the prover's win is still expected to cost.
    pub(crate) cost: f32,
    /// At her turn, the move that wins or that was being tried.
    pub(crate) favourite: Step,
    /// The nodes that were spent on it.
    pub(crate) work: f32,
}

impl Record {
    /// For a position that nobody has worked on.
    pub(crate) fn guess(cost: f32) -> Self {
        Self { cost, favourite: Step::UNKNOWN, work: 0.0 }
    }
}

/// A position as the table knows it: the live squares of its least mirror image, then the offset
/// if it has one. The tag tells how to read them, so boards of all sizes can share a table.
#[derive(Clone, Copy)]
pub(crate) struct TableKey<const N: usize> {
    squares: Bits<N>,
    offset: Dyadic,
    tag: u16,
    image: u8,
}

impl<const N: usize> TableKey<N> {
    #[inline(always)]
    fn with_words<T>(&self, work: impl FnOnce(&[u64]) -> T) -> T {
        let mut longer = [0; 9];
        if self.offset == Dyadic::ZERO {
            return work(&self.squares.0);
        }
        longer[..N].copy_from_slice(&self.squares.0);
        longer[N] = self.offset.units().cast_unsigned();
        work(&longer[..=N])
    }
}

/// The table, as a search in one frame uses it.
#[derive(Clone, Copy)]
pub(crate) struct Records<'a, const N: usize> {
    pub(crate) table: &'a Table,
    pub(crate) frame: &'a Frame<N>,
    pub(crate) prefetching: bool,
}

impl<const N: usize> Records<'_, N> {
    #[inline(always)]
    pub(crate) fn key(&self, board: &Board<N>, turn: Turn) -> TableKey<N> {
        let (image, squares) = board.least_image();
        let offset_word = if board.offset == Dyadic::ZERO { 0 } else { N };
        let tag = (offset_word << 8 | self.frame.stride << 1 | turn as usize) as u16;
        TableKey {
            squares: self.frame.live(squares),
            offset: board.offset,
            tag,
            image: image as u8,
        }
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, key: &TableKey<N>) {
        if self.prefetching {
            self.table.prefetch(key.tag, &key.squares.0);
        }
    }

    #[inline(always)]
    fn entry(&self, key: &TableKey<N>) -> Option<Entry> {
        key.with_words(
            #[inline(always)]
            |words| self.table.get(key.tag, words),
        )
    }

    #[inline(always)]
    pub(crate) fn cost(&self, key: &TableKey<N>) -> Option<f32> {
        self.entry(key).map(|entry| widen(entry.payload as u16))
    }

    #[inline(always)]
    pub(crate) fn get(&self, key: &TableKey<N>) -> Option<Record> {
        self.entry(key).map(|entry| self.unpack(entry, key))
    }

    /// Adds the record's work to the position's, and never undoes a proof. Returns what now stands.
    pub(crate) fn put(&self, key: &TableKey<N>, record: Record) -> Record {
        let favourite = self.frame.mirrored(record.favourite, Turn::Prover, key.image.into());
        let payload = u32::from(favourite.0) << 16 | u32::from(shorten(record.cost));
        let mut entry = Entry { payload, priority: 0 };
        let merge = |old: Option<Entry>| {
            entry.priority = shorten(record.work + old.map_or(0.0, |old| widen(old.priority)));
            if let Some(old) = old.filter(|old| widen(old.payload as u16) == PROVED)
                && record.cost != PROVED
            {
                entry.payload = old.payload;
            }
            entry
        };
        key.with_words(|words| self.table.update(key.tag, words, merge));
        self.unpack(entry, key)
    }

    fn unpack(&self, entry: Entry, key: &TableKey<N>) -> Record {
        let favourite = Step((entry.payload >> 16) as u16);
        Record {
            cost: widen(entry.payload as u16),
            favourite: self.frame.mirrored(favourite, Turn::Prover, key.image.into()),
            work: widen(entry.priority),
        }
    }
}
