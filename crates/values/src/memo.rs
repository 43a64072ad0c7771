//! A cache that forgets: each key has one slot, and a newcomer takes it.

use crate::Dyadic;

/// Two forms and a number.
pub(crate) type MemoKey = (u32, u32, Dyadic);

const FIRST_SLOTS: usize = 1 << 8;

pub(crate) struct Memo<T> {
    slots: Vec<Option<(MemoKey, T)>>,
    insertions: usize,
    most_slots: usize,
}

impl<T: Copy> Memo<T> {
    pub(crate) const SLOT_BYTES: usize = size_of::<Option<(MemoKey, T)>>();

    pub(crate) fn new(most_slots: usize) -> Self {
        Self { slots: vec![None; FIRST_SLOTS], insertions: 0, most_slots }
    }

    #[inline]
    fn slot(&self, (first, second, number): MemoKey) -> usize {
        let forms = u64::from(first) << 32 | u64::from(second);
        mix(mix(0, forms), number.units().cast_unsigned()) as usize & (self.slots.len() - 1)
    }

    #[inline]
    pub(crate) fn get(&self, key: MemoKey) -> Option<T> {
        self.slots[self.slot(key)].filter(|entry| entry.0 == key).map(|entry| entry.1)
    }

    pub(crate) fn insert(&mut self, key: MemoKey, value: T) {
        self.insertions += 1;
        if self.insertions > self.slots.len() && 2 * self.slots.len() <= self.most_slots {
            // Each old entry is right in one of its two places, and harmless in the other.
            self.slots.extend_from_within(..);
        }
        let slot = self.slot(key);
        self.slots[slot] = Some((key, value));
    }
}

/// One step of a hash.
#[inline]
pub(crate) fn mix(hash: u64, word: u64) -> u64 {
    let product = u128::from(hash ^ word ^ 0x2545_f491_4f6c_dd1d) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ product as u64
}
