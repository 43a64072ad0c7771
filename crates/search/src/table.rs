//! The transposition table that all of a solver's threads share.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize, fence};

use smallvec::SmallVec;

use crate::{Control, RulesError, hardware};

/// Entries in a bucket. With two-word keys a bucket is two cache lines.
const WAYS: usize = 5;
const ALIGNMENT: usize = 128;
const BUCKETS_BETWEEN_CHECKS: usize = 1024;

/// What a [`Table`] keeps for a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The solver's own data.
    pub payload: u32,
    /// A full bucket gives up its entry of least priority. It is at least 1.
    pub priority: u16,
}

/// A fixed-size map from positions to [`Entry`]s, which forgets when it is full.
///
/// A position is a tag and some words, with zeroes understood after the last. All of it is stored
/// and compared, so a hash never stands in for a position. A bucket is a version, then a word of
/// tag and entry for each way, then the keys. The version is odd during a write, and a reader that
/// sees it change discards what it read, so no entry is ever torn.
pub struct Table {
    words: Box<[AtomicU64]>,
    first_word: usize,
    key_words: usize,
    buckets: usize,
    occupied: AtomicUsize,
}

impl Table {
    /// An empty table of about `bytes`, for keys of up to `key_words` words.
    pub fn new(bytes: usize, key_words: usize) -> Result<Self, RulesError> {
        let room = (bytes / 8).max(bucket_words(key_words));
        let buckets = room / bucket_words(key_words);
        let words: Box<[AtomicU64]> = bytemuck::try_zeroed_slice_box(room + ALIGNMENT / 8)
            .map_err(|()| RulesError::Exhausted(format!("cannot allocate {bytes} bytes")))?;
        hardware::prefer_huge_pages(&words);
        let first_word = words.as_ptr().align_offset(ALIGNMENT);
        Ok(Self { words, first_word, key_words, buckets, occupied: AtomicUsize::new(0) })
    }

    /// Moves the entries to a table of another size, for keys that are no shorter.
    pub fn resize(&mut self, bytes: usize, key_words: usize) -> Result<(), RulesError> {
        self.resize_unless_stopped(bytes, key_words, &Control::default()).map(drop)
    }

    /// As [`resize`](Self::resize), which takes seconds for a large table. It counts its steps, and
    /// if it is stopped it leaves the table as it was and returns false.
    pub fn resize_unless_stopped(
        &mut self,
        bytes: usize,
        key_words: usize,
        control: &Control,
    ) -> Result<bool, RulesError> {
        let resized = Self::new(bytes, key_words.max(self.key_words))?;
        for index in 0..self.buckets {
            if index.is_multiple_of(BUCKETS_BETWEEN_CHECKS) {
                control.add_steps(1);
                if control.is_stopped() {
                    return Ok(false);
                }
            }
            for (tag, key, entry) in entries(self.bucket_at(index), self.key_words) {
                resized.update(tag, &key, |_| entry);
            }
        }
        *self = resized;
        Ok(true)
    }

    /// Makes the keys at least this long, in the memory that the table has. Longer keys mean fewer
    /// places, so a crowded table forgets its cheapest entries. It counts its steps.
    #[doc(hidden)]
    pub fn widen(&mut self, key_words: usize, control: &Control) -> Result<(), RulesError> {
        if key_words <= self.key_words {
            return Ok(());
        }
        let buckets = (self.words.len() - ALIGNMENT / 8) / bucket_words(key_words);
        if buckets == 0 {
            return self.resize(0, key_words);
        }
        let (old_key_words, old_buckets) = (self.key_words, self.buckets);
        (self.key_words, self.buckets, self.occupied) = (key_words, buckets, AtomicUsize::new(0));

        // Buckets are in the order of their hashes, so an entry's new place is near its old one. It
        // waits until the old buckets there have been read and cleared.
        let (length, mut waiting) = (bucket_words(old_key_words), VecDeque::new());
        for index in 0..old_buckets {
            if index.is_multiple_of(BUCKETS_BETWEEN_CHECKS) {
                control.add_steps(1);
            }
            let bucket = &self.words[self.first_word + index * length..][..length];
            waiting.extend(entries(bucket, old_key_words));
            bucket.iter().for_each(|word| word.store(0, Relaxed));
            let is_last = index + 1 == old_buckets;
            let cleared = (index + 1) * length / bucket_words(key_words);
            while let Some((tag, key, entry)) = waiting.front()
                && (is_last || self.index(*tag, key) < cleared)
            {
                self.update(*tag, key, |_| *entry);
                waiting.pop_front();
            }
        }
        Ok(())
    }

    /// The longest key, in words.
    pub fn key_words(&self) -> usize {
        self.key_words
    }

    /// The share of its places that are taken.
    pub fn load(&self) -> f64 {
        self.occupied.load(Relaxed) as f64 / (self.buckets * WAYS) as f64
    }

