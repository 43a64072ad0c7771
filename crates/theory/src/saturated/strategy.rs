//! Horizontal's local strategy: the best play in one block when every move is taxed.

use std::collections::{BTreeMap, HashMap, HashSet};

use foldhash::fast::FixedState;

use super::block::{Block, Counts};

/// Scores and the tax are in these parts of a move.
pub(super) const PARTS: i32 = 8;

pub(super) type CountsCache = HashMap<Block, Option<Counts>, FixedState>;

/// What he does in a block, and the score that he is sure of from there on.
#[derive(Clone, Copy)]
struct Choice {
    score: i32,
    /// The block after his move; `None` when he makes none.
    play: Option<Block>,
}

/// Any strategy gives sound results. The tax only steers the search towards a good one.
pub(super) struct Strategy<'a> {
    tax: i32,
    /// Whether he moves when that is worth the same as not moving.
    is_eager: bool,
    counts: &'a mut CountsCache,
    at_rest: HashMap<Block, i32, FixedState>,
}

impl<'a> Strategy<'a> {
    pub fn new(tax: i32, is_eager: bool, counts: &'a mut CountsCache) -> Self {
        Self { tax, is_eager, counts, at_rest: HashMap::default() }
    }

    fn counts(&mut self, block: Block) -> Option<Counts> {
        *self.counts.entry(block).or_insert_with(|| block.counts())
    }

    /// His score in a block that waits for either a move of hers or a spare turn of his.
    fn at_rest(&mut self, block: Block) -> i32 {
        if let Some(&score) = self.at_rest.get(&block) {
            return score;
        }
        let mut score = self.with_a_spare_turn(block).score;
        for option in block.her_options() {
            score = score.min(self.answer(option).score + self.tax);
        }
        self.at_rest.insert(block, score);
        score
    }

    /// He moves, or else calls the block saturated.
    fn with_a_spare_turn(&mut self, block: Block) -> Choice {
        let score = self.counts(block).map_or(i32::MIN, |counts| counts.halves() * PARTS / 2);
        self.best(block, Choice { score, play: None })
    }

    /// She has just moved here. He answers, or else takes the turn elsewhere.
    fn answer(&mut self, block: Block) -> Choice {
        let score = self.at_rest(block);
        self.best(block, Choice { score, play: None })
    }

    fn best(&mut self, block: Block, mut best: Choice) -> Choice {
        for option in block.his_options() {
            let score = self.at_rest(option) - self.tax;
            if score > best.score || score == best.score && self.is_eager && best.play.is_none() {
                best = Choice { score, play: Some(option) };
            }
        }
        best
    }

    /// Every saturated state that can arise, grouped by its counts; or only those that can arise
    /// where he makes the game's first move.
    pub fn saturated_states(
        &mut self,
        rows: usize,
        he_opens: bool,
    ) -> BTreeMap<Counts, Vec<Block>> {
        let mut states = BTreeMap::<_, Vec<_>>::new();
        let opening = self.with_a_spare_turn(Block::empty(rows)).play.filter(|_| he_opens);
        let start = opening.map_or((Block::empty(rows), 0), |block| (block, 1));
        let (mut pending, mut seen) = (vec![start], HashSet::new());
        while let Some((block, lead)) = pending.pop() {
            if !seen.insert((block, lead)) {
                continue;
            }
            match self.with_a_spare_turn(block).play {
                Some(next) => pending.push((next, lead + 1)),
                None => {
                    let counts =
                        self.counts(block).expect("any move beats stopping without counts");
                    states.entry(Counts { lead, ..counts }).or_default().push(block);
                }
            }
            for option in block.her_options() {
                pending
                    .push(self.answer(option).play.map_or((option, lead - 1), |next| (next, lead)));
            }
        }
        states
    }
}
