//! Works out the value of a piece when it is first needed, from those of its options.
//!
//! In a large piece the prover keeps only the move that leaves the greatest mean. Giving up moves
//! can only lower a game, so the value stays a lower bound; and its forms stay few and simple.

mod bridges;

use crosscram_search::{Control, hardware};
use crosscram_values::{Calculator, Value, ValueError};

use super::base::{self, Imported, OpenBase};
use super::parts::{MOST_PARTS_OF_A_MOVE, Parts};
use super::pieces::{PieceTable, Valued};
use super::shape::Shape;
use super::sum::SumSearch;
use super::valuation::{Heat, Summary, Threats, Valuation};
use crate::engine::{Halt, Techniques};

/// Threads report their new pieces, and look for a reason to halt, this many at a time.
const BATCH: u64 = 64;
/// The squares of a large piece. Thin ones are never large: even games need their exact
/// values.
const LARGE: u32 = 13;

/// One thread's means of valuing.
pub(crate) struct Workspace {
    pub(crate) calculator: Calculator,
    /// How many pieces it has put in the table, and how many of those came from the piece base.
    pub(crate) added: u64,
    pub(crate) read: u64,
    /// It works out no further piece once it has worked out this many.
    most_worked_out: u64,
    /// Whether it pays no instalments, so that only the oversize pieces at hand are used.
    pub(crate) is_thrifty: bool,
    /// The pieces that took at least `newsworthy` others to work out, with how many times as many,
    /// until they are posted.
    pub(crate) news: Vec<(Valued, u64)>,
    pub(crate) newsworthy: u64,
    /// Whether it has put in the table a value that another worker gave.
    pub(crate) has_heard: bool,
    pub(crate) imported: Imported,
    pub(crate) sums: SumSearch,
    parts: Box<Parts>,
    /// Stacks, with a stretch for each piece that is being worked out.
    pending: Vec<(Shape, u8)>,
    outcomes: Vec<Outcome>,
    options: [Vec<Value>; 2],
}

impl Workspace {
    pub(crate) fn new(calculator: Calculator, sums: SumSearch, imported: Imported) -> Self {
        let (pending, outcomes, options) = Default::default();
        Self {
            calculator,
            added: 0,
            read: 0,
            most_worked_out: u64::MAX,
            is_thrifty: false,
            news: Vec::new(),
            newsworthy: u64::MAX,
            has_heard: false,
            imported,
            sums,
            parts: bytemuck::zeroed_box(),
            pending,
            outcomes,
            options,
        }
    }

    pub(crate) fn worked_out(&self) -> u64 {
        self.added - self.read
    }

    /// Makes valuing fail with [`Halt::TooDear`] after so many more pieces, which it keeps.
    #[inline(always)]
    pub(crate) fn allow(&mut self, pieces: Option<u64>) {
        let pieces = pieces.map(|pieces| if self.is_thrifty { 0 } else { pieces });
        self.most_worked_out = pieces.map_or(u64::MAX, |pieces| self.worked_out() + pieces);
    }
}

/// The sum of the parts that a move leaves. Most are never added up.
#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Outcome {
    mean: i32,
    heat: u8,
    count: u8,
    parts: [u64; MOST_PARTS_OF_A_MOVE],
}

impl Outcome {
    #[inline(always)]
    fn add(&mut self, part: Summary) {
        self.mean += part.mean();
        self.heat = self.heat.max(part.heat().0);
        self.parts[usize::from(self.count)] = part.0;
        self.count += 1;
    }

    #[inline(always)]
    fn value(&self, calculator: &mut Calculator) -> Result<Value, ValueError> {
        let mut values = self.parts[..self.count.into()].iter().map(|&it| Summary(it).value());
        let first = values.next().unwrap_or_default();
        values.try_fold(first, |total, value| calculator.sum(total, value))
    }
}

/// One thread's way to the values of pieces.
pub(crate) struct Valuer<'a> {
    pub(crate) table: &'a PieceTable,
    pub(crate) base: Option<&'a OpenBase>,
    pub(crate) workspace: &'a mut Workspace,
    pub(crate) control: &'a Control,
    pub(crate) techniques: Techniques,
}

