//! The table of pieces, which all threads share.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

use crosscram_search::{Control, hardware};

use super::shape::Shape;
use super::valuation::{Summary, Threats};

/// The slots of one cache line. It has their shapes, and then their summaries, each 0 until
/// written.
const WAYS: usize = 4;
type Line = [AtomicU64; 2 * WAYS];

/// The load at which a search finds the table full.
pub(crate) const SEARCH_LOAD: f32 = 0.75;
/// A certificate fills it until look-ups are slow. It adds few pieces, and each would cost far more
/// once its options were dropped to make room.
pub(crate) const CERTIFICATE_LOAD: f32 = 0.9;

/// Set beside the threats of a piece that has been in a cut. Most pieces are only ever options of
/// others. No count of threats reaches this bit.
const USED: u64 = 1 << 63;
/// A pass over a large table takes longer than a lease, so it reports a step for so many slots.
const SLOTS_PER_STEP: usize = 1 << 16;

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

    /// Its threats carry the mark of use.
    fn at(&self, slot: usize) -> Option<Valued> {
        let (line, way) = (self.line(slot / WAYS), slot % WAYS);
        let summary = line[WAYS + way].load(Acquire);
        let threats = Threats(self.threats[slot].load(Relaxed));
        (summary != 0).then(|| (Shape(line[way].load(Relaxed)), Summary(summary), threats))
    }

    /// Roughly in the order of their hashes.
    pub(crate) fn entries(&self) -> impl Iterator<Item = Valued> + '_ {
        let entries = (0..self.threats.len()).filter_map(|slot| self.at(slot));
        entries.map(|(shape, summary, threats)| (shape, summary, Threats(threats.0 & !USED)))
    }

    /// With their marks of use, in a pass that reports its progress.
    fn marked_entries(&self, control: &Control) -> impl Iterator<Item = Valued> {
        slots_from(0, self.threats.len(), control).filter_map(|slot| self.at(slot))
    }

    /// The values of the pieces that have been in a cut.
    pub(crate) fn used(&self, control: &Control) -> impl Iterator<Item = Summary> {
        self.marked_entries(control).filter(is_used).map(|(_, summary, _)| summary)
    }

    /// A larger table with the same entries.
    pub(crate) fn grown(&self, bytes: usize, control: &Control) -> Option<Self> {
        let grown = Self { most_load: self.most_load, ..Self::new(bytes)? };
        self.marked_entries(control).for_each(|entry| grown.put_back(entry));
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

    /// Drops about half of the pieces. It keeps those that have been in a cut, up to a quarter of all:
    /// each took many others to value, and a certificate needs it again. Beyond that it keeps the
    /// smallest, which are options of many others.
    pub(crate) fn thin_out(&mut self, control: &Control) {
        let mut sample = [Vec::new(), Vec::new()];
        for entry in (0..self.threats.len()).filter_map(|slot| self.at(slot)).take(4096) {
            sample[usize::from(is_used(&entry))].push(entry.0.size());
        }
        sample.iter_mut().for_each(|sizes| sizes.sort_unstable());
        let [unused, used] = sample;
        let half = (unused.len() + used.len()) / 2;
        let kept_used = used.len().min(half / 2);
        let too_large = [unused.get(half - kept_used), used.get(kept_used)];
        self.retain(control, |entry| {
            let too_large = too_large[usize::from(is_used(&entry))];
            too_large.is_none_or(|&size| entry.0.size() < size).then_some(entry.1)
        });
    }

    /// Gives each piece a new summary, and drops those that get none.
    pub(crate) fn rewrite(
        &mut self,
        control: &Control,
        mut renewed: impl FnMut(Summary) -> Option<Summary>,
    ) {
        self.retain(control, |(_, summary, _)| renewed(summary));
    }

    fn retain(&mut self, control: &Control, mut renewed: impl FnMut(Valued) -> Option<Summary>) {
        // From a gap on, each entry moves up to the first free slot of its probe. That is never one
        // that is still to come, so no entry is renewed twice.
        let slots = self.threats.len();
        let gap = (0..slots).position(|slot| self.at(slot).is_none()).unwrap_or(0);
        let mut kept = 0;
        for slot in slots_from(gap, slots, control) {
            let entry = self.at(slot).and_then(|it| Some((it.0, renewed(it)?, it.2)));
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
        let (slot, summary) = self.find(shape)?;
        Some((summary, Threats(self.threats[slot].load(Relaxed) & !USED)))
    }

    /// The same for a piece of a cut, which is marked as used.
    #[inline(always)]
    pub(crate) fn get_for_cut(&self, shape: Shape) -> Option<(Summary, Threats)> {
        self.prefetch_threats(shape);
        let (slot, summary) = self.find(shape)?;
        let threats = self.threats[slot].load(Relaxed);
        if threats & USED == 0 {
            self.threats[slot].store(threats | USED, Relaxed);
        }
        Some((summary, Threats(threats & !USED)))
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

fn is_used((.., threats): &Valued) -> bool {
    threats.0 & USED != 0
}

/// All of so many slots, once round from `first`.
fn slots_from(first: usize, slots: usize, control: &Control) -> impl Iterator<Item = usize> {
    (first..slots).chain(0..first).inspect(|slot| {
        if slot.is_multiple_of(SLOTS_PER_STEP) {
            control.add_steps(1);
        }
    })
}
