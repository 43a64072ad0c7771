//! A block two columns wide, and what it is worth once it is saturated.

use std::fmt;

/// The empty squares of the left and the right column, a bit for each row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Block(pub [u16; 2]);

/// The moves that a saturated block holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Counts {
    /// N: the moves that Horizontal has made in it, less those that Vertical has.
    pub lead: i32,
    /// H: the empty rows that no move of hers touches.
    pub his_whole: i32,
    /// h: the moves that he gets from the spots, if he is first to each.
    pub his_half: i32,
    /// V: the most moves that she can make without any spot.
    pub her_whole: i32,
    /// v: the further moves that the spots may give her, if she is first to each.
    pub her_half: i32,
    /// Bit s is set if an odd number of spots have a stake, his moves plus hers, of s.
    pub(super) stakes: u8,
}

impl Counts {
    /// His advantage in half moves.
    pub(super) fn halves(self) -> i32 {
        2 * (self.his_whole - self.her_whole) + self.his_half - self.her_half
    }
}

fn bits(set: u16) -> impl Iterator<Item = u16> {
    (0..16).map(|row| 1 << row).filter(move |bit| set & bit != 0)
}

fn subsets(set: u16) -> impl Iterator<Item = u16> {
    std::iter::successors(Some(set), move |&subset| subset.checked_sub(1).map(|less| less & set))
}

/// The most dominoes that fit in a column.
fn dominoes(mut column: u16) -> i32 {
    let mut count = 0;
    while let Some(top) = bits(column & column >> 1).next() {
        column &= !(top * 3);
        count += 1;
    }
    count
}

impl Block {
    pub fn empty(rows: usize) -> Self {
        Self([(1 << rows) - 1; 2])
    }

    fn empty_rows(self) -> u16 {
        self.0[0] & self.0[1]
    }

    pub fn his_options(self) -> impl Iterator<Item = Self> {
        bits(self.empty_rows()).map(move |row| Self(self.0.map(|column| column ^ row)))
    }

    pub fn her_options(self) -> impl Iterator<Item = Self> {
        let [left, right] = self.0;
        let placed = |column: u16| bits(column & column >> 1).map(move |top| column ^ (top * 3));
        let options = placed(left)
            .map(move |left| [left, right])
            .chain(placed(right).map(move |right| [left, right]));
        options.map(|[one, other]| Self([one.min(other), one.max(other)]))
    }

    /// The counts, if every run of empty rows is reserved for him or is a spot. Only then may he
    /// call the block saturated.
    ///
    /// A spot is one contested row, or two of which he secures the second by taking the first. A
    /// move of hers spoils at most one spot.
    pub fn counts(self) -> Option<Counts> {
        let (rows, used) = (self.empty_rows(), self.0[0] | self.0[1]);
        let (mut spots, mut counts) = (Vec::new(), Counts::default());
        for top in bits(rows & !(rows << 1)) {
            let run = rows & !(rows + top);
            match (run.count_ones(), ((run << 1 | run >> 1) & !run & used).count_ones()) {
                (1, 0) => counts.his_whole += 1,
                (1, _) | (2, 0 | 1) => spots.push(run),
                _ => return None,
            }
        }
        let all = (1 << spots.len()) - 1;
        let rows_of = |won: u16| bits(won).map(|bit| spots[bit.ilog2() as usize]).sum::<u16>();
        let her_moves = |won: u16| {
            self.0.iter().map(|column| dominoes(column & !rows | rows_of(won))).sum::<i32>()
        };
        // Whichever spots she gets, she has at most V moves plus their gains.
        let with_gains = |code: i32| {
            let gain = |spot: u16| code >> (2 * spot.ilog2()) & 3;
            let beyond = |won: u16| her_moves(won) - bits(won).map(gain).sum::<i32>();
            let stake = |spot: u16| 1 << (gain(spot) + rows_of(spot).count_ones() as i32);
            Counts {
                his_half: rows_of(all).count_ones() as i32,
                her_whole: subsets(all).map(beyond).max().unwrap_or(0),
                her_half: bits(all).map(gain).sum(),
                stakes: bits(all).map(stake).fold(0, |odd, stake| odd ^ stake),
                ..counts
            }
        };
        (0..1 << (2 * spots.len()))
            .map(with_gains)
            .max_by_key(|counts| (counts.halves(), counts.her_whole))
    }

    /// The block as a grid, such as `#.|#.|..`.
    pub fn picture(self, rows: usize) -> impl fmt::Display {
        let row = |row: usize| {
            self.0.map(|column| if column >> row & 1 == 1 { "." } else { "#" }).concat()
        };
        (0..rows).map(row).collect::<Vec<_>>().join("|")
    }
}
