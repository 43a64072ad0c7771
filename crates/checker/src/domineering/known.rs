//! The values of pieces that have been worked out. Looking them up is most of a long check, so
//! an entry is two words, and no look-up takes a lock.

use std::hash::BuildHasher;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

use foldhash::quality::FixedState;

use super::pieces::Shape;
use super::values::Value;
use crate::Rejection;
use crate::budget::Budget;

const FIRST_SLOTS: usize = 1 << 12;

/// A shape's squares, and then the rest of the entry. Each is 0 until it is written, once.
type Slot = [AtomicU64; 2];

/// An open-addressed table that only gains entries. It starts without room for any.
pub(super) struct Known {
    /// A power of two of them, and at most three quarters taken.
    slots: Vec<Slot>,
    taken: AtomicUsize,
    budget: Budget,
}

impl Known {
    pub(super) fn new(budget: Budget) -> Self {
        Self { slots: vec![Slot::default()], taken: 0.into(), budget }
    }

    pub(super) fn is_full(&self) -> bool {
        self.taken.load(Relaxed) >= self.slots.len() * 3 / 4
    }

    pub(super) fn grow(&mut self) -> Result<(), Rejection> {
        let (mut grown, count) =
            (Self::new(self.budget.share()), FIRST_SLOTS.max(2 * self.slots.len()));
        grown.budget.take(count * size_of::<Slot>())?;
        grown.slots.try_reserve_exact(count - 1).map_err(|_| Rejection::OutOfMemory)?;
        grown.slots.resize_with(count, Slot::default);
        for (shape, value) in self.slots.iter().filter_map(read) {
            grown.insert(shape, value)?;
        }
        *self = grown;
        Ok(())
    }

    /// The slots that a shape may be in, in order.
    fn probe(&self, shape: Shape) -> impl Iterator<Item = &Slot> {
        let home = FixedState::default().hash_one(shape) as usize;
        (home..).map(|index| &self.slots[index & (self.slots.len() - 1)])
    }

    /// Brings a shape's slot into the cache.
    pub(super) fn touch(&self, shape: Shape) {
        std::hint::black_box(self.probe(shape).next().map(|slot| slot[0].load(Relaxed)));
    }

    pub(super) fn get(&self, shape: Shape) -> Option<Value> {
        let taken = self.probe(shape).take_while(|slot| slot[0].load(Relaxed) != 0);
        taken.filter_map(read).find(|entry| entry.0 == shape).map(|entry| entry.1)
    }

    /// An entry that would not read back as it was is left out.
    pub(super) fn insert(&self, shape: Shape, value: Value) -> Result<(), Rejection> {
        let rest =
            (value.shift >> 20 << 37) as u64 | u64::from(value.form) << 6 | u64::from(shape.down);
        if read(&[shape.squares.into(), rest.into()]) != Some((shape, value)) {
            return Ok(());
        }
        if self.taken.fetch_add(1, Relaxed) >= self.slots.len() * 3 / 4 {
            return Err(Rejection::OutOfMemory);
        }
        let claim =
            |slot: &&Slot| slot[0].compare_exchange(0, shape.squares, Relaxed, Relaxed).is_ok();
        self.probe(shape).find(claim).expect("a slot is free")[1].store(rest, Release);
        Ok(())
    }
}

/// From its lowest bit, the second word has 6 bits of `down`, 31 of the form, and 27 of the shift
/// in units of 2^-20.
fn read(slot: &Slot) -> Option<(Shape, Value)> {
    let rest = slot[1].load(Acquire);
    let shape = Shape { squares: slot[0].load(Relaxed), down: rest as u32 % 64 };
    let value = Value { form: (rest >> 6) as u32 % (1 << 31), shift: rest as i64 >> 37 << 20 };
    (rest != 0).then_some((shape, value))
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    #[test]
    fn it_returns_what_was_inserted_or_nothing() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut known, mut model) = (Known::new(Budget::new(1 << 20)), HashMap::new());
        for _ in 0..20_000 {
            let shape = Shape { squares: random.u64(1..2000) << 53, down: random.u32(2..=32) };
            assert_eq!(known.get(shape), model.get(&shape).copied());
            if model.contains_key(&shape) {
                continue;
            }
            let (form, shift) = (random.u32(..1 << 31), random.i64(-32 << 20..=32 << 20) << 20);
            if known.is_full() {
                assert!(known.insert(shape, Value { form, shift }).is_err());
                known.grow().unwrap();
            }
            known.insert(shape, Value { form, shift: shift + 1 }).unwrap();
            assert_eq!(known.get(shape), None, "so fine a number does not fit");
            known.insert(shape, Value { form, shift }).unwrap();
            model.insert(shape, Value { form, shift });
        }
        assert_eq!(known.grow(), Err(Rejection::OutOfMemory));
    }
}
