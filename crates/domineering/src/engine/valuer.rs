//! Works out the worth of a piece when it is first needed, from those of its options.
//!
//! In a large piece the prover keeps only the move that leaves the greatest mean. Giving up moves
//! can only lower a game, so the worth stays a lower bound; and its forms stay few and simple.

use crosscram_search::{Control, hardware};
use crosscram_values::{Calculator, Value, ValueError};

use super::pieces::PieceTable;
use super::shape::{Room, Shape};
use super::sum::SumSearch;
use super::worth::Worth;
use super::{Halt, Techniques};

/// Threads report their new pieces, and look for a reason to halt, this many at a time.
const BATCH: u64 = 64;
/// The squares of a large piece. Those of two rows are never large: even games need their exact values.
const LARGE: u32 = 13;

/// One thread's means of valuing.
pub(crate) struct Arithmetic {
    pub(crate) calculator: Calculator,
    /// How many pieces it had to work out.
    pub(crate) valued: u64,
    pub(crate) sums: SumSearch,
    room: Box<Room>,
    /// Stacks, with a stretch for each piece that is being worked out.
    parts: Vec<Part>,
    outcomes: Vec<Outcome>,
    options: [Vec<Value>; 2],
}

impl Arithmetic {
    pub(crate) fn new(calculator: Calculator, sums: SumSearch) -> Self {
        let (parts, outcomes, options) = Default::default();
        Self { calculator, valued: 0, sums, room: bytemuck::zeroed_box(), parts, outcomes, options }
    }
}

/// One of the parts that a move leaves.
#[derive(Clone, Copy)]
struct Part {
    shape: Shape,
    /// The number of the move.
    step: usize,
}

/// The sum of the parts that a move leaves.
#[derive(Clone, Copy, Default)]
struct Outcome {
    mean: i32,
    temperature: i32,
    /// The sum of all parts but the last, and that. Most outcomes are never added up.
    terms: [Value; 2],
}

impl Outcome {
    #[inline(always)]
    fn value(&self, calculator: &mut Calculator) -> Result<Value, ValueError> {
        calculator.sum(self.terms[0], self.terms[1])
    }
}

/// One thread's way to the worth of pieces.
pub(crate) struct Valuer<'a> {
    pub(crate) table: &'a PieceTable,
    pub(crate) arithmetic: &'a mut Arithmetic,
    pub(crate) control: &'a Control,
    pub(crate) techniques: Techniques,
}

impl Valuer<'_> {
    #[inline(always)]
    pub(crate) fn worth(&mut self, shape: Shape) -> Result<Worth, Halt> {
        match self.table.get(shape) {
            Some(worth) => Ok(worth),
            None => self.work_out(shape),
        }
    }

    #[inline(never)]
    fn work_out(&mut self, shape: Shape) -> Result<Worth, Halt> {
        let (parts, outcomes) = (self.arithmetic.parts.len(), self.arithmetic.outcomes.len());
        let worth = hardware::accelerated(
            self.techniques.instructions,
            #[inline(always)]
            || {
                let her_moves = self.list_outcomes(shape)?;
                self.combine(shape, outcomes, her_moves)
            },
        );
        self.arithmetic.parts.truncate(parts);
        self.arithmetic.outcomes.truncate(outcomes);
        self.table.insert(shape, worth?);

        self.arithmetic.valued += 1;
        if self.arithmetic.valued.is_multiple_of(BATCH) {
            self.table.count(BATCH as usize);
            self.control.add_steps(BATCH);
            if self.control.is_stopped() || self.table.is_full() {
                return Err(Halt::Interrupted);
            }
        }
        worth
    }

    /// Pushes the outcome of each move, the prover's first, and returns how many are hers.
    #[inline(always)]
    fn list_outcomes(&mut self, shape: Shape) -> Result<usize, Halt> {
        let Arithmetic { room, parts, outcomes, .. } = &mut *self.arithmetic;
        let (first_part, first_outcome) = (parts.len(), outcomes.len());
        // Listing all the parts first lets the table's cache misses overlap.
        let [hers, his] = shape.for_each_part(
            room,
            #[inline(always)]
            |step, shape| {
                if self.techniques.prefetching {
                    self.table.prefetch(shape);
                }
                parts.push(Part { shape, step });
            },
        );
        outcomes.resize(first_outcome + hers + his, Outcome::default());
        for index in first_part..parts.len() {
            let Part { shape, step } = self.arithmetic.parts[index];
            let worth = self.worth(shape)?;
            let outcome = &mut self.arithmetic.outcomes[first_outcome + step];
            outcome.mean += worth.mean;
            outcome.temperature = outcome.temperature.max(worth.temperature);
            outcome.terms = [outcome.value(&mut self.arithmetic.calculator)?, worth.value()];
        }
        Ok(hers)
    }

    /// The definition of a game's value, without the options that hardly matter or cannot.
    #[inline(always)]
    fn combine(&mut self, shape: Shape, first: usize, her_moves: usize) -> Result<Worth, Halt> {
        let Arithmetic { calculator, outcomes, options: [left, right], .. } = &mut *self.arithmetic;
        let (hers, his) = outcomes[first..].split_at(her_moves);
        let is_large = self.techniques.simple_values
            && shape.squares().count_ones() >= LARGE
            && shape.height() > 2;
        let best =
            is_large.then(|| hers.iter().max_by_key(|it| (it.mean, it.temperature))).flatten();
        left.clear();
        for outcome in best.map_or(hers, std::slice::from_ref) {
            left.push(outcome.value(calculator)?);
        }
        right.clear();
        if let Some(best) = his.iter().min_by_key(|outcome| outcome.mean) {
            right.push(best.value(calculator)?);
            for outcome in his {
                // A difference whose mean is above its temperature is positive, so that option is
                // dominated. Each of at most six parts had its mean rounded down by under a unit.
                let lead = outcome.mean - best.mean - 6;
                if lead <= outcome.temperature.max(best.temperature) && outcome.terms != best.terms
                {
                    right.push(outcome.value(calculator)?);
                }
            }
        }
        let value = calculator.game(left, right)?;
        let mut worth = Worth::of(calculator.forms(), value)?;
        his.iter().for_each(|outcome| worth.threats.add(worth.mean - outcome.mean));
        Ok(worth)
    }
}
