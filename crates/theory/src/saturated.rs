//! Bahri and Kruskal's method of saturated blocks, with definitions that are our reconstruction.
//!
//! Horizontal cuts the board into blocks two columns wide, and leaves an odd last column to
//! Vertical. He answers within the block where she moved, or else moves in any that is not
//! saturated, until all are. Then he takes the contested spots, the greatest stake first, and the
//! counts decide the game. `docs/families.md` has the full argument.

mod block;
mod strategy;

use std::collections::BTreeMap;

pub use block::Counts;
use strategy::{CountsCache, PARTS, Strategy};

/// The paper's inequalities (1) to (4), by the total of N and whether he is to move.
const INEQUALITIES: [(i32, bool); 4] = [(0, true), (1, false), (0, false), (-1, true)];

/// No greater threshold is looked for.
const MOST_BLOCKS: usize = 40;

/// What the method shows for the even or the odd lengths of one height.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Saturation {
    /// The saturated states of the best strategy that was found.
    pub states: Vec<SaturatedState>,
    /// For each of the inequalities (1) to (4), the length from which it holds for every length of
    /// this parity; `None` where that cannot be shown.
    pub inequalities: [Option<usize>; 4],
}

/// The saturated states that share their counts.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SaturatedState {
    /// The counts.
    pub counts: Counts,
    /// How many states have them, taking a block and its left-right mirror image as one.
    pub blocks: usize,
    /// One of them, as a grid.
    pub example: String,
}

impl Saturation {
    /// The tallest block that the search for a strategy takes.
    pub const MAX_ROWS: usize = 11;

    /// The results for even lengths and for odd ones, unless the height is out of range.
    pub fn find(rows: usize) -> Option<[Self; 2]> {
        if !(1..=Self::MAX_ROWS).contains(&rows) {
            return None;
        }
        let (mut cache, mut found) = (CountsCache::default(), [Vec::new(), Vec::new()]);
        for (tax, is_eager) in (-PARTS..=2 * PARTS).flat_map(|tax| [(tax, false), (tax, true)]) {
            let mut strategy = Strategy::new(tax, is_eager, &mut cache);
            let opened: Vec<Counts> = strategy.saturated_states(rows, true).into_keys().collect();
            let states = strategy.saturated_states(rows, false);
            let describe = |(counts, blocks): (Counts, Vec<block::Block>)| SaturatedState {
                counts,
                blocks: blocks.len(),
                example: blocks[0].picture(rows).to_string(),
            };
            let states: Vec<SaturatedState> = states.into_iter().map(describe).collect();
            let counts: Vec<Counts> = states.iter().map(|state| state.counts).collect();
            for (odd, list) in found.iter_mut().enumerate() {
                let least = |first| least_blocks(first, &counts, (odd * (rows / 2)) as i32, tax);
                let ([one, two, ..], [.., three, four]) = (least(&opened), least(&counts));
                let from = [one, two, three, four];
                let inequalities = from.map(|blocks| blocks.map(|blocks| 2 * blocks + odd));
                list.push(Self { states: states.clone(), inequalities });
            }
        }
        let rank = |result: &Self| {
            let failed = result.inequalities.iter().filter(|from| from.is_none()).count();
            (failed, result.inequalities.into_iter().max(), result.states.len())
        };
        Some(found.map(|list| list.into_iter().min_by_key(rank).expect("some taxes were tried")))
    }

    /// The length from which every board of this parity is H.
    pub fn from(&self) -> Option<usize> {
        self.inequalities.into_iter().try_fold(0, |all, from| Some(all.max(from?)))
    }
}

/// His least advantage in half moves, for each total of N and each set of unpaired stakes.
type Worst = BTreeMap<(i32, u8), i32>;

/// For each inequality, the number of blocks from which it holds for every combination of states
/// that has one of `first`, which are among `states`.
fn least_blocks(
    first: &[Counts],
    states: &[Counts],
    free_moves: i32,
    tax: i32,
) -> [Option<usize>; 4] {
    // If no state costs him anything after tax, then more blocks cannot make things ever worse.
    if states.iter().any(|state| state.halves() * PARTS / 2 < tax * state.lead) {
        return [None; 4];
    }
    // States whose N add up to -1, 0 or 1 can be ordered, with any one of them in any place, so that
    // the sum stays within this.
    let widest = states.iter().map(|state| state.lead.abs()).fold(free_moves, i32::max) * 2 + 1;
    let add_a_block = |worst: &Worst, states: &[Counts], mut next: Worst| {
        for (&(lead, stakes), halves) in worst {
            for state in states.iter().filter(|state| (lead + state.lead).abs() <= widest) {
                let least =
                    next.entry((lead + state.lead, stakes ^ state.stakes)).or_insert(i32::MAX);
                *least = (halves + state.halves()).min(*least);
            }
        }
        next
    };

    // The free column after each number of her moves, and then any number of blocks beside it.
    let mut worst: Worst =
        (0..=free_moves).map(|made| ((-made, 0), 2 * (made - free_moves))).collect();
    loop {
        let more = add_a_block(&worst, states, worst.clone());
        if std::mem::replace(&mut worst, more) == worst {
            break;
        }
    }
    let mut from = [None; 4];
    for blocks in 1..=MOST_BLOCKS {
        // This now covers every combination of that many blocks or more.
        worst = add_a_block(&worst, if blocks == 1 { first } else { states }, Worst::new());
        for (from, (total, is_his_turn)) in from.iter_mut().zip(INEQUALITIES) {
            let holds = |(&(lead, stakes), &halves): (&(i32, u8), &i32)| {
                lead != total
                    || if is_his_turn {
                        halves + turn(stakes) > 0
                    } else {
                        halves - turn(stakes) >= 0
                    }
            };
            *from = from.or(worst.iter().all(holds).then_some(blocks));
        }
    }
    from
}

/// What it is worth, in half moves, to be first when spots are taken in turn, the greatest stake
/// first. Equal stakes cancel, and the rest alternate.
fn turn(stakes: u8) -> i32 {
    (0..8).filter(|stake| stakes >> stake & 1 == 1).fold(0, |after, stake| stake - after)
}
