//! The table in which each canonical form is kept once.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use hashbrown::HashTable;

use crate::memo::mix;
use crate::thermograph::Wall;
use crate::{Corner, Dyadic, Side, Thermograph, Value, ValueError};

// A form is a run of words: these four, then two for each option (Left's first), then two for each
// corner of its walls (the left one first). The zeroes at index 0 serve as the form of numbers.
const MEAN: usize = 0;
const TEMPERATURE: usize = 1;
const LEFT_STOP: usize = 2;
const SIZES: usize = 3;
const HEADER: usize = 4;

/// The width of each of the four counts in the `SIZES` word; a flag for each side follows them.
const COUNT_BITS: usize = 15;
const SHARDS: usize = 64;

/// Canonical forms, shared between threads. A clone is another handle on the same table.
///
/// A [`Value`] means something only with the table that it was made in.
#[derive(Clone)]
pub struct Forms {
    /// Written before a form's index is handed out, and never again.
    words: Arc<Box<[AtomicU64]>>,
    index: Arc<Index>,
}

struct Index {
    used_words: AtomicUsize,
    shards: [Mutex<HashTable<u32>>; SHARDS],
}

impl Forms {
    /// An empty table that may grow to about `bytes`. Memory is touched only as it fills.
    pub fn with_capacity(bytes: usize) -> Result<Self, ValueError> {
        // An eighth is left for the index.
        let length = (bytes / 8 * 7 / size_of::<u64>()).clamp(HEADER, u32::MAX as usize);
        let words = bytemuck::try_zeroed_slice_box(length).map_err(|()| ValueError::Full)?;
        let shards = std::array::from_fn(|_| Mutex::default());
        let index = Index { used_words: AtomicUsize::new(HEADER), shards };
        Ok(Self { words: Arc::new(words), index: Arc::new(index) })
    }

    /// The value's mean: what one copy is worth in a sum of many.
    #[inline]
    pub fn mean(&self, value: Value) -> Result<Dyadic, ValueError> {
        value.right_stop.plus(self.number(value.form as usize + MEAN))
    }

    /// The value's temperature. That of a number with denominator `d` is `-1/d`.
    #[inline]
    pub fn temperature(&self, value: Value) -> Dyadic {
        match value.as_number() {
            Some(number) => -number.step(),
            None => self.number(value.form as usize + TEMPERATURE),
        }
    }

    /// The number at which best play stops when `side` starts.
    #[inline]
    pub fn stop(&self, value: Value, side: Side) -> Result<Dyadic, ValueError> {
        match side {
            Side::Left => value.right_stop.plus(self.number(value.form as usize + LEFT_STOP)),
            Side::Right => Ok(value.right_stop),
        }
    }

    /// Whether `side` wins the value when moving first.
    #[inline]
    pub fn wins_first(&self, value: Value, side: Side) -> Result<bool, ValueError> {
        let stop = side.view(self.stop(value, side)?);
        Ok(stop > Dyadic::ZERO || stop == Dyadic::ZERO && self.wins_at_stop(value, side))
    }

