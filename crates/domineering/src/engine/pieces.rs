//! The exact values of small pieces, worked out when first needed and shared by all threads.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

use crosscram_search::{Control, hardware};
use crosscram_values::{Calculator, Dyadic, Value, ValueError};
use smallvec::SmallVec;

use super::shape::Shape;
use super::{Halt, Techniques};

/// Threads report their new pieces, and look for a reason to halt, this many at a time.
const BATCH: u64 = 64;

pub(crate) const SLOT_BYTES: usize = 24;
pub(crate) const GRADES_PER_MOVE: i32 = 4;

/// For the cost estimate: byte `g` counts the opponent's moves in a piece that lower its mean by
/// `g - 1` grades or more.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(crate) struct Threats(pub(crate) u64);

impl Threats {
    /// A single move that lowers the mean by this much.
    fn of(loss: Dyadic) -> Self {
        let grade =
            (loss.units() >> (Dyadic::ONE.units() / i64::from(GRADES_PER_MOVE)).ilog2()) + 1;
        Self(if grade < 0 { 0 } else { 0x0101_0101_0101_0101 >> (8 * (7 - grade.min(7))) })
    }

    #[inline(always)]
    pub(crate) fn at_least(self, grade: i32) -> u32 {
        u32::from((u128::from(self.0) >> (8 * (grade + 1).clamp(0, 8))) as u8)
    }
}

/// Values by shape. It only ever gains entries, so it needs no locks.
pub(crate) struct PieceTable {
    /// A shape, the complement of its packed value, and its threats. The value is written last.
    slots: Box<[[AtomicU64; 3]]>,
    taken: AtomicUsize,
}

impl PieceTable {
    pub(crate) fn new(bytes: usize) -> Option<Self> {
        let slots: Box<[[AtomicU64; 3]]> =
            bytemuck::try_zeroed_slice_box(bytes / SLOT_BYTES).ok()?;
        hardware::prefer_huge_pages(&slots);
        Some(Self { slots, taken: AtomicUsize::new(0) })
    }

    /// A larger table with the same entries.
    pub(crate) fn grown(&self, bytes: usize) -> Option<Self> {
        let grown = Self::new(bytes)?;
        let mut taken = 0;
        for [shape, value, threats] in &self.slots {
            if value.load(Relaxed) != 0 {
                let shape = Shape(shape.load(Relaxed));
                let slot = grown.probe(shape).find(|slot| slot[0].load(Relaxed) == 0)?;
                slot[0].store(shape.0, Relaxed);
                slot[1].store(value.load(Relaxed), Relaxed);
                slot[2].store(threats.load(Relaxed), Relaxed);
                taken += 1;
            }
        }
        grown.taken.store(taken, Relaxed);
        Some(grown)
    }

    pub(crate) fn len(&self) -> usize {
        self.taken.load(Relaxed)
    }

    pub(crate) fn is_full(&self) -> bool {
        self.len() > self.slots.len() / 10 * 7
    }

    #[inline(always)]
    fn home(&self, shape: Shape) -> usize {
        let hash = (shape.0 ^ shape.0 >> 23).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((u128::from(hash) * self.slots.len() as u128) >> 64) as usize
    }

    #[inline(always)]
    fn probe(&self, shape: Shape) -> impl Iterator<Item = &[AtomicU64; 3]> {
        let (before, after) = self.slots.split_at(self.home(shape));
        after.iter().chain(before)
    }

    #[inline(always)]
    fn get(&self, shape: Shape) -> Option<(Value, Threats)> {
        let mut index = self.home(shape);
        for _ in 0..self.slots.len() {
            let [stored, value, threats] = &self.slots[index];
            match stored.load(Relaxed) {
                0 => break,
                stored if stored == shape.0 => {
                    let complement = value.load(Acquire);
                    let found = (Value::unpack(!complement), Threats(threats.load(Relaxed)));
                    return (complement != 0).then_some(found);
                }
                _ => index = if index + 1 < self.slots.len() { index + 1 } else { 0 },
            }
        }
        None
    }

    fn insert(&self, shape: Shape, packed: u64, threats: Threats) {
        for slot in self.probe(shape) {
            let mut found = slot[0].load(Relaxed);
            if found == 0 {
                found = slot[0].compare_exchange(0, shape.0, Relaxed, Relaxed).err().unwrap_or(0);
            }
            if found == 0 || found == shape.0 {
                slot[2].store(threats.0, Relaxed);
                return slot[1].store(!packed, Release);
            }
        }
    }
}

/// One thread's way to the values of pieces.
pub(crate) struct Valuer<'a> {
    pub(crate) table: &'a PieceTable,
    pub(crate) calculator: &'a mut Calculator,
    pub(crate) control: &'a Control,
    pub(crate) techniques: Techniques,
    /// How many pieces it had to work out.
    pub(crate) valued: &'a mut u64,
}

impl Valuer<'_> {
    #[inline(always)]
    pub(crate) fn value(&mut self, shape: Shape) -> Result<(Value, Threats), Halt> {
        match self.table.get(shape) {
            Some(value) => Ok(value),
            None => self.work_out(shape),
        }
    }

    /// The definition of a game's value: from the values of all the positions after one move.
    #[inline(never)]
    fn work_out(&mut self, shape: Shape) -> Result<(Value, Threats), Halt> {
        // Each part is marked with the move that leaves it. Listing them all first lets the
        // table's cache misses overlap.
        let mut parts = SmallVec::<[(u32, Shape); 96]>::new();
        let mut move_counts = [0; 2];
        hardware::accelerated(
            self.techniques.instructions,
            #[inline(always)]
            || {
                let (squares, mut index) = (shape.squares(), 0);
                for (side, reach) in [shape.stride(), 1].into_iter().enumerate() {
                    let mut moves = squares & squares >> reach;
                    move_counts[side] = moves.count_ones();
                    while moves != 0 {
                        let first = moves & moves.wrapping_neg();
                        moves ^= first;
                        shape.for_each_part(
                            squares ^ first ^ first << reach,
                            #[inline(always)]
                            |part| {
                                if self.techniques.prefetching {
                                    hardware::prefetch(&self.table.slots[self.table.home(part)]);
                                }
                                parts.push((index, part));
                            },
                        );
                        index += 1;
                    }
                }
            },
        );

        let mut options = [SmallVec::<[Value; 32]>::new(), SmallVec::new()];
        let mut parts = parts.iter().peekable();
        for index in 0..move_counts[0] + move_counts[1] {
            let mut option = Value::default();
            while let Some(&(_, part)) = parts.next_if(|part| part.0 == index) {
                let (value, _) = self.value(part)?;
                option = self.calculator.sum(option, value)?;
            }
            options[usize::from(index >= move_counts[0])].push(option);
        }
        let value = self.calculator.game(&options[0], &options[1])?;
        let (forms, mut threats) = (self.calculator.forms(), Threats(0));
        for &option in &options[1] {
            threats.0 += Threats::of(forms.mean(value)?.minus(forms.mean(option)?)?).0;
        }
        self.table.insert(shape, value.pack().ok_or(ValueError::Overflow)?, threats);

        *self.valued += 1;
        if self.valued.is_multiple_of(BATCH) {
            self.table.taken.fetch_add(BATCH as usize, Relaxed);
            self.control.add_steps(BATCH);
            if self.control.is_stopped() || self.table.is_full() {
                return Err(Halt::Interrupted);
            }
        }
        Ok((value, threats))
    }
}
