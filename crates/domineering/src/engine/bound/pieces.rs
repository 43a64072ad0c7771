//! The table of pieces, which all threads share.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

use crosscram_search::hardware;

use super::shape::Shape;
use super::valuation::{Summary, Threats};

/// The slots of one cache line. It has their shapes, and then their summaries, each 0 until
/// written.
const WAYS: usize = 4;
type Line = [AtomicU64; 2 * WAYS];

/// The load at which a search finds the table full.
pub(crate) const SEARCH_LOAD: f32 = 0.75;
/// A certificate fills it until look-ups are slow. It adds few pieces, and would have to value again
/// all those that were dropped to make room.
pub(crate) const CERTIFICATE_LOAD: f32 = 0.9;

/// A piece with all that is kept of it.
pub(crate) type Valued = (Shape, Summary, Threats);

/// Values by shape, in open addressing. During a round it only gains entries, so it needs no locks.
pub(crate) struct PieceTable {
    /// Lines from `first_word` on. An aligned type would make the allocator touch every page.
    words: Box<[AtomicU64]>,
    first_word: usize,
    /// By slot. They are apart because valuing, which makes most of the look-ups, needs none.
    threats: Box<[AtomicU64]>,
    taken: AtomicUsize,
    /// The load at which it is full.
    pub(crate) most_load: f32,
}

impl PieceTable {
    pub(crate) const SLOT_BYTES: usize = 24;

    pub(crate) fn new(bytes: usize) -> Option<Self> {
        let slots = (bytes / Self::SLOT_BYTES + 1).next_multiple_of(WAYS);
        let words: Box<[AtomicU64]> = bytemuck::try_zeroed_slice_box(2 * slots + 8).ok()?;
        let threats: Box<[AtomicU64]> = bytemuck::try_zeroed_slice_box(slots).ok()?;
        hardware::prefer_huge_pages(&words);
        hardware::prefer_huge_pages(&threats);
        let first_word = words.as_ptr().align_offset(size_of::<Line>());
        Some(Self {
            words,
            first_word,
            threats,
            taken: AtomicUsize::new(0),
            most_load: SEARCH_LOAD,
        })
    }

    #[inline(always)]
    fn line(&self, index: usize) -> &Line {
        self.words[self.first_word + 2 * WAYS * index..].first_chunk().expect("it is a line")
    }

    #[inline(always)]
    fn lines(&self) -> usize {
        self.threats.len() / WAYS
    }

    fn at(&self, slot: usize) -> Option<Valued> {
        let (line, way) = (self.line(slot / WAYS), slot % WAYS);
        let summary = line[WAYS + way].load(Acquire);
        let threats = Threats(self.threats[slot].load(Relaxed));
        (summary != 0).then(|| (Shape(line[way].load(Relaxed)), Summary(summary), threats))
    }

