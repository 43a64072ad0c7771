//! Exact thermographs.

use smallvec::SmallVec;

use crate::{Dyadic, Forms, Side, Value, ValueError};

/// A point at which a wall of a [`Thermograph`] starts, bends or ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Corner {
    /// The tax on each move.
    pub temperature: Dyadic,
    /// The stop under that tax.
    pub value: Dyadic,
}

/// A game's stops as each move is taxed more and more.
///
/// Each wall runs from its stop at temperature 0 to the foot of the mast, which they share.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Thermograph {
    /// The corners of the wall for Left moving first.
    pub left: Vec<Corner>,
    /// The corners of the wall for Right moving first.
    pub right: Vec<Corner>,
}

/// Corners by rising temperature. Each stretch is upright or at 45 degrees, and the last is upright.
pub(crate) type Wall = SmallVec<[Corner; 8]>;

impl Forms {
    /// The left and right walls of the non-number with these options.
    pub(crate) fn walls_from_options(
        &self,
        options: [&[Value]; 2],
    ) -> Result<[Wall; 2], ValueError> {
        let left = self.best_replies(options[0], Side::Left)?;
        let right = self.best_replies(options[1], Side::Right)?;

        // Taxed, the two sides close in on each other at a rate of 0, 1 or 2, and at last of 2.
        let gap = |t: Dyadic| height(&left, t)?.plus(height(&right, t)?)?.minus(t)?.minus(t);
        let mut below = Dyadic::ZERO;
        let mut closes_fast = true;
        for t in merged_temperatures(&left, &right).into_iter().skip(1) {
            if gap(t)? <= Dyadic::ZERO {
                closes_fast = gap(below)?.minus(gap(t)?)? > t.minus(below)?;
                break;
            }
            below = t;
        }
        let freezing = below.plus(if closes_fast { gap(below)?.half()? } else { gap(below)? })?;

        let taxed = |replies: &Wall, side: Side| {
            let lower = replies.iter().map(|corner| corner.temperature).filter(|&t| t < freezing);
            let corner =
                |t| Ok(Corner { temperature: t, value: side.view(height(replies, t)?.minus(t)?) });
            lower.chain([freezing]).map(corner).collect::<Result<Wall, _>>()
        };
        Ok([taxed(&left, Side::Left)?, taxed(&right, Side::Right)?])
    }

    /// The best, for `side` and as she sees it, of her options' far walls. It never falls.
    fn best_replies(&self, options: &[Value], side: Side) -> Result<Wall, ValueError> {
        let mut best = Wall::new();
        for &option in options {
            let mut wall = self.wall(option, !side)?;
            wall.iter_mut().for_each(|corner| corner.value = side.view(corner.value));
            best = if best.is_empty() { wall } else { upper_envelope(&best, &wall)? };
        }
        Ok(best)
    }
}

/// The value of a wall that never falls.
fn height(wall: &Wall, temperature: Dyadic) -> Result<Dyadic, ValueError> {
    let next = wall.partition_point(|corner| corner.temperature <= temperature);
    let from = wall[next - 1];
    match wall.get(next) {
        Some(to) if to.value != from.value => from.value.plus(temperature.minus(from.temperature)?),
        _ => Ok(from.value),
    }
}

fn merged_temperatures(first: &Wall, second: &Wall) -> SmallVec<[Dyadic; 16]> {
    let mut all: SmallVec<_> =
        first.iter().chain(second).map(|corner| corner.temperature).collect();
    all.sort_unstable();
    all.dedup();
    all
}

fn upper_envelope(first: &Wall, second: &Wall) -> Result<Wall, ValueError> {
    let mut envelope = Wall::new();
    for temperature in merged_temperatures(first, second) {
        let value = height(first, temperature)?.max(height(second, temperature)?);
        if let Some(&last) = envelope.last() {
            // Between corners the greater of two lines is level first, and then rises.
            let bend = temperature.minus(value.minus(last.value)?)?;
            if last.temperature < bend && bend < temperature {
                extend(&mut envelope, Corner { temperature: bend, value: last.value });
            }
        }
        extend(&mut envelope, Corner { temperature, value });
    }
    if let [.., before, last] = envelope[..]
        && before.value == last.value
    {
        envelope.pop();
    }
    Ok(envelope)
}

/// Adds a corner, in place of the last one if that would not be a bend.
fn extend(wall: &mut Wall, corner: Corner) {
    if let [.., before, last] = wall[..]
        && (before.value == last.value) == (last.value == corner.value)
    {
        wall.pop();
    }
    wall.push(corner);
}