    /// Starts to fetch the position's bucket.
    #[inline(always)]
    pub fn prefetch(&self, tag: u16, key: &[u64]) {
        let bucket = self.bucket(tag, key);
        hardware::prefetch(&bucket[0]);
        hardware::prefetch(&bucket[bucket.len() - 1]);
    }

    /// The position's entry. One that another thread is writing beside may be missed.
    #[inline(always)]
    pub fn get(&self, tag: u16, key: &[u64]) -> Option<Entry> {
        let bucket = self.bucket(tag, key);
        let version = bucket[0].load(Acquire);
        let (_, entry) = self.find(bucket, tag, key)?;
        fence(Acquire);
        (version.is_multiple_of(2) && bucket[0].load(Relaxed) == version).then_some(entry)
    }

    /// Replaces the position's entry by a function of it, in one step.
    #[inline]
    pub fn update(&self, tag: u16, key: &[u64], change: impl FnOnce(Option<Entry>) -> Entry) {
        let bucket = self.bucket(tag, key);
        let version = loop {
            let version = bucket[0].fetch_or(1, Acquire);
            if version.is_multiple_of(2) {
                break version;
            }
            std::thread::yield_now();
        };
        fence(Release);
        let found = self.find(bucket, tag, key);
        let way = found.map_or_else(|| self.claim(bucket, key), |(way, _)| way);
        let entry = change(found.map(|(_, entry)| entry));
        let head = u64::from(tag) << 16 | u64::from(entry.priority.max(1));
        bucket[1 + way].store(head << 32 | u64::from(entry.payload), Relaxed);
        bucket[0].store(version + 2, Release);
    }

    /// Writes the key over that of the least valuable way.
    fn claim(&self, bucket: &[AtomicU64], key: &[u64]) -> usize {
        let priority = |way: &usize| unpack(bucket[1 + way].load(Relaxed)).map(|(_, e)| e.priority);
        let way = (0..WAYS).min_by_key(priority).unwrap_or(0);
        if priority(&way).is_none() {
            self.occupied.fetch_add(1, Relaxed);
        }
        for (index, word) in key_at(bucket, way, self.key_words).iter().enumerate() {
            word.store(key.get(index).copied().unwrap_or(0), Relaxed);
        }
        way
    }

    #[inline(always)]
    fn find(&self, bucket: &[AtomicU64], tag: u16, key: &[u64]) -> Option<(usize, Entry)> {
        for way in 0..WAYS {
            let (stored, padding) = key_at(bucket, way, self.key_words).split_at(key.len());
            if stored.iter().zip(key).all(|(stored, &word)| stored.load(Relaxed) == word)
                && padding.iter().all(|word| word.load(Relaxed) == 0)
                && let Some((stored_tag, entry)) = unpack(bucket[1 + way].load(Relaxed))
                && stored_tag == tag
            {
                return Some((way, entry));
            }
        }
        None
    }

    #[inline(always)]
    fn bucket(&self, tag: u16, key: &[u64]) -> &[AtomicU64] {
        self.bucket_at(self.index(tag, key))
    }

    #[inline(always)]
    fn index(&self, tag: u16, key: &[u64]) -> usize {
        // From the last word, so that zeroes there leave the hash as it is.
        let hash = key.iter().rev().fold(0, |hash, &word| scramble(hash ^ word));
        let hash = scramble(hash ^ u64::from(tag));
        ((u128::from(hash) * self.buckets as u128) >> 64) as usize
    }

    #[inline(always)]
    fn bucket_at(&self, index: usize) -> &[AtomicU64] {
        let length = bucket_words(self.key_words);
        &self.words[self.first_word + index * length..][..length]
    }
}

#[inline(always)]
fn key_at(bucket: &[AtomicU64], way: usize, key_words: usize) -> &[AtomicU64] {
    &bucket[1 + WAYS + way * key_words..][..key_words]
}

/// The tags, keys and entries in a bucket that no thread is writing to.
fn entries(
    bucket: &[AtomicU64],
    key_words: usize,
) -> impl Iterator<Item = (u16, SmallVec<[u64; 8]>, Entry)> {
    (0..WAYS).filter_map(move |way| {
        let (tag, entry) = unpack(bucket[1 + way].load(Relaxed))?;
        let key = key_at(bucket, way, key_words).iter().map(|word| word.load(Relaxed));
        Some((tag, key.collect(), entry))
    })
}

#[inline(always)]
fn bucket_words(key_words: usize) -> usize {
    1 + WAYS * (1 + key_words)
}

#[inline(always)]
fn unpack(word: u64) -> Option<(u16, Entry)> {
    let entry = Entry { payload: word as u32, priority: (word >> 32) as u16 };
    (entry.priority != 0).then_some(((word >> 48) as u16, entry))
}

#[inline(always)]
fn scramble(word: u64) -> u64 {
    let product = u128::from(word) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ product as u64
}
