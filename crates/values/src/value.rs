//! The handle by which a game's value is passed around.

use std::ops::Not;

use crate::{Dyadic, ValueError};

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The player who likes positive values.
    Left,
    /// The player who likes negative values.
    Right,
}

impl Side {
    /// The number as this player sees it, so that more is better.
    #[inline]
    pub(crate) fn view(self, number: Dyadic) -> Dyadic {
        match self {
            Self::Left => number,
            Self::Right => -number,
        }
    }
}

impl Not for Side {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }
}

/// A game's value. Two values from one table of [`Forms`](crate::Forms) are equal as games exactly
/// when they are equal here; [`Ord`] is an arbitrary order, not that of games.
///
/// Games that differ by a number share a form, the one whose right stop is 0. That is sound because
/// adding a number to each option of a canonical non-number gives the canonical form of the sum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value {
    /// Where the form starts in its table; 0 for a number.
    pub(crate) form: u32,
    pub(crate) right_stop: Dyadic,
}

impl Value {
    /// The value as a number, if it is one.
    #[inline]
    pub fn as_number(self) -> Option<Dyadic> {
        (self.form == 0).then_some(self.right_stop)
    }

    /// What values that differ only by a number have in common. It is 0 for numbers alone.
    #[doc(hidden)]
    #[inline]
    pub fn form(self) -> u32 {
        self.form
    }

    /// The value plus a number.
    #[inline]
    pub fn plus(self, number: Dyadic) -> Result<Self, ValueError> {
        Ok(Self { form: self.form, right_stop: self.right_stop.plus(number)? })
    }

    /// The value in one word, unless its right stop reaches 128 or is finer than 2^-24.
    #[inline]
    pub fn pack(self) -> Option<u64> {
        let stop = i32::try_from(self.right_stop.units() >> PACKING_SHIFT).ok()?;
        let packed = u64::from(stop.cast_unsigned()) << 32 | u64::from(self.form);
        (Self::unpack(packed) == self).then_some(packed)
    }

    /// Undoes [`pack`](Self::pack).
    #[inline]
    pub fn unpack(packed: u64) -> Self {
        let right_stop = Dyadic::from_units(packed.cast_signed() >> 32 << PACKING_SHIFT);
        Self { form: packed as u32, right_stop }
    }
}

const PACKING_SHIFT: u32 = 16;

impl From<Dyadic> for Value {
    #[inline]
    fn from(number: Dyadic) -> Self {
        Self { form: 0, right_stop: number }
    }
}