    /// The options of `side` in the value's canonical form.
    #[inline]
    pub fn options(
        &self,
        value: Value,
        side: Side,
    ) -> impl Iterator<Item = Result<Value, ValueError>> + '_ {
        let of_number = value.as_number().and_then(|number| side.view(number).left_option());
        let of_form =
            self.form_options(value.form, side).map(move |option| option.plus(value.right_stop));
        of_form.chain(of_number.map(|option| Ok(side.view(option).into())))
    }

    /// The value's thermograph, from temperature 0 up.
    pub fn thermograph(&self, value: Value) -> Result<Thermograph, ValueError> {
        let wall = |side| self.wall(value, side).map(Wall::into_vec);
        Ok(Thermograph { left: wall(Side::Left)?, right: wall(Side::Right)? })
    }

    /// Whether `side`, moving first, wins the value less her stop.
    #[inline]
    pub(crate) fn wins_at_stop(&self, value: Value, side: Side) -> bool {
        self.word(value.form as usize + SIZES) >> (4 * COUNT_BITS + side as usize) & 1 == 1
    }

    /// The options of the form itself; a number's form has none.
    #[inline]
    pub(crate) fn form_options(&self, form: u32, side: Side) -> impl Iterator<Item = Value> + '_ {
        self.pairs(form, side as usize)
            .map(|(right_stop, form)| Value { form: form as u32, right_stop })
    }

    pub(crate) fn wall(&self, value: Value, side: Side) -> Result<Wall, ValueError> {
        if let Some(number) = value.as_number() {
            return Ok(Wall::from_elem(Corner { temperature: Dyadic::ZERO, value: number }, 1));
        }
        let corner = |(temperature, units): (Dyadic, u64)| {
            let value = Dyadic::from_units(units.cast_signed()).plus(value.right_stop)?;
            Ok(Corner { temperature, value })
        };
        self.pairs(value.form, 2 + side as usize).map(corner).collect()
    }

    /// The form with these options: canonical, sorted, and with right stop 0.
    pub(crate) fn intern(&self, options: [&[Value]; 2]) -> Result<u32, ValueError> {
        let hash = hash_options(options.into_iter().flatten().copied());
        let shard = &self.index.shards[(hash >> 32) as usize % SHARDS];
        let mut shard = shard.lock().expect("no thread panics while it holds a shard");
        let stored = |form| [Side::Left, Side::Right].map(|side| self.form_options(form, side));
        let matches = |&form: &u32| {
            stored(form).into_iter().zip(options).all(|(kept, new)| kept.eq(new.iter().copied()))
        };
        if let Some(&form) = shard.find(hash, matches) {
            return Ok(form);
        }
        let form = self.append(options)?;
        shard.insert_unique(hash, form, |&form| hash_options(stored(form).into_iter().flatten()));
        Ok(form)
    }

    fn append(&self, options: [&[Value]; 2]) -> Result<u32, ValueError> {
        let walls = self.walls_from_options(options)?;
        let (foot, top) = (walls[0][0], walls[0][walls[0].len() - 1]);
        let counts = [options[0].len(), options[1].len(), walls[0].len(), walls[1].len()];
        if counts.iter().any(|count| count >> COUNT_BITS != 0) {
            return Err(ValueError::Full);
        }
        let mut sizes =
            counts.iter().rev().fold(0, |sizes, &count| sizes << COUNT_BITS | count as u64);
        for (side, stop) in [(Side::Left, foot.value), (Side::Right, Dyadic::ZERO)] {
            for option in options[side as usize] {
                let wins = !self.wins_first(option.plus(-stop)?, !side)?;
                sizes |= u64::from(wins) << (4 * COUNT_BITS + side as usize);
            }
        }

        let length = HEADER + 2 * counts.iter().sum::<usize>();
        let start = self.index.used_words.fetch_add(length, Relaxed);
        let room = self.words.get(start..start + length).ok_or(ValueError::Full)?;
        let bits = |number: Dyadic| number.units().cast_unsigned();
        let header = [bits(top.value), bits(top.temperature), bits(foot.value), sizes];
        let options =
            options.into_iter().flatten().flat_map(|o| [bits(o.right_stop), o.form.into()]);
        let corners = walls.iter().flatten().flat_map(|c| [bits(c.temperature), bits(c.value)]);
        for (slot, word) in room.iter().zip(header.into_iter().chain(options).chain(corners)) {
            slot.store(word, Relaxed);
        }
        Ok(start as u32)
    }

    /// The pairs of words in one of a form's four lists.
    #[inline]
    fn pairs(&self, form: u32, list: usize) -> impl Iterator<Item = (Dyadic, u64)> + '_ {
        let sizes = self.word(form as usize + SIZES) as usize;
        let count = |list: usize| sizes >> (list * COUNT_BITS) & ((1 << COUNT_BITS) - 1);
        let start = form as usize + HEADER + 2 * (0..list).map(count).sum::<usize>();
        self.words[start..start + 2 * count(list)].chunks_exact(2).map(|pair| {
            (Dyadic::from_units(pair[0].load(Relaxed).cast_signed()), pair[1].load(Relaxed))
        })
    }

    #[inline]
    fn word(&self, index: usize) -> u64 {
        self.words[index].load(Relaxed)
    }

    #[inline]
    fn number(&self, index: usize) -> Dyadic {
        Dyadic::from_units(self.word(index).cast_signed())
    }
}

fn hash_options(options: impl Iterator<Item = Value>) -> u64 {
    options.fold(0, |hash, option| {
        mix(hash, option.right_stop.units().cast_unsigned() ^ u64::from(option.form))
    })
}
