//! Plays out a sum of known values, without ever adding their canonical forms.
//!
//! Only a proof that Left wins is wanted, so "no" means "not shown": the search may give up, and
//! may skip her moves, but it tries all of Right's. Numbers are kept apart as a total. While some
//! term is not a number nobody needs to move in them, since adding a number to a non-number just
//! adds it to each option.
//!
//! The cutoffs are the mean value theorem's. Means add, a sum is no hotter than its hottest term,
//! and `left stop >= mean >= right stop >= mean - temperature`.

use crosscram_values::{Dyadic, Forms, Side, Value, ValueError};

#[derive(Clone, Copy)]
struct Term {
    value: Value,
    mean: Dyadic,
    temperature: Dyadic,
}

/// The room for a search, kept from one sum to the next.
#[derive(Default)]
pub(crate) struct SumSearch {
    /// The non-numbers of each position on the current line, hottest first.
    terms: Vec<Term>,
    fuel: u32,
}

impl SumSearch {
    /// Whether Left is shown to win when `starter` moves first, within `fuel` positions.
    pub(crate) fn left_wins(
        &mut self,
        forms: &Forms,
        values: impl Iterator<Item = Value>,
        starter: Side,
        fuel: u32,
    ) -> Result<bool, ValueError> {
        self.terms.clear();
        self.fuel = fuel;
        let mut mean = Dyadic::ZERO;
        for value in values {
            mean = mean.plus(forms.mean(value)?)?;
            self.insert(forms, 0, value)?;
        }
        match starter {
            Side::Left => Ok(mean > Dyadic::ZERO || self.wins_first(forms, 0, mean)?),
            Side::Right => Ok(mean >= Dyadic::ZERO && self.wins_second(forms, 0, mean)?),
        }
    }

    /// For the terms from `start` on, in a sum whose mean is at most 0.
    fn wins_first(
        &mut self,
        forms: &Forms,
        start: usize,
        mean: Dyadic,
    ) -> Result<bool, ValueError> {
        let end = self.terms.len();
        for index in start..end {
            let term = self.terms[index];
            if term.temperature < -mean {
                break;
            }
            if index > start && self.terms[index - 1].value == term.value {
                continue;
            }
            let rest = mean.minus(term.mean)?;
            for option in forms.options(term.value, Side::Left) {
                let option = option?;
                let mean = rest.plus(forms.mean(option)?)?;
                if mean >= Dyadic::ZERO && self.descend(forms, start, index, option)? {
                    let wins = self.wins_second(forms, end, mean)?;
                    self.terms.truncate(end);
                    if wins {
                        return Ok(true);
                    }
                }
            }
        }
        Ok(false)
    }

    /// For the terms from `start` on, in a sum whose mean is at least 0.
    fn wins_second(
        &mut self,
        forms: &Forms,
        start: usize,
        mean: Dyadic,
    ) -> Result<bool, ValueError> {
        let end = self.terms.len();
        if self.terms.get(start).is_none_or(|hottest| mean > hottest.temperature) {
            return Ok(true);
        }
        for index in start..end {
            let term = self.terms[index];
            if index > start && self.terms[index - 1].value == term.value {
                continue;
            }
            let rest = mean.minus(term.mean)?;
            for option in forms.options(term.value, Side::Right) {
                let option = option?;
                let mean = rest.plus(forms.mean(option)?)?;
                if mean <= Dyadic::ZERO {
                    let wins = self.descend(forms, start, index, option)?
                        && self.wins_first(forms, end, mean)?;
                    self.terms.truncate(end);
                    if !wins {
                        return Ok(false);
                    }
                }
            }
        }
        Ok(true)
    }

    /// Appends the position in which the term at `moved` has become `option`, if there is fuel.
    fn descend(
        &mut self,
        forms: &Forms,
        start: usize,
        moved: usize,
        option: Value,
    ) -> Result<bool, ValueError> {
        if self.fuel == 0 {
            return Ok(false);
        }
        self.fuel -= 1;
        let end = self.terms.len();
        for index in (start..end).filter(|&index| index != moved) {
            self.terms.push(self.terms[index]);
        }
        self.insert(forms, end, option)?;
        Ok(true)
    }

    #[inline]
    fn insert(&mut self, forms: &Forms, start: usize, value: Value) -> Result<(), ValueError> {
        if value.as_number().is_none() {
            let term =
                Term { value, mean: forms.mean(value)?, temperature: forms.temperature(value) };
            let mut place = self.terms.len();
            self.terms.push(term);
            while place > start && self.terms[place - 1].temperature < term.temperature {
                self.terms.swap(place - 1, place);
                place -= 1;
            }
        }
        Ok(())
    }
}
