//! The outcomes of empty rectangles, and all that follows from them for larger ones.

mod cell;
mod claim;
mod explain;
mod strip;
mod sums;

use std::collections::BTreeMap;

use crosscram_values::Value;

pub(crate) use cell::CLASSES;
pub use cell::{Cell, Half};
pub use claim::{Claim, Ground, Part, Proof, Size, Turn};
use strip::Strip;

use crate::ValuerError;

/// Up to this width every way of cutting is tried. Beyond it, one block is repeated.
const HORIZON: usize = 4096;

/// Why a fact cannot be taken in.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OutcomesError {
    /// With the assumptions, a claim and its denial both follow.
    #[error("the assumptions cannot all hold: {0}")]
    WrongAssumption(String),
    /// A claim and its denial are both proved, so some result is wrong.
    #[error("two results contradict each other: {0}")]
    Contradiction(String),
    /// The exact arithmetic failed.
    #[error(transparent)]
    Value(#[from] ValuerError),
}

/// Known results, closed under putting boards side by side and on top of each other.
pub struct Outcomes {
    strips: BTreeMap<usize, Strip>,
    /// By height and then width.
    values: BTreeMap<usize, BTreeMap<usize, Value>>,
}

impl Outcomes {
    /// Knows only that two equal squares cancel. It draws conclusions as far as these boards need.
    pub fn new(wanted: &[Size]) -> Self {
        let mut horizons = BTreeMap::new();
        for size in wanted.iter().flat_map(|&size| [size, size.transposed()]) {
            let horizon = horizons.entry(size.rows).or_insert(0);
            *horizon = size.columns.clamp(*horizon, HORIZON);
        }
        let strips = horizons.into_iter().map(|(rows, horizon)| (rows, Strip::new(rows, horizon)));
        Self { strips: strips.collect(), values: BTreeMap::new() }
    }

    /// Takes in a fact. It costs time and memory in proportion to the board's width.
    pub fn learn(&mut self, claim: Claim, ground: Ground) -> Result<(), OutcomesError> {
        let Size { rows, columns } = claim.size;
        let strip = self.strips.entry(rows).or_insert_with(|| Strip::new(rows, 0));
        strip.add(columns, claim.turn, ground);
        let widths = columns..=strip.horizon();
        let mut claims = widths.flat_map(|columns| {
            [Turn::First, Turn::Second].map(|turn| Claim { size: Size { rows, columns }, turn })
        });
        let clash = claims.find(|claim| self.is_known(*claim) && self.is_known(claim.denial()));
        let Some(clash) = clash else { return Ok(()) };
        let proofs = [clash, clash.denial()].map(|claim| self.proof(claim).expect("it is known"));
        let [one, other] = proofs.each_ref().map(|proof| {
            let sources = proof.parts.iter().filter_map(|part| match &part.ground {
                Ground::Assumed(source) => {
                    Some(format!(" (assuming that {}: {source})", part.claim))
                }
                _ => None,
            });
            format!("{}{}", proof.claim, sources.collect::<String>())
        });
        let both = format!("{one}, and yet {other}");
        let is_assumed = proofs.iter().any(Proof::is_assumed);
        Err(if is_assumed {
            OutcomesError::WrongAssumption(both)
        } else {
            OutcomesError::Contradiction(both)
        })
    }

    /// The shortest proof, and one without assumptions where there is any.
    pub fn proof(&self, claim: Claim) -> Option<Proof> {
        self.strips.get(&claim.size.rows)?.proof(claim.size.columns, claim.turn)
    }

    /// The narrowest board of this height that Horizontal wins moving second, and the greatest
    /// common divisor of the widths of all that are known.
    pub(crate) fn period(&self, rows: usize) -> (usize, usize) {
        let blocks = self.strips[&rows].blocks().map(|block| block.claim.size.columns);
        blocks.fold((usize::MAX, 0), |(least, divisor), width| {
            (least.min(width), gcd(divisor, width))
        })
    }

    /// Whether the claim is a known block away from one on a narrower board that is likely to
    /// hold, since it is wider than tall and nothing is known against it.
    pub(crate) fn may_follow(&self, claim: Claim) -> bool {
        let Size { rows, columns } = claim.size;
        let mut blocks = self.strips.get(&rows).into_iter().flat_map(Strip::blocks);
        blocks.any(|block| {
            let columns = columns.saturating_sub(block.claim.size.columns);
            columns > rows
                && !self.is_known(Claim { size: Size { rows, columns }, ..claim }.denial())
        })
    }

    fn is_assumed(&self, claim: Claim) -> Option<bool> {
        self.strips.get(&claim.size.rows)?.is_assumed(claim.size.columns, claim.turn)
    }

    pub(crate) fn is_known(&self, claim: Claim) -> bool {
        self.is_assumed(claim).is_some()
    }

    pub(crate) fn is_proved(&self, claim: Claim) -> bool {
        self.is_assumed(claim) == Some(false)
    }
}

fn gcd(one: usize, other: usize) -> usize {
    if other == 0 { one } else { gcd(other, one % other) }
}
