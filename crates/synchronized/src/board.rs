//! The empty squares in one word. The player who shows her move is always Vertical.

/// A row ends with a filled square, so no shift wraps around.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Board {
    pub empty: u128,
    pub rows: u32,
    pub stride: u32,
}

/// What the shower is after.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    Win,
    WinOrDraw,
}

pub(crate) fn squares(mut bits: u128) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let square = (bits != 0).then(|| bits.trailing_zeros())?;
        bits &= bits - 1;
        Some(square)
    })
}

/// A player is the distance between the two squares of her dominoes.
pub(crate) fn domino(square: u32, step: u32) -> u128 {
    (1 | 1 << step) << square
}

/// The first square of each move.
pub(crate) fn moves(empty: u128, step: u32) -> u128 {
    empty & empty >> step
}

fn reach(empty: u128, step: u32) -> u128 {
    moves(empty, step) | moves(empty, step) << step
}

/// The squares of as many disjoint dominoes as fit.
fn packed(mut empty: u128, step: u32) -> u128 {
    let mut covered = 0;
    while moves(empty, step) != 0 {
        let firsts = moves(empty, step) & !(empty << step);
        covered |= firsts | firsts << step;
        empty &= !covered;
    }
    covered
}

/// For how many rounds a player has a move.
#[derive(Clone, Copy)]
struct Stamina {
    least: u32,
    most: u32,
    safe: u32,
}

impl Stamina {
    /// Her dominoes never overlap each other, which gives `most`. For `least`, take disjoint moves:
    /// safe ones, which he cannot touch, and then others. She plays the others first, and a round
    /// costs her at most three of them, her own and one for each of his squares.
    fn of(empty: u128, own: u32, other: u32) -> Self {
        let safe = packed(empty & !reach(empty, other), own);
        let exposed = packed(empty & !safe, own).count_ones() / 2;
        let safe = safe.count_ones() / 2;
        Self { least: safe + exposed.div_ceil(3), most: packed(empty, own).count_ones() / 2, safe }
    }
}

impl Board {
    /// After covering these squares, and without those that no domino fits on any more.
    pub fn without(self, covered: u128) -> Self {
        let empty = self.empty & !covered;
        Self { empty: reach(empty, self.stride) | reach(empty, 1), ..self }
    }

    /// The answer where counting gives it, as it does at every end of the game; otherwise a guess
    /// at how well the shower stands.
    pub fn assess(self, goal: Goal) -> Result<bool, i32> {
        let hers = Stamina::of(self.empty, self.stride, 1);
        let his = Stamina::of(self.empty, 1, self.stride);
        let margin = u32::from(goal == Goal::Win);
        if hers.least >= his.most + margin {
            return Ok(true);
        }
        if his.least + margin > hers.most {
            return Ok(false);
        }
        let worth = |own: Stamina, step| {
            (8 * (own.most + own.safe) + moves(self.empty, step).count_ones()) as i32
        };
        Err(worth(hers, self.stride) - worth(his, 1))
    }

    /// The four mirror images of some of the squares, within the whole rectangle.
    pub fn images(self, bits: u128) -> [u128; 4] {
        let row = |index: u32| bits >> (index * self.stride) & ((1 << self.stride) - 1);
        let flipped = (0..self.rows).fold(0, |above, index| above << self.stride | row(index));
        let spare = u128::BITS + 1 - self.rows * self.stride;
        let half_turn = |bits: u128| bits.reverse_bits().checked_shr(spare).unwrap_or(0);
        [bits, flipped, half_turn(bits), half_turn(flipped)]
    }
}
