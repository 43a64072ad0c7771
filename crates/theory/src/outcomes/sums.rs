//! Wins that only exact values show: G(m, a + b) <= G(m, a) + G(m, b).

use std::collections::{BTreeMap, HashSet};

use crosscram_search::Control;
use crosscram_values::{Dyadic, Forms, Side, Value};

use super::claim::{Claim, Ground, Proof, Size, Turn};
use super::{Outcomes, OutcomesError};
use crate::{Valuer, ValuerError};

/// Wider boards are left to the rules for classes, since long sums have huge forms.
const WIDEST: usize = 96;
/// Means add, so the cuts of least mean are easy to find. This many are tried for each width.
const CANDIDATES: usize = 4;
/// A sum that would visit more pairs of positions is given up.
const MOST_PAIRS: usize = 1000;

impl Outcomes {
    /// Takes in a board's exact value, and all that follows from it. The values must all be those
    /// of this one valuer.
    pub fn learn_value(
        &mut self,
        size: Size,
        value: Value,
        valuer: &mut Valuer,
    ) -> Result<(), OutcomesError> {
        let negative = valuer.calculator().negative(value).map_err(ValuerError::from)?;
        for (size, value) in [(size, value), (size.transposed(), negative)] {
            self.values.entry(size.rows).or_default().insert(size.columns, value);
            self.add_up_values(size.rows, valuer)?;
        }
        Ok(())
    }

    fn add_up_values(&mut self, rows: usize, valuer: &mut Valuer) -> Result<(), OutcomesError> {
        let values = self.values[&rows].clone();
        let widest = self.strips.get(&rows).map_or(0, |strip| strip.horizon().min(WIDEST));
        for (columns, cuts) in least_cuts(&values, widest, valuer)?.into_iter().enumerate().skip(1)
        {
            // A board's own value comes first: it decides both turns, and checks what is known.
            let own = values.contains_key(&columns).then(|| vec![columns]);
            for widths in own.into_iter().chain(cuts) {
                for turn in [Turn::First, Turn::Second] {
                    let claim = Claim { size: Size { rows, columns }, turn };
                    let is_wanted = match self.proof(claim).filter(|proof| !proof.is_assumed()) {
                        Some(proof) => {
                            widths.len() == 1 && proof.parts.iter().any(|part| part.ground.is_sum())
                        }
                        None => widths.len() == 1 || !self.is_proved(claim.denial()),
                    };
                    if is_wanted && wins_sum(&values, &widths, turn, valuer)? {
                        self.learn(claim, Ground::Values(widths.clone()))?;
                    }
                }
            }
        }
        Ok(())
    }
}

/// For each width, the few lists of valued widths that add up to it with the least means.
fn least_cuts(
    values: &BTreeMap<usize, Value>,
    widest: usize,
    valuer: &mut Valuer,
) -> Result<Vec<Vec<Vec<usize>>>, ValuerError> {
    let forms = valuer.calculator().forms();
    let mut best = vec![vec![(Dyadic::ZERO, Vec::new())]];
    for columns in 1..=widest {
        let mut found = Vec::new();
        for (&width, &value) in values.range(..=columns) {
            for (mean, widths) in &best[columns - width] {
                let mut widths: Vec<usize> = [&widths[..], &[width]].concat();
                widths.sort_unstable_by(|one, other| other.cmp(one));
                found.push((mean.plus(forms.mean(value)?)?, widths));
            }
        }
        found.sort_by(|one, other| {
            (one.0, one.1.len(), &one.1).cmp(&(other.0, other.1.len(), &other.1))
        });
        found.dedup();
        found.truncate(CANDIDATES);
        best.push(found);
    }
    Ok(best.into_iter().map(|cuts| cuts.into_iter().map(|cut| cut.1).collect()).collect())
}

/// Whether he is shown to win the sum.
fn wins_sum(
    values: &BTreeMap<usize, Value>,
    widths: &[usize],
    turn: Turn,
    valuer: &mut Valuer,
) -> Result<bool, ValuerError> {
    let calculator = valuer.calculator();
    let (mut mean, mut hottest) = (Dyadic::ZERO, Dyadic::ZERO);
    for width in widths {
        mean = mean.plus(calculator.forms().mean(values[width])?)?;
        hottest = hottest.max(calculator.forms().temperature(values[width]));
    }
    // The stops lie on either side of the mean, within the temperature, and a sum is no hotter
    // than its hottest part. A stop below zero is a win for him.
    let (least, most) = if turn == Turn::First {
        (mean.minus(hottest)?, mean)
    } else {
        (mean, mean.plus(hottest)?)
    };
    if least > Dyadic::ZERO || most < Dyadic::ZERO {
        return Ok(most < Dyadic::ZERO);
    }
    let mut total = Value::default();
    for width in widths {
        if subgames(calculator.forms(), total) * subgames(calculator.forms(), values[width])
            > MOST_PAIRS
        {
            return Ok(false);
        }
        total = calculator.sum(total, values[width])?;
    }
    Ok(match turn {
        Turn::First => calculator.forms().wins_first(total, Side::Right)?,
        Turn::Second => !calculator.forms().wins_first(total, Side::Left)?,
    })
}

/// The different positions in a canonical form, down to numbers. A sum visits each pair of them.
fn subgames(forms: &Forms, value: Value) -> usize {
    let (mut seen, mut pending) = (HashSet::new(), vec![value]);
    while let Some(value) = pending.pop() {
        if seen.insert(value) && value.as_number().is_none() {
            pending.extend(
                forms.options(value, Side::Left).chain(forms.options(value, Side::Right)).flatten(),
            );
        }
    }
    seen.len()
}

impl Proof {
    /// The row and column of the left square of a first move that wins, where the proof has one.
    pub fn winning_move(&self, valuer: &mut Valuer) -> Result<Option<(usize, usize)>, ValuerError> {
        let widths = match &self.parts[0].ground {
            &Ground::Search(square) => return Ok(square),
            Ground::Values(widths) if self.claim.turn == Turn::First => widths,
            _ => return Ok(None),
        };
        let (rows, control) = (self.claim.size.rows, &Control::default());
        let mut values = Vec::new();
        for &columns in widths {
            values.push(valuer.value(&Size { rows, columns }.grid(), control)?);
        }
        for (index, &columns) in widths.iter().enumerate() {
            let mut others = values.iter().enumerate().filter(|other| other.0 != index);
            let rest = others
                .try_fold(Value::default(), |sum, other| valuer.calculator().sum(sum, *other.1))?;
            for (row, left) in
                (0..rows).flat_map(|row| (0..columns - 1).map(move |left| (row, left)))
            {
                let is_empty = |r, c| r != row || !(left..left + 2).contains(&c);
                let option = valuer.value(
                    &crosscram_domineering::Grid::from_fn(rows, columns, is_empty),
                    control,
                )?;
                let total = valuer.calculator().sum(rest, option)?;
                if !valuer.calculator().forms().wins_first(total, Side::Left)? {
                    return Ok(Some((row, widths[..index].iter().sum::<usize>() + left)));
                }
            }
        }
        Ok(None)
    }
}
