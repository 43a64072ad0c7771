//! The checker's rules for a defender who has no sets of his own.

use std::collections::{BTreeMap, HashMap};

use super::Rule;
use crate::bits::{Bits, Vertex};
use crate::board::{Sets, normalised};
use crate::census::{Census, UNIT, weight};
use crate::family::Family;
use crate::making::pairing;
use crate::position::Position;

/// A pairing is sought where the live sets have at most this many words of vertices.
const WORDS: usize = 6;

/// A rule that keeps the defender's win, given the free parts of the attacker's live sets.
pub(super) fn rule(position: &Position, sets: &Sets) -> Option<Rule> {
    if sets.is_empty()
        || position.is_opening
        || !position.arena.turns.alternates(position.clock.phase)
    {
        return None;
    }
    if sets.iter().map(|set| weight(set.len() as u16)).sum::<u64>() < UNIT / 2 {
        return Some(Rule::Potential);
    }
    let mut memberships = BTreeMap::<Vertex, Vec<usize>>::new();
    for (index, set) in sets.iter().enumerate() {
        set.iter().for_each(|&vertex| memberships.entry(vertex).or_default().push(index));
    }
    let mut unpaired = HashMap::new();
    let private = memberships.iter().filter_map(|(&vertex, sets)| match unpaired.remove(sets) {
        Some(partner) => Some([partner, vertex]),
        None => unpaired.insert(sets, vertex).and(None),
    });
    let private: Vec<_> = private.collect();
    let pairs = if private.is_empty() {
        full_pairing(sets, &Vec::from_iter(memberships.into_keys()))?
    } else {
        private
    };
    Some(Rule::Pairs(pairs))
}

fn full_pairing(sets: &Sets, vertices: &[Vertex]) -> Option<Vec<[Vertex; 2]>> {
    let count =
        u16::try_from(vertices.len()).ok().filter(|&count| usize::from(count) <= 64 * WORDS)?;
    let rank = |vertex: &Vertex| vertices.partition_point(|other| other < vertex) as Vertex;
    let family = Family::new(
        count,
        &normalised(sets.iter().map(|set| set.iter().map(rank).collect()).collect()),
    );
    let none = Bits::<WORDS>::EMPTY;
    let live: Vec<_> =
        family.all().filter_map(|set| family.live(set, &none, &none, u16::MAX)).collect();
    let mut census = Census::<WORDS>::new(count);
    census.take(&family, &live, &Bits::FULL);
    let pairs = pairing::find(&family, &live, &census)?;
    Some(pairs.into_iter().map(|pair| pair.map(|rank| vertices[usize::from(rank)])).collect())
}
