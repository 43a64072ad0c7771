//! What the transposition table holds about a position.

use crosscram_search::{Entry, Table};
use crosscram_values::Dyadic;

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

/// A position as the table knows it: the live squares of its least mirror image, then the offset
/// if it has one. The tag tells how to read them, so boards of all sizes can share a table.
#[derive(Clone, Copy)]
pub(crate) struct TableKey {
    tag: u16,
    words: [u64; 9],
    image: usize,
}

/// The table, as a search in one frame uses it.
#[derive(Clone, Copy)]
pub(crate) struct Records<'a, const N: usize> {
    pub(crate) table: &'a Table,
    pub(crate) frame: &'a Frame<N>,
}

impl<const N: usize> Records<'_, N> {
    #[inline(always)]
    pub(crate) fn key(&self, board: &Board<N>, turn: Turn) -> TableKey {
        let (image, squares) = board.least_image();
        let mut words = [0; 9];
        words[..N].copy_from_slice(&self.frame.live(squares).0);
        words[N] = board.offset.units().cast_unsigned();
        let offset_word = if board.offset == Dyadic::ZERO { 0 } else { N };
        TableKey {
            tag: (offset_word << 8 | self.frame.stride << 1 | turn as usize) as u16,
            words,
            image,
        }
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, key: &TableKey) {
        if key.words[N] == 0 {
            self.table.prefetch(key.tag, &key.words[..N]);
        }
    }

    #[inline(always)]
    fn entry(&self, key: &TableKey) -> Option<Entry> {
        match key.words[N] {
            0 => self.table.get(key.tag, &key.words[..N]),
            _ => self.table.get(key.tag, &key.words[..=N]),
        }
    }

    #[inline(always)]
    pub(crate) fn cost(&self, key: &TableKey) -> Option<f32> {
        self.entry(key).map(|entry| widen(entry.payload as u16))
    }

    #[inline(always)]
    pub(crate) fn get(&self, key: &TableKey) -> Option<Record> {
        self.entry(key).map(|entry| self.unpack(entry, key))
    }

    /// Adds the record's work to the position's, and never undoes a proof. Returns what now stands.
    pub(crate) fn put(&self, key: &TableKey, record: Record) -> Record {
        let favourite = self.frame.mirrored(record.favourite, Turn::Prover, key.image);
        let payload = u32::from(favourite.0) << 16 | u32::from(shorten(record.cost));
        let mut entry = Entry { payload, priority: 0 };
        self.table.update(key.tag, &key.words[..N + usize::from(key.words[N] != 0)], |old| {
            entry.priority = shorten(record.work + old.map_or(0.0, |old| widen(old.priority)));
            if let Some(old) = old.filter(|old| widen(old.payload as u16) == PROVED)
                && record.cost != PROVED
            {
                entry.payload = old.payload;
            }
            entry
        });
        self.unpack(entry, key)
    }

    fn unpack(&self, entry: Entry, key: &TableKey) -> Record {
        let favourite = Step((entry.payload >> 16) as u16);
        Record {
            cost: widen(entry.payload as u16),
            favourite: self.frame.mirrored(favourite, Turn::Prover, key.image),
            work: widen(entry.priority),
        }
    }
}
