//! Pairing strategies. If there are disjoint pairs of vertices with one pair inside each live set,
//! the defender answers each vertex of a pair with the other, and no set is ever completed.

use crate::bits::{Bits, Vertex};
use crate::census::Census;
use crate::family::{Family, Live};

/// The search for a pairing is NP-hard, and gives up after this many dead ends.
const MAX_DEAD_ENDS: u32 = 8;

/// A pairing, if a short search finds one.
pub(crate) fn find<const N: usize>(
    family: &Family,
    live: &[Live],
    census: &Census<N>,
) -> Option<Vec<[Vertex; 2]>> {
    if !census.is_exact {
        return None;
    }
    let all = u128::MAX >> (128 - live.len());
    Finder { family, live, census, dead_ends: 0 }.cover(all, census.touched)
}

struct Finder<'a, const N: usize> {
    family: &'a Family,
    live: &'a [Live],
    census: &'a Census<N>,
    dead_ends: u32,
}

impl<const N: usize> Finder<'_, N> {
    /// Covers the live sets in the mask with pairs of the unused vertices.
    fn cover(&mut self, sets: u128, unused: Bits<N>) -> Option<Vec<[Vertex; 2]>> {
        let indices = Bits([sets as u64, (sets >> 64) as u64]).into_iter();
        let sizes = indices.map(|index| self.live[usize::from(index)].set);
        let Some((size, tightest)) = sizes.map(|set| (self.family.count(set, &unused), set)).min()
        else {
            return Some(Vec::new());
        };
        if size < 2 {
            self.dead_ends += 1;
            return None;
        }
        for (_, first, second) in self.best_pairs(tightest, sets, &unused).into_iter().flatten() {
            let covered = self.census.of(first).signature & self.census.of(second).signature;
            if let Some(mut pairs) =
                self.cover(sets & !covered, unused.without(first).without(second))
            {
                pairs.push([first, second]);
                return Some(pairs);
            }
            if self.dead_ends >= MAX_DEAD_ENDS {
                break;
            }
        }
        None
    }

    /// The two pairs in a set that cover the most sets and use up the least of the others.
    fn best_pairs(
        &self,
        set: u32,
        sets: u128,
        unused: &Bits<N>,
    ) -> [Option<(i32, Vertex, Vertex)>; 2] {
        /// Keeps the work on a huge set in bounds.
        const MAX_MEMBERS: usize = 12;
        let members = || self.family.members(set, unused).take(MAX_MEMBERS);
        let mut best = [None; 2];
        for first in members() {
            for second in members().take_while(|&second| second < first) {
                let [a, b] = [first, second].map(|vertex| self.census.of(vertex).signature & sets);
                let score = 2 * (a & b).count_ones() as i32 - (a ^ b).count_ones() as i32;
                let pair = Some((score, first, second));
                best = if pair > best[0] { [pair, best[0]] } else { [best[0], best[1].max(pair)] };
            }
        }
        best
    }
}
