//! The rules and nothing else.

use std::collections::HashMap;

use crosscram_values::Dyadic;

use crate::{Grid, Position};

struct Minimax {
    /// Vertical's dominoes and Horizontal's, as sets of the squares that were empty at the start.
    dominoes: [Vec<u64>; 2],
    known: HashMap<(u64, Dyadic, usize), bool>,
}

impl Minimax {
    /// `spare` is the offset as the mover sees it.
    fn wins(&mut self, filled: u64, spare: Dyadic, mover: usize) -> bool {
        if let Some(&known) = self.known.get(&(filled, spare, mover)) {
            return known;
        }
        let wins =
            (0..self.dominoes[mover].len()).any(|index| {
                let domino = self.dominoes[mover][index];
                filled & domino == 0 && !self.wins(filled | domino, -spare, 1 - mover)
            }) || spare.left_option().is_some_and(|left| !self.wins(filled, -left, 1 - mover));
        self.known.insert((filled, spare, mover), wins);
        wins
    }
}

pub(super) fn vertical_wins_first(grid: &Grid, offset: Dyadic) -> bool {
    let all = (0..grid.rows()).flat_map(|row| (0..grid.columns()).map(move |column| (row, column)));
    let bits: HashMap<_, _> = all
        .filter(|&(row, column)| grid.is_empty(row, column))
        .zip((0..64).map(|bit| 1 << bit))
        .collect();
    let dominoes = [(1, 0), (0, 1)].map(|(down, right)| {
        let domino = |(&(row, column), first): (&(usize, usize), &u64)| {
            Some(first | bits.get(&(row + down, column + right))?)
        };
        let mut dominoes: Vec<u64> = bits.iter().filter_map(domino).collect();
        dominoes.sort_unstable();
        dominoes
    });
    Minimax { dominoes, known: HashMap::new() }.wins(0, offset, 0)
}

pub(super) fn mover_wins(position: &Position) -> bool {
    vertical_wins_first(position.grid(), position.offset())
}
