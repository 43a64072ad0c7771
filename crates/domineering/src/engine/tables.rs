//! An engine's memory. Each table starts small, and grows between rounds up to its share.

use crosscram_search::{Resources, RulesError, Table};
use crosscram_values::{Calculator, Forms};

use super::pieces::{PieceTable, SLOT_BYTES};

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;
/// While a table grows by this factor, the old one takes room as well.
const GROWTH: usize = 4;
const CALCULATOR_BYTES: usize = 12 * MIB;

/// One thread's arithmetic, with the number of pieces that it has valued.
pub(crate) struct Arithmetic {
    pub(crate) calculator: Calculator,
    pub(crate) valued: u64,
}

pub(crate) struct Tables {
    pub(crate) records: Table,
    pub(crate) pieces: PieceTable,
    pub(crate) threads: Vec<Arithmetic>,
    record_size: Size,
    piece_size: Size,
    form_bytes: usize,
    pub(crate) highest_level: u8,
    /// The most that one thread may keep for one of the two players.
    pub(crate) recent_bytes: usize,
}

#[derive(Clone, Copy)]
struct Size {
    present: usize,
    limit: usize,
}

impl Size {
    fn starting_small(limit: usize) -> Self {
        let mut present = limit;
        while present >= GROWTH * 256 * KIB {
            present /= GROWTH;
        }
        Self { present, limit }
    }

    fn grow(&mut self) -> bool {
        let may_grow = self.present * GROWTH <= self.limit;
        if may_grow {
            self.present *= GROWTH;
        }
        may_grow
    }
}

impl Tables {
    pub(crate) fn new(resources: Resources) -> Result<Self, RulesError> {
        let threads = resources.threads.max(1);
        let memory = usize::try_from(resources.memory).unwrap_or(usize::MAX).min(1 << 46);
        let recent_bytes = (memory / threads / 32).clamp(64 * KIB, 16 * MIB);
        let private = (CALCULATOR_BYTES + 2 * recent_bytes) * threads;
        let tenth = memory.saturating_sub(private).max(16 * MIB) / 10;
        let (record_size, piece_size) =
            (Size::starting_small(2 * tenth), Size::starting_small(5 * tenth));
        let mut tables = Self {
            records: Table::new(record_size.present, 1)?,
            pieces: PieceTable::new(piece_size.present).ok_or_else(out_of_memory)?,
            threads: Vec::new(),
            record_size,
            piece_size,
            form_bytes: 2 * tenth,
            highest_level: 0,
            recent_bytes,
        };
        tables.start_forms(threads)?;
        Ok(tables)
    }

    fn start_forms(&mut self, threads: usize) -> Result<(), RulesError> {
        self.threads.clear();
        let forms = Forms::with_capacity(self.form_bytes).map_err(|_| out_of_memory())?;
        let arithmetic = || Arithmetic { calculator: Calculator::new(forms.clone()), valued: 0 };
        self.threads.resize_with(threads, arithmetic);
        Ok(())
    }

    /// Lets the records take keys of this many words.
    pub(crate) fn widen_keys(&mut self, words: usize) -> Result<(), RulesError> {
        if words > self.records.key_words() {
            // Two tables of the full size would not fit, so a full one makes way.
            if self.record_size.present * GROWTH > self.record_size.limit {
                self.records = Table::new(0, words)?;
            }
            self.records.resize(self.record_size.present, words)?;
        }
        Ok(())
    }

    /// Grows the tables that need it. Returns whether there is room for more pieces.
    pub(crate) fn make_room(&mut self) -> Result<bool, RulesError> {
        if self.records.load() > 0.3 && self.record_size.grow() {
            self.records.resize(self.record_size.present, 0)?;
        }
        if self.pieces.is_full() && self.piece_size.grow() {
            self.pieces = self.pieces.grown(self.piece_size.present).ok_or_else(out_of_memory)?;
        }
        Ok(!self.pieces.is_full())
    }

    /// The highest level that there is room for, given that one is in use. Each takes about twice
    /// the room of the last, and a table that filled up at some level may go on at it.
    pub(crate) fn affordable_level(&mut self, in_use: u8) -> u8 {
        self.highest_level = self.highest_level.max(in_use);
        let has_room = 5 * self.pieces.len() * SLOT_BYTES < self.piece_size.limit;
        self.highest_level + u8::from(has_room)
    }

    /// Forgets all values. Whatever else holds one must be dropped too.
    pub(crate) fn flush_pieces(&mut self) -> Result<(), RulesError> {
        self.pieces = PieceTable::new(0).ok_or_else(out_of_memory)?;
        self.pieces = PieceTable::new(self.piece_size.present).ok_or_else(out_of_memory)?;
        self.start_forms(self.threads.len())
    }

    pub(crate) fn valued(&self) -> u64 {
        self.threads.iter().map(|thread| thread.valued).sum()
    }
}

fn out_of_memory() -> RulesError {
    RulesError::Exhausted("the system cannot give the memory that was asked for".to_owned())
}