impl Valuer<'_> {
    #[inline(always)]
    pub(crate) fn valuation(&mut self, shape: Shape) -> Result<Valuation, Halt> {
        let (summary, threats) = match self.table.get_for_cut(shape) {
            Some(found) => found,
            None => self.work_out(shape).inspect(|_| _ = self.table.get_for_cut(shape))?,
        };
        Ok(Valuation::of(self.workspace.calculator.forms(), summary.value(), threats)?)
    }

    #[inline(always)]
    fn get(&mut self, shape: Shape) -> Result<(Summary, Threats), Halt> {
        match self.table.get(shape) {
            Some(found) => Ok(found),
            None => self.work_out(shape),
        }
    }

    #[inline(never)]
    fn work_out(&mut self, shape: Shape) -> Result<(Summary, Threats), Halt> {
        self.table.prefetch_threats(shape);
        let (pending, outcomes) = (self.workspace.pending.len(), self.workspace.outcomes.len());
        let first_piece = self.workspace.worked_out();
        let found = hardware::widest(
            self.techniques.instructions,
            #[inline(always)]
            || {
                if let Some(base) = self.base.filter(|_| shape.size() >= base::LEAST_SQUARES) {
                    let Workspace { imported, calculator, read, .. } = &mut *self.workspace;
                    if let Some(found) = base.get(shape, imported, calculator)? {
                        *read += 1;
                        return Ok(found);
                    }
                }
                if self.workspace.worked_out() >= self.workspace.most_worked_out {
                    return Err(Halt::TooDear);
                }
                if shape.is_thin()
                    && let Some(found) = self.across_a_bridge(shape)?
                {
                    return Ok(found);
                }
                let her_moves = self.list_outcomes(shape)?;
                self.combine(shape, outcomes, her_moves)
            },
        );
        self.workspace.pending.truncate(pending);
        self.workspace.outcomes.truncate(outcomes);
        let (summary, threats) = found?;
        self.table.insert((shape, summary, threats));

        self.workspace.added += 1;
        let cost = self.workspace.worked_out() - first_piece;
        if cost >= self.workspace.newsworthy {
            self.workspace.news.push(((shape, summary, threats), cost / self.workspace.newsworthy));
        }
        if self.workspace.added.is_multiple_of(BATCH) {
            self.table.count(BATCH as usize);
            self.control.add_steps(BATCH);
            if self.control.is_stopped() || self.table.is_full() {
                return Err(Halt::Interrupted);
            }
        }
        found
    }

    /// Pushes the outcome of each move, the prover's first, and returns how many are hers.
    #[inline(always)]
    fn list_outcomes(&mut self, shape: Shape) -> Result<usize, Halt> {
        let Workspace { parts, pending, outcomes, .. } = &mut *self.workspace;
        let [hers, his] = parts.read(shape);
        if self.techniques.prefetching {
            // The table's cache misses overlap.
            parts.iter().for_each(|(shape, _)| self.table.prefetch(shape));
        }
        let (first_pending, first_outcome) = (pending.len(), outcomes.len());
        outcomes.resize(first_outcome + hers + his, bytemuck::Zeroable::zeroed());
        for (shape, of) in parts.iter() {
            match self.table.find(shape) {
                Some((_, summary)) => outcomes[first_outcome + usize::from(of)].add(summary),
                None => {
                    self.base.inspect(|base| base.prefetch(shape));
                    pending.push((shape, of));
                }
            }
        }
        for index in first_pending..pending.len() {
            let (shape, of) = self.workspace.pending[index];
            let summary = match self.table.find(shape) {
                Some((_, summary)) => summary,
                None => self.work_out(shape)?.0,
            };
            self.workspace.outcomes[first_outcome + usize::from(of)].add(summary);
        }
        Ok(hers)
    }

    /// The definition of a game's value, without the options that hardly matter or cannot.
    #[inline(always)]
    fn combine(
        &mut self,
        shape: Shape,
        first: usize,
        her_moves: usize,
    ) -> Result<(Summary, Threats), Halt> {
        let Workspace { calculator, outcomes, options: [left, right], .. } = &mut *self.workspace;
        let (hers, his) = outcomes[first..].split_at(her_moves);
        let is_large = self.techniques.simple_values && shape.size() >= LARGE && !shape.is_thin();
        let rank = |outcome: &&Outcome| i64::from(outcome.mean) << 8 | i64::from(outcome.heat);
        let best = is_large.then(|| hers.iter().max_by_key(rank)).flatten();
        left.clear();
        match best {
            Some(best) => left.push(best.value(calculator)?),
            None => undominated(hers, 1, calculator, left)?,
        }
        right.clear();
        undominated(his, -1, calculator, right)?;
        let value = calculator.game(left, right)?;
        let (summary, mut threats) = (Summary::of(calculator.forms(), value)?, Threats::NONE);
        his.iter().for_each(|outcome| threats.add(summary.mean() - outcome.mean));
        Ok((summary, threats))
    }
}

/// Lists the values of a player's outcomes, without some that are plainly dominated. `sign` is that
/// of the values that the player likes.
#[inline(always)]
fn undominated(
    outcomes: &[Outcome],
    sign: i32,
    calculator: &mut Calculator,
    values: &mut Vec<Value>,
) -> Result<(), ValueError> {
    let Some(best) = outcomes.iter().max_by_key(|it| sign * it.mean) else { return Ok(()) };
    values.push(best.value(calculator)?);
    for outcome in outcomes {
        // A difference whose mean is above its temperature is positive. Each part had its mean
        // rounded down by under a step.
        let lead =
            sign * (best.mean - outcome.mean) - MOST_PARTS_OF_A_MOVE as i32 * Summary::MEAN_STEP;
        if lead <= Heat(outcome.heat.max(best.heat)).at_most() {
            let value = outcome.value(calculator)?;
            if !values.contains(&value) {
                values.push(value);
            }
        }
    }
    Ok(())
}
