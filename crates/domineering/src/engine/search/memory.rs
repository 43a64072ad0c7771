//! An engine's memory. Each table starts small, and grows between rounds up to its share.

use std::collections::HashMap;
use std::io;

use crosscram_search::{Control, Resources, RulesError, Table};
use crosscram_values::{Calculator, Forms};

use super::claim::Shared;
use super::frames::Frames;
use super::parts::PartVerdicts;
use super::sisters::SpareCaches;
use crate::PieceBase;
use crate::engine::Techniques;
use crate::engine::board::followers::FormNames;
use crate::engine::bound::base::{self, Imported, OpenBase, Salvage};
use crate::engine::bound::pieces::PieceTable;
use crate::engine::bound::sizes::Limits;
use crate::engine::bound::sum::SumSearch;
use crate::engine::bound::valuation::Summary;
use crate::engine::bound::valuer::Workspace;
use crate::engine::guide::network::Network;
use crate::engine::guide::piece_size::PieceSize;

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;
/// While a table grows by this factor, the old one takes room as well.
const GROWTH: usize = 4;
const HINT_SHARE: usize = 4;
/// What is kept of a full table of forms must fit in the memory that the tables leave free.
const SALVAGE_SHARE: usize = 8;
/// A thread's caches. Larger ones hit a little more often, but fall out of the processor's own.
const CALCULATOR_BYTES: usize = 4 * MIB;
const CACHE_BYTES: usize = 2 * MIB;
/// A thread has a cache for each of the two claims and one for the piece base, and the room of four
/// for sums.
const SUM_CACHES: usize = 4;
const CACHES: usize = 3 + SUM_CACHES;
/// Fewer new pieces than this are valued again in about the time that saving them takes.
const LEAST_SAVED: u64 = 200_000;