    /// Roughly in the order of their hashes.
    pub(crate) fn entries(&self) -> impl Iterator<Item = Valued> + '_ {
        (0..self.threats.len()).filter_map(|slot| self.at(slot))
    }

    /// A larger table with the same entries.
    pub(crate) fn grown(&self, bytes: usize) -> Option<Self> {
        let grown = Self { most_load: self.most_load, ..Self::new(bytes)? };
        self.entries().for_each(|entry| grown.put_back(entry));
        grown.count(self.len());
        Some(grown)
    }

    /// Drops all pieces, and takes this size. The old memory goes first, as there may be no room
    /// for both.
    pub(crate) fn empty(&mut self, bytes: usize) -> Option<()> {
        let most_load = self.most_load;
        *self = Self::new(0)?;
        *self = Self { most_load, ..Self::new(bytes)? };
        Some(())
    }

    /// Drops the largest pieces until about half are left. Small ones are parts of many others,
    /// while large ones belong to lines that the search has mostly left.
    pub(crate) fn thin_out(&mut self) {
        let mut sample: Vec<u32> = self.entries().map(|entry| entry.0.size()).take(4096).collect();
        sample.sort_unstable();
        let too_large = sample.get(sample.len() / 2).copied().unwrap_or(0);
        // From a gap on, each entry moves up to the first free slot of its probe.
        let slots = self.threats.len();
        let gap = (0..slots).position(|slot| self.at(slot).is_none()).unwrap_or(0);
        let mut kept = 0;
        for slot in (gap..slots).chain(0..gap) {
            let entry = self.at(slot).filter(|entry| entry.0.size() < too_large);
            let (line, way) = (self.line(slot / WAYS), slot % WAYS);
            [way, WAYS + way].into_iter().for_each(|word| line[word].store(0, Relaxed));
            kept += usize::from(entry.is_some());
            entry.into_iter().for_each(|entry| self.put_back(entry));
        }
        *self.taken.get_mut() = kept;
    }

    /// Inserts a new entry while no other thread is at work.
    fn put_back(&self, entry: Valued) {
        if let Some((slot, key)) = self.probe(entry.0).find(|(_, key)| key.load(Relaxed) == 0) {
            key.store(entry.0.0, Relaxed);
            self.write(slot, entry);
        }
    }

    /// Notes that this many pieces were inserted.
    pub(crate) fn count(&self, pieces: usize) {
        self.taken.fetch_add(pieces, Relaxed);
    }

    pub(crate) fn len(&self) -> usize {
        self.taken.load(Relaxed)
    }

    /// The share of its slots that are taken.
    pub(crate) fn load(&self) -> f32 {
        self.len() as f32 / self.threats.len() as f32
    }

    pub(crate) fn is_full(&self) -> bool {
        self.load() > self.most_load
    }

    /// The slots that a shape may be in, in order, each with the word for its shape.
    #[inline(always)]
    fn probe(&self, shape: Shape) -> impl Iterator<Item = (usize, &AtomicU64)> {
        let first = WAYS * shape.home(self.lines());
        let slots = (first..self.threats.len()).chain(0..first);
        slots.map(|slot| (slot, &self.line(slot / WAYS)[slot % WAYS]))
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, shape: Shape) {
        hardware::prefetch(self.line(shape.home(self.lines())));
    }

    #[inline(always)]
    pub(crate) fn prefetch_threats(&self, shape: Shape) {
        hardware::prefetch(&self.threats[WAYS * shape.home(self.lines())]);
    }

    /// The shape's slot and summary.
    #[inline(always)]
    pub(crate) fn find(&self, shape: Shape) -> Option<(usize, Summary)> {
        let mut index = shape.home(self.lines());
        for _ in 0..self.lines() {
            let line = self.line(index);
            let is_at = |way: usize| u32::from(line[way].load(Relaxed) == shape.0) << way;
            let ways = is_at(0) | is_at(1) | is_at(2) | is_at(3);
            if ways != 0 {
                let way = ways.trailing_zeros() as usize % WAYS;
                let summary = line[WAYS + way].load(Acquire);
                return (summary != 0).then_some((WAYS * index + way, Summary(summary)));
            }
            if line[WAYS - 1].load(Relaxed) == 0 {
                break;
            }
            index = if index + 1 < self.lines() { index + 1 } else { 0 };
        }
        None
    }

    #[inline(always)]
    pub(crate) fn get(&self, shape: Shape) -> Option<(Summary, Threats)> {
        self.prefetch_threats(shape);
        self.find(shape).map(|(slot, summary)| (summary, Threats(self.threats[slot].load(Relaxed))))
    }

    /// The first entry of a shape stands.
    pub(crate) fn insert(&self, entry: Valued) {
        for (slot, key) in self.probe(entry.0) {
            let mut found = key.load(Relaxed);
            if found == 0 {
                found = key.compare_exchange(0, entry.0.0, Relaxed, Relaxed).err().unwrap_or(0);
            }
            if found == 0 {
                return self.write(slot, entry);
            } else if found == entry.0.0 {
                return;
            }
        }
    }

    #[inline(always)]
    fn write(&self, slot: usize, (_, summary, threats): Valued) {
        self.threats[slot].store(threats.0, Relaxed);
        self.line(slot / WAYS)[WAYS + slot % WAYS].store(summary.0, Release);
    }
}
