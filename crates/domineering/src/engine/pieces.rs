//! The exact values of small pieces, worked out when first needed and shared by all threads.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

use crosscram_search::{Control, hardware};
use crosscram_values::{Calculator, Value, ValueError};
use smallvec::SmallVec;

use super::shape::Shape;
use super::{Halt, Techniques};

/// Threads report their new pieces, and look for a reason to halt, this many at a time.
const BATCH: u64 = 64;

/// Values by shape. It only ever gains entries, so it needs no locks.
pub(crate) struct PieceTable {
    /// A shape and the complement of its packed value. Either is 0 until it is written.
    slots: Box<[[AtomicU64; 2]]>,
    taken: AtomicUsize,
}

impl PieceTable {
    pub(crate) fn new(bytes: usize) -> Option<Self> {
        let slots: Box<[[AtomicU64; 2]]> = bytemuck::try_zeroed_slice_box(bytes / 16).ok()?;
        hardware::prefer_huge_pages(&slots);
        Some(Self { slots, taken: AtomicUsize::new(0) })
    }

    /// A larger table with the same entries.
    pub(crate) fn grown(&self, bytes: usize) -> Option<Self> {
        let grown = Self::new(bytes)?;
        let mut taken = 0;
        for [shape, value] in &self.slots {
            if value.load(Relaxed) != 0 {
                let shape = Shape(shape.load(Relaxed));
                let slot = grown.probe(shape).find(|slot| slot[0].load(Relaxed) == 0)?;
                slot[0].store(shape.0, Relaxed);
                slot[1].store(value.load(Relaxed), Relaxed);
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
    fn probe(&self, shape: Shape) -> impl Iterator<Item = &[AtomicU64; 2]> {
        let (before, after) = self.slots.split_at(self.home(shape));
        after.iter().chain(before)
    }

    #[inline(always)]
    fn get(&self, shape: Shape) -> Option<Value> {
        for [stored, value] in &self.slots[self.home(shape)..] {
            match stored.load(Relaxed) {
                0 => return None,
                stored if stored == shape.0 => return read(value),
                _ => {}
            }
        }
        let mut slots = self.slots.iter().take_while(|slot| slot[0].load(Relaxed) != 0);
        read(&slots.find(|slot| slot[0].load(Relaxed) == shape.0)?[1])
    }

    fn insert(&self, shape: Shape, packed: u64) {
        for [stored, value] in self.probe(shape) {
            let mut found = stored.load(Relaxed);
            if found == 0 {
                found = stored.compare_exchange(0, shape.0, Relaxed, Relaxed).err().unwrap_or(0);
            }
            if found == 0 || found == shape.0 {
                return value.store(!packed, Release);
            }
        }
    }
}

#[inline(always)]
fn read(value: &AtomicU64) -> Option<Value> {
    let complement = value.load(Acquire);
    (complement != 0).then(|| Value::unpack(!complement))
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
    pub(crate) fn value(&mut self, shape: Shape) -> Result<Value, Halt> {
        match self.table.get(shape) {
            Some(value) => Ok(value),
            None => self.work_out(shape),
        }
    }

    /// The definition of a game's value: from the values of all the positions after one move.
    #[inline(never)]
    fn work_out(&mut self, shape: Shape) -> Result<Value, Halt> {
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
                let value = self.value(part)?;
                option = self.calculator.sum(option, value)?;
            }
            options[usize::from(index >= move_counts[0])].push(option);
        }
        let value = self.calculator.game(&options[0], &options[1])?;
        self.table.insert(shape, value.pack().ok_or(ValueError::Overflow)?);

        *self.valued += 1;
        if self.valued.is_multiple_of(BATCH) {
            self.table.taken.fetch_add(BATCH as usize, Relaxed);
            self.control.add_steps(BATCH);
            if self.control.is_stopped() || self.table.is_full() {
                return Err(Halt::Interrupted);
            }
        }
        Ok(value)
    }
}
