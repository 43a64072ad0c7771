//! A family of winning sets, laid out for fast scans on boards of any size.

use crate::bits::{Bits, Vertex};
use crate::board::Sets;

/// A set that a player can still complete.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Live {
    pub set: u32,
    /// Its free vertices.
    pub missing: u16,
}

/// The bits of a set within one word.
#[derive(Clone, Copy)]
struct Part {
    word: usize,
    bits: u64,
}

pub(crate) struct Family {
    /// Only the words that a set touches, so that a small set on a huge board stays small.
    parts: Vec<Part>,
    starts: Vec<u32>,
    /// The sets that contain each vertex.
    through: Vec<Vec<u32>>,
}

impl Family {
    pub fn new(vertices: u16, sets: &Sets) -> Self {
        let through = vec![Vec::new(); vertices.into()];
        let mut family = Self { parts: Vec::new(), starts: vec![0], through };
        for (index, set) in (0..).zip(sets) {
            for run in set.chunk_by(|a, b| a / 64 == b / 64) {
                let bits = run.iter().fold(0, |bits, vertex| bits | 1 << (vertex % 64));
                family.parts.push(Part { word: usize::from(run[0] / 64), bits });
            }
            family.starts.push(family.parts.len() as u32);
            set.iter().for_each(|&vertex| family.through[usize::from(vertex)].push(index));
        }
        family
    }

    pub fn is_empty(&self) -> bool {
        self.starts.len() == 1
    }

    pub fn all(&self) -> impl Iterator<Item = u32> + use<> {
        0..self.starts.len() as u32 - 1
    }

    pub fn through(&self, vertex: Vertex) -> &[u32] {
        &self.through[usize::from(vertex)]
    }

    fn parts(&self, set: u32) -> &[Part] {
        &self.parts[self.starts[set as usize] as usize..self.starts[set as usize + 1] as usize]
    }

    pub fn contains(&self, set: u32, vertex: Vertex) -> bool {
        let word = usize::from(vertex / 64);
        self.parts(set).iter().any(|part| part.word == word && part.bits >> (vertex % 64) & 1 == 1)
    }

    /// The set, if it is not blocked and at most `budget` more stones complete it.
    pub fn live<const N: usize>(
        &self,
        set: u32,
        own: &Bits<N>,
        blocking: &Bits<N>,
        budget: u16,
    ) -> Option<Live> {
        let mut missing = 0;
        for &Part { word, bits } in self.parts(set) {
            if bits & blocking.0[word] != 0 {
                return None;
            }
            missing += (bits & !own.0[word]).count_ones() as u16;
        }
        (missing <= budget).then_some(Live { set, missing })
    }

    /// The words of a set's vertices among `mask`, each with its place.
    pub fn words<const N: usize>(
        &self,
        set: u32,
        mask: &Bits<N>,
    ) -> impl Iterator<Item = (usize, u64)> {
        self.parts(set).iter().map(|part| (part.word, part.bits & mask.0[part.word]))
    }

    /// A set's vertices among `mask`.
    pub fn members<const N: usize>(
        &self,
        set: u32,
        mask: &Bits<N>,
    ) -> impl Iterator<Item = Vertex> {
        self.words(set, mask).flat_map(|(word, bits)| {
            Bits([bits]).into_iter().map(move |bit| word as Vertex * 64 + bit)
        })
    }

    pub fn count<const N: usize>(&self, set: u32, mask: &Bits<N>) -> u32 {
        self.words(set, mask).map(|(_, bits)| bits.count_ones()).sum()
    }

    /// All the vertices of these sets.
    pub fn support<const N: usize>(&self, sets: &[Live]) -> Bits<N> {
        let mut support = Bits::EMPTY;
        for part in sets.iter().flat_map(|live| self.parts(live.set)) {
            support.0[part.word] |= part.bits;
        }
        support
    }
}
