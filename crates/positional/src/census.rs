//! What the live sets of one family say about each free vertex.

use crate::bits::{Bits, Vertex};
use crate::family::{Family, Live};

/// The Erdős–Selfridge weight of a complete set. Weights are whole numbers, so sums are exact.
pub(crate) const UNIT: u64 = 1 << 40;

/// `2^-missing` in [`UNIT`]s, rounded up.
pub(crate) fn weight(missing: u16) -> u64 {
    UNIT >> missing.min(40)
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    /// Bit `i % 128` is set if the `i`-th live set contains the vertex.
    pub signature: u128,
    /// The total weight of the live sets that contain it.
    pub weight: u64,
    /// How many do.
    pub degree: u32,
    /// The first that does.
    pub first_set: u32,
}

pub(crate) struct Census<const N: usize> {
    tallies: Vec<Tally>,
    /// The free vertices of the live sets.
    pub touched: Bits<N>,
    /// The total weight of the live sets.
    pub potential: u64,
    /// Whether signatures tell all live sets apart.
    pub is_exact: bool,
}

impl<const N: usize> Census<N> {
    pub fn new(vertices: u16) -> Self {
        let tallies = vec![Tally::default(); vertices.into()];
        Self { tallies, touched: Bits::EMPTY, potential: 0, is_exact: true }
    }

    pub fn take(&mut self, family: &Family, live: &[Live], free: &Bits<N>) {
        for vertex in self.touched {
            self.tallies[usize::from(vertex)] = Tally::default();
        }
        self.touched = family.support(live) & *free;
        self.potential = 0;
        self.is_exact = live.len() <= 128;
        for (index, &Live { set, missing }) in live.iter().enumerate().rev() {
            let (bit, weight) = (1 << (index % 128), weight(missing));
            self.potential += weight;
            family.members(set, free).for_each(|vertex| {
                let tally = &mut self.tallies[usize::from(vertex)];
                tally.signature |= bit;
                tally.weight += weight;
                tally.degree += 1;
                tally.first_set = set;
            });
        }
    }

    pub fn of(&self, vertex: Vertex) -> &Tally {
        &self.tallies[usize::from(vertex)]
    }

    /// Whether every live set that contains `inner` contains `outer`.
    pub fn covers(
        &self,
        family: &Family,
        outer: Vertex,
        inner: Vertex,
        is_live: impl Fn(u32) -> bool,
    ) -> bool {
        let (large, small) = (self.of(outer), self.of(inner));
        let holds_for_all = || {
            family.through(inner).iter().all(|&set| family.contains(set, outer) || !is_live(set))
        };
        small.signature & !large.signature == 0
            && small.degree <= large.degree
            && (self.is_exact || small.degree == 0 || holds_for_all())
    }
}
