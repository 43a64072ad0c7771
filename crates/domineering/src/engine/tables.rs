//! An engine's memory. Each table starts small, and grows between rounds up to its share.

use std::collections::HashMap;

use crosscram_search::{Resources, RulesError, Table};
use crosscram_values::{Calculator, Forms};

use super::level::Level;
use super::pieces::PieceTable;
use super::sum::SumSearch;
use super::valuer::Arithmetic;

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;
/// While a table grows by this factor, the old one takes room as well.
const GROWTH: usize = 4;
/// A thread's caches. Larger ones hit a little more often, but fall out of the processor's own.
const CALCULATOR_BYTES: usize = 4 * MIB;
const SUM_BYTES: usize = 512 * KIB;
const RECENT_BYTES: usize = 2 * MIB;

pub(crate) struct Tables {
    pub(crate) records: Table,
    pub(crate) pieces: PieceTable,
    pub(crate) threads: Vec<Arithmetic>,
    record_size: Size,
    piece_size: Size,
    form_bytes: usize,
    /// Where the longest claim on a board of each size left off.
    levels: HashMap<(usize, usize), Level>,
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
    /// An engine's tables, which are made when they are first needed.
    pub(crate) fn get(
        tables: &mut Option<Self>,
        resources: Resources,
    ) -> Result<&mut Self, RulesError> {
        match tables {
            Some(tables) => Ok(tables),
            none => Ok(none.insert(Self::new(resources)?)),
        }
    }

    pub(crate) fn new(resources: Resources) -> Result<Self, RulesError> {
        let threads = resources.threads.max(1);
        let memory = usize::try_from(resources.memory).unwrap_or(usize::MAX).min(1 << 46);
        let recent_bytes = (memory / threads / 32).clamp(64 * KIB, RECENT_BYTES);
        let private = (CALCULATOR_BYTES + SUM_BYTES + 2 * recent_bytes) * threads;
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
            levels: HashMap::new(),
            recent_bytes,
        };
        tables.start_forms(threads)?;
        Ok(tables)
    }

    fn start_forms(&mut self, threads: usize) -> Result<(), RulesError> {
        self.threads.clear();
        let forms = Forms::with_capacity(self.form_bytes).map_err(|_| out_of_memory())?;
        let arithmetic = || {
            Arithmetic::new(
                Calculator::with_caches(forms.clone(), CALCULATOR_BYTES),
                SumSearch::new(SUM_BYTES),
            )
        };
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

    /// Grows the tables that need it, or thins out the pieces. Returns whether it thinned them.
    pub(crate) fn make_room(&mut self) -> Result<bool, RulesError> {
        if self.records.load() > 0.4 && self.record_size.grow() {
            self.records.resize(self.record_size.present, 0)?;
        }
        if self.pieces.load() > 0.6 && self.piece_size.grow() {
            self.pieces = self.pieces.grown(self.piece_size.present).ok_or_else(out_of_memory)?;
        } else if self.pieces.is_full() {
            self.pieces.thin_out();
            return Ok(true);
        }
        Ok(false)
    }

    /// Notes where a claim on a board of this size left off.
    pub(crate) fn keep_level(&mut self, size: (usize, usize), level: Level) {
        let kept = self.levels.entry(size).or_insert(level);
        if level.nodes() > kept.nodes() {
            *kept = level;
        }
    }

    /// The level of the longest claim on a board that play may have cropped to this size.
    pub(crate) fn kept_level(&self, (rows, columns): (usize, usize)) -> Option<Level> {
        let sizes =
            (rows..rows + 3).flat_map(|rows| (columns..columns + 3).map(move |it| (rows, it)));
        sizes.filter_map(|size| self.levels.get(&size).copied()).max_by_key(Level::nodes)
    }

    /// Forgets all values. Whatever else holds one must be dropped too.
    pub(crate) fn flush_pieces(&mut self) -> Result<(), RulesError> {
        // The old table goes first, as there may be no memory for both.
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
