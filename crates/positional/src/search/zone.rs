//! The part of the board that a proof depends on.

use std::ops::BitOrAssign;

use crate::bits::{Bits, Vertex};

/// How many levels a [`Zone`] has.
const LEVELS: usize = 4;

/// The winner still wins if the loser is given any extra stones that can be listed so that the
/// first is outside level 1, the second outside level 2, and so on; the last level stands for all
/// later ones. Each level contains the one before.
///
/// The levels differ only where the loser has sets of his own, which several stray stones could
/// complete though one cannot. The idea is from Wu and Lin's relevance zones for Connect6.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Zone<const N: usize>([Bits<N>; LEVELS]);

impl<const N: usize> Zone<N> {
    /// The places where a single extra stone might matter.
    pub fn first_level(&self) -> Bits<N> {
        self.0[0]
    }

    /// The places outside which any number of extra stones change nothing.
    pub fn last_level(&self) -> Bits<N> {
        self.0[LEVELS - 1]
    }

    /// Adds vertices that must stay free.
    pub fn add(&mut self, vertices: Bits<N>) {
        self.0.iter_mut().for_each(|level| *level |= vertices);
    }

    /// Keeps the loser from getting `stones` extra stones among these bits of one word.
    pub fn guard(&mut self, word: usize, bits: u64, stones: usize) {
        self.0[stones.clamp(1, LEVELS) - 1..].iter_mut().for_each(|level| level.0[word] |= bits);
    }

    /// What remains of the zone once one extra stone has been given.
    pub fn after_extra_stone(&self) -> Self {
        Self(std::array::from_fn(|level| self.0[(level + 1).min(LEVELS - 1)]))
    }

    pub fn mapped(&self, images: &[Vertex]) -> Self {
        Self(self.0.map(|level| if level == Bits::FULL { level } else { level.mapped(images) }))
    }
}

impl<const N: usize> From<Bits<N>> for Zone<N> {
    fn from(vertices: Bits<N>) -> Self {
        Self([vertices; LEVELS])
    }
}

impl<const N: usize> BitOrAssign for Zone<N> {
    fn bitor_assign(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(level, other)| *level |= other);
    }
}
