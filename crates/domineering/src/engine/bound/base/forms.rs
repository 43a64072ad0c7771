//! Canonical forms in a piece base.
//!
//! A form is a run of 32-bit words, at an even place: a checksum; how many options Left has, and
//! above that how many Right has; and for each option its right stop, in 2^-24ths, and the place of
//! its form, which is earlier. Place 0 stands for the form of numbers.

use std::collections::HashMap;

use crosscram_values::{Calculator, Forms, Side, Value, ValueError};
use smallvec::SmallVec;

/// The words before the first form.
pub(super) const FIRST_PLACE: usize = 2;

/// It covers the place too, so that a whole form in the wrong place fails.
fn checksum(place: u32, words: &[u32]) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(place);
    hasher.update(bytemuck::cast_slice(words));
    hasher.finalize()
}

pub(super) fn value(stop: u32, form: u32) -> Value {
    Value::unpack(u64::from(stop) << 32 | u64::from(form))
}

/// What one thread has brought from one base into one table of forms: places, each with its form.
/// Newcomers overwrite older entries.
pub(crate) struct Imported(Box<[[u32; 2]]>);

impl Imported {
    pub(crate) fn new(bytes: usize) -> Self {
        Self(bytemuck::zeroed_slice_box((bytes / 8).max(1)))
    }

    pub(crate) fn clear(&mut self) {
        *self = Self::new(size_of_val(&*self.0));
    }

    /// The calculator's number for the form at this place, unless that is damaged.
    pub(super) fn form(
        &mut self,
        words: &[u32],
        place: u32,
        calculator: &mut Calculator,
    ) -> Result<Option<u32>, ValueError> {
        if place == 0 {
            return Ok(Some(0));
        }
        let slot =
            ((u64::from(place.wrapping_mul(0x9e37_79b9)) * self.0.len() as u64) >> 32) as usize;
        if self.0[slot][0] == place {
            return Ok(Some(self.0[slot][1]));
        }
        let Some((hers, options)) = read(words, place) else { return Ok(None) };
        let mut values = SmallVec::<[Value; 8]>::new();
        for &[stop, earlier] in options {
            let Some(form) = self.form(words, earlier, calculator)? else { return Ok(None) };
            values.push(value(stop, form));
        }
        let form = calculator.game(&values[..hers], &values[hers..])?.form();
        self.0[slot] = [place, form];
        Ok(Some(form))
    }
}

/// How many options are Left's, and all of them, if the form is intact.
pub(super) fn read(words: &[u32], place: u32) -> Option<(usize, &[[u32; 2]])> {
    let (&sum, rest) = words.get(place as usize..)?.split_first()?;
    let (hers, his) = (*rest.first()? as usize % (1 << 16), *rest.first()? as usize >> 16);
    let own = rest.get(..1 + 2 * (hers + his))?;
    let options = own[1..].as_chunks().0;
    let is_intact = sum == checksum(place, own) && options.iter().all(|[_, form]| *form < place);
    is_intact.then_some((hers, options))
}

/// The forms that are added to those of a base.
pub(super) struct Exported<'a> {
    forms: &'a Forms,
    first_place: usize,
    pub(super) words: Vec<u32>,
    places: HashMap<u32, u32, foldhash::fast::FixedState>,
}

impl<'a> Exported<'a> {
    pub(super) fn new(forms: &'a Forms, first_place: usize) -> Self {
        Self { forms, first_place, words: Vec::new(), places: HashMap::default() }
    }

    /// The place of a form that is written already.
    pub(super) fn written(&self, form: u32) -> Option<u32> {
        if form == 0 { Some(0) } else { self.places.get(&form).copied() }
    }

    /// Writes a form if it is new, and returns its place, unless its numbers are too fine to write.
    pub(super) fn place(&mut self, form: u32) -> Option<u32> {
        if let Some(place) = self.written(form) {
            return Some(place);
        }
        let mut own = SmallVec::<[u32; 16]>::from_slice(&[0]);
        for (side, count) in [(Side::Left, 1), (Side::Right, 1 << 16)] {
            for option in self.forms.options(value(0, form), side) {
                let option = option.ok()?;
                own[0] += count;
                own.extend([(option.pack()? >> 32) as u32, self.place(option.form())?]);
            }
        }
        let place = u32::try_from(self.first_place + self.words.len()).ok()?;
        self.words.push(checksum(place, &own));
        self.words.extend(own);
        self.places.insert(form, place);
        Some(place)
    }
}

/// A form with all that it is made of, and its place among those words.
pub(crate) fn pack_form(forms: &Forms, form: u32) -> Option<(Vec<u32>, u32)> {
    let mut exported = Exported::new(forms, FIRST_PLACE);
    let place = exported.place(form)?;
    Some((exported.words, place))
}

/// Undoes [`pack_form`], unless the words are damaged.
pub(crate) fn unpack_form(
    words: impl Iterator<Item = u32>,
    place: u32,
    calculator: &mut Calculator,
) -> Option<u32> {
    let words: Vec<u32> = [0; FIRST_PLACE].into_iter().chain(words).collect();
    Imported::new(16 * words.len()).form(&words, place, calculator).ok()?
}