pub(crate) struct Memory {
    pub(crate) transpositions: Table,
    /// For certificates. It grows with the transpositions, at a fraction of their size.
    pub(crate) hints: Table,
    pub(crate) pieces: PieceTable,
    pub(crate) threads: Vec<Workspace>,
    pub(crate) frames: Frames,
    pub(crate) part_verdicts: PartVerdicts,
    pub(crate) form_names: FormNames,
    /// Rises whenever all values are forgotten.
    pub(crate) generation: u32,
    /// Those of all its jobs since it last began a question of its own.
    pub(crate) nodes: u64,
    base: Option<OpenBase>,
    /// How many pieces had been worked out when they were last saved.
    saved: u64,
    transposition_bytes: Size,
    piece_bytes: Size,
    pub(crate) form_bytes: usize,
    /// Where the longest claim on a board of each size left off.
    piece_sizes: HashMap<(usize, usize), PieceSize>,
    /// Those of the last jobs that were part of a larger question, the newest last.
    pub(crate) spare_caches: Vec<SpareCaches>,
    /// The most that one thread may keep for one of the two players.
    pub(crate) cache_bytes: usize,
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

impl Memory {
    /// An engine's tables, which are made when they are first needed.
    pub(crate) fn get<'a>(
        memory: &'a mut Option<Self>,
        resources: Resources,
        base: Option<&PieceBase>,
    ) -> Result<&'a mut Self, RulesError> {
        match memory {
            Some(memory) => Ok(memory),
            none => {
                let base = base.and_then(|base| OpenBase::open(base.file()).ok());
                Ok(none.insert(Self { base, ..Self::new(resources)? }))
            }
        }
    }

    pub(crate) fn new(resources: Resources) -> Result<Self, RulesError> {
        let threads = resources.threads.max(1);
        let memory = usize::try_from(resources.memory).unwrap_or(usize::MAX).min(1 << 46);
        let cache_bytes = (memory / threads / 64).clamp(64 * KIB, CACHE_BYTES);
        let private = (CALCULATOR_BYTES + CACHES * cache_bytes) * threads;
        let tenth = memory.saturating_sub(private).max(16 * MIB) / 10;
        let (transposition_bytes, piece_bytes) =
            (Size::starting_small(2 * tenth), Size::starting_small(5 * tenth));
        let mut memory = Self {
            transpositions: Table::new(transposition_bytes.present, 1)?,
            hints: Table::new(transposition_bytes.present / HINT_SHARE, 1)?,
            pieces: PieceTable::new(piece_bytes.present).ok_or_else(out_of_memory)?,
            threads: Vec::new(),
            transposition_bytes,
            piece_bytes,
            form_bytes: (2 * tenth).min(Summary::FORM_BYTES),
            base: None,
            saved: 0,
            generation: 0,
            nodes: 0,
            frames: Frames::default(),
            part_verdicts: HashMap::new(),
            form_names: FormNames::default(),
            piece_sizes: HashMap::new(),
            spare_caches: Vec::new(),
            cache_bytes,
        };
        memory.start_forms(threads)?;
        Ok(memory)
    }

    fn start_forms(&mut self, threads: usize) -> Result<(), RulesError> {
        let cache_bytes = self.cache_bytes;
        self.threads.clear();
        self.spare_caches.clear();
        (self.generation, self.saved) = (self.generation + 1, 0);
        let forms = Forms::with_capacity(self.form_bytes).map_err(|_| out_of_memory())?;
        let workspace = || {
            Workspace::new(
                Calculator::with_caches(forms.clone(), CALCULATOR_BYTES),
                SumSearch::new(SUM_CACHES * cache_bytes),
                Imported::new(cache_bytes),
            )
        };
        self.threads.resize_with(threads, workspace);
        Ok(())
    }

    /// What the threads of a round share, and what each has for itself.
    pub(crate) fn share<'a>(
        &'a mut self,
        control: &'a Control,
        techniques: Techniques,
        limits: Limits,
    ) -> (Shared<'a>, &'a mut [Workspace]) {
        let Self { transpositions, hints, pieces, frames, base, threads, .. } = self;
        let (network, base) = (Network::trained(), base.as_ref());
        (
            Shared {
                transpositions,
                hints,
                pieces,
                frames,
                base,
                network,
                control,
                techniques,
                limits,
            },
            threads,
        )
    }

    /// Grows the tables that need it, or thins out the pieces. Returns whether it thinned them.
    pub(crate) fn make_room(&mut self, control: &Control) -> Result<bool, RulesError> {
        let mut grown = self.transposition_bytes;
        if self.transpositions.load() > 0.4
            && grown.grow()
            && self.transpositions.resize_unless_stopped(grown.present, 0, control)?
        {
            self.transposition_bytes = grown;
            self.hints.resize_unless_stopped(grown.present / HINT_SHARE, 1, control)?;
        }
        if self.pieces.load() > 0.6 && self.piece_bytes.grow() {
            let grown = self.pieces.grown(self.piece_bytes.present, control);
            self.pieces = grown.ok_or_else(out_of_memory)?;
        } else if self.pieces.is_full() {
            self.pieces.thin_out(control);
            return Ok(true);
        }
        Ok(false)
    }

    /// Notes where a claim on a board of this size left off.
    pub(crate) fn keep_size(&mut self, size: (usize, usize), piece_size: PieceSize) {
        let kept = self.piece_sizes.entry(size).or_insert(piece_size);
        if piece_size.nodes() > kept.nodes() {
            *kept = piece_size;
        }
    }

    /// The piece size of the longest claim on a board that play may have cropped to this size.
    pub(crate) fn kept_size(&self, (rows, columns): (usize, usize)) -> Option<PieceSize> {
        let sizes =
            (rows..rows + 3).flat_map(|rows| (columns..columns + 3).map(move |it| (rows, it)));
        sizes.filter_map(|size| self.piece_sizes.get(&size).copied()).max_by_key(PieceSize::nodes)
    }

    /// Forgets all values. Whatever else holds one must look at the generation.
    pub(crate) fn flush_pieces(&mut self) -> Result<(), RulesError> {
        self.pieces.empty(self.piece_bytes.present).ok_or_else(out_of_memory)?;
        self.start_forms(self.threads.len())
    }

    /// Starts a new table of forms, with those of the pieces that are most worth keeping. Whatever
    /// else holds a value must look at the generation.
    pub(crate) fn renew_forms(&mut self, control: &Control) -> Result<(), RulesError> {
        let (forms, bytes) = (self.threads[0].calculator.forms(), self.form_bytes / SALVAGE_SHARE);
        let salvage = Salvage::take(&mut self.pieces, forms, bytes, control);
        let has_heard = self.threads.iter().any(|thread| thread.has_heard);
        self.start_forms(self.threads.len())?;
        self.threads[0].has_heard = has_heard;
        salvage.restore(&mut self.pieces, &mut self.threads[0].calculator, control);
        Ok(())
    }

    pub(crate) fn worked_out(&self) -> u64 {
        self.threads.iter().map(Workspace::worked_out).sum()
    }

    /// The work that pieces have taken, counted in pieces that were worked out. One from the base
    /// takes about two thirds as long, as it lies far from any other.
    pub(crate) fn valuing(&self) -> u64 {
        self.worked_out() + self.threads.iter().map(|thread| thread.read).sum::<u64>() * 2 / 3
    }

    /// How many pieces a strip may take to value: a fifth of a second's worth quite soon, since a
    /// strip may settle a board at once, and after that a fraction of the work so far.
    pub(crate) fn affordable_pieces(&self) -> u64 {
        let room = (self.piece_bytes.limit / PieceTable::SLOT_BYTES / 4) as u64;
        (5 * self.nodes).min(100_000).max(self.nodes / 8).min(room)
    }

    /// Whether the table of pieces is near the point at which it is thinned out.
    pub(crate) fn is_crowded(&self) -> bool {
        self.pieces.load() > 0.6 && self.piece_bytes.present * GROWTH > self.piece_bytes.limit
    }

    /// Whether there are enough new pieces to be worth writing the base anew, and room for some.
    pub(crate) fn is_worth_saving(&self, base: &PieceBase) -> bool {
        let (pieces, bytes) = self.base.as_ref().map_or((0, 0), |it| (it.pieces(), it.bytes()));
        self.worked_out() - self.saved >= LEAST_SAVED.max(pieces / 4)
            && bytes < base.most_bytes() / 5 * 4
            // Another worker's word can be withdrawn, and a file cannot.
            && self.threads.iter().all(|thread| !thread.has_heard)
    }

    /// Whether the new pieces would fill the base.
    pub(crate) fn has_pieces_for(&self, base: &PieceBase) -> bool {
        let bytes = self.base.as_ref().map_or(0, OpenBase::bytes);
        bytes + (self.worked_out() - self.saved) * base::PIECE_BYTES >= base.most_bytes()
    }

    /// Adds the pieces to the base, and takes up the new file. Returns whether they all fitted.
    pub(crate) fn save(&mut self, base: &PieceBase, control: &Control) -> io::Result<bool> {
        self.saved = self.worked_out();
        let forms = self.threads[0].calculator.forms();
        let fitted = base::save(base.file(), base.most_bytes(), (&self.pieces, forms), control);
        self.base = OpenBase::open(base.file()).ok();
        self.threads.iter_mut().for_each(|thread| thread.imported.clear());
        fitted
    }
}

fn out_of_memory() -> RulesError {
    RulesError::Exhausted("the system cannot give the memory that was asked for".to_owned())
}
