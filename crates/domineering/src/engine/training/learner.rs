//! Stochastic gradient descent on the network, in floating point.

use crosscram_search::hardware::accelerated;
use fastrand::Rng;

use super::selfplay::{Patterns, Sample, Target};
use crate::engine::cut::CUT_FEATURES;
use crate::engine::kernels::Kernels;
use crate::engine::network::{
    FIRST_PATTERN, Head, LANES, PATTERNS, Prospect, SCALE, Total, WINDOWS, joined,
};

/// The heads take one step for this many samples.
const HEAD_BATCH: u32 = 32;
const HEAD_RATE: f32 = 0.0015;
const VECTOR_RATE: f32 = 0.03;
/// The energy that a pattern starts with, which keeps its first steps short.
const FIRST_ENERGY: f32 = 300.0;
/// How much an error in the chance counts beside one in bits.
const CHANCE_WEIGHT: f32 = 6.0;

#[derive(Clone, Copy, Default)]
struct Embedding {
    vector: Total,
    /// The sum of its squared gradients so far. Rare patterns take longer steps.
    energy: f32,
}

pub(super) struct Learner {
    embeddings: Vec<Embedding>,
    /// The least mirror image of each pattern, whose vector it shares.
    pub(super) representative: Vec<u16>,
    glance: Adam<LANES, 16, 1>,
    judgements: [Adam<{ LANES + CUT_FEATURES }, 48, 2>; 2],
    samples: u32,
}

impl Learner {
    pub(super) fn new(random: &mut Rng) -> Self {
        let mut representative = Vec::with_capacity(PATTERNS);
        for (kind, (rows, columns)) in WINDOWS.into_iter().enumerate() {
            let least =
                |bits| (FIRST_PATTERN[kind] as u32 + least_image(bits, rows, columns)) as u16;
            representative.extend((0..1 << (rows * columns)).map(least));
        }
        let (glance, judgements) = (Adam::new(random), [Adam::new(random), Adam::new(random)]);
        Self {
            embeddings: vec![Embedding::default(); PATTERNS],
            representative,
            glance,
            judgements,
            samples: 0,
        }
    }

    #[inline(always)]
    fn total(&self, patterns: &Patterns) -> Total {
        let mut total = [0.0; LANES];
        for &(pattern, count) in patterns {
            let vector = &self.embeddings[usize::from(pattern)].vector;
            for lane in 0..LANES {
                total[lane] += f32::from(count) * vector[lane];
            }
        }
        total
    }

    #[inline(always)]
    fn nudge(&mut self, patterns: impl Iterator<Item = (u16, Total)>, rate: f32) {
        for (pattern, slope) in patterns {
            let embedding = &mut self.embeddings[usize::from(pattern)];
            let mut squares = [0.0; 4];
            for (lane, slope) in slope.iter().enumerate() {
                squares[lane % 4] += slope * slope;
            }
            embedding.energy += squares.iter().sum::<f32>() / LANES as f32;
            let step = rate / (embedding.energy + FIRST_ENERGY).sqrt();
            for (value, slope) in embedding.vector.iter_mut().zip(slope) {
                *value -= step * slope;
            }
        }
    }

    /// Takes a step, and returns the errors before it: in bits, in the chance, and between rivals.
    pub(super) fn learn(&mut self, sample: &Sample, rate: f32) -> [f32; 3] {
        self.samples += 1;
        let rate_of_vectors = rate * VECTOR_RATE;
        accelerated(
            true,
            #[inline(always)]
            || {
                if self.samples.is_multiple_of(HEAD_BATCH) {
                    let rate = rate * HEAD_RATE;
                    self.glance.step(rate);
                    self.judgements.iter_mut().for_each(|judgement| judgement.step(rate));
                }
                match sample {
                    Sample::Position { patterns, turn, cut, target } => {
                        let inputs = joined(&self.total(patterns), cut);
                        let judgement = &mut self.judgements[*turn as usize];
                        let [bits, odds] = judgement.output(&inputs);
                        let bits_error =
                            (target.chance + 0.03) * (bits - target.bits).clamp(-3.0, 3.0);
                        let chance_error =
                            Target::from(Prospect { bits, odds }).chance - target.chance;
                        let slope =
                            judgement.learn(&inputs, [bits_error, CHANCE_WEIGHT * chance_error]);
                        let slopes = patterns
                            .iter()
                            .map(|&(it, count)| (it, slope.map(|slope| slope * f32::from(count))));
                        self.nudge(slopes, rate_of_vectors);
                        [bits_error.abs(), chance_error.abs(), 0.0]
                    }
                    Sample::Rivals(rivals) => {
                        [0.0, 0.0, self.learn_rivals(rivals, rate_of_vectors)]
                    }
                }
            },
        )
    }

    /// The glance has to rank moves, so it learns their difference far more than their level.
    #[inline(always)]
    fn learn_rivals(&mut self, rivals: &[(Patterns, f32); 2], rate: f32) -> f32 {
        let totals = [self.total(&rivals[0].0), self.total(&rivals[1].0)];
        let [better, worse] = [0, 1].map(|it| self.glance.output(&totals[it])[0]);
        // Beyond a point it does not matter how much worse a move is.
        let (gap, wanted) = (worse - better, rivals[1].1 - rivals[0].1);
        let error = (gap - wanted).clamp(-2.0, 2.0) * if gap.min(wanted) > 5.0 { 0.1 } else { 1.0 };
        let level_error = 0.05 * (better - rivals[0].1).clamp(-3.0, 3.0);
        let slopes = [
            self.glance.learn(&totals[0], [level_error - error]),
            self.glance.learn(&totals[1], [error]),
        ];

        // On the patterns that the two share, the slopes nearly cancel.
        let mut lists = [rivals[0].0.iter().peekable(), rivals[1].0.iter().peekable()];
        let merged = std::iter::from_fn(|| {
            let pattern = lists.iter_mut().filter_map(|list| list.peek().map(|it| it.0)).min()?;
            let counts = lists
                .each_mut()
                .map(|list| list.next_if(|it| it.0 == pattern).map_or(0.0, |it| f32::from(it.1)));
            Some((
                pattern,
                std::array::from_fn(|lane| {
                    counts[0] * slopes[0][lane] + counts[1] * slopes[1][lane]
                }),
            ))
        });
        self.nudge(merged, rate);
        error.abs()
    }

    pub(super) fn weights(&mut self) -> Vec<u8> {
        let vectors = self
            .representative
            .iter()
            .flat_map(|&pattern| self.embeddings[usize::from(pattern)].vector);
        let mut bytes: Vec<u8> =
            vectors.flat_map(|value| ((value * SCALE).round() as i16).to_le_bytes()).collect();
        let heads = self
            .glance
            .head
            .parameters()
            .chain(self.judgements.iter_mut().flat_map(|it| it.head.parameters()));
        bytes.extend(heads.flat_map(|value| value.to_le_bytes()));
        bytes
    }
}

fn least_image(bits: u32, rows: usize, columns: usize) -> u32 {
    let image = |[flip_rows, flip_columns]: [bool; 2]| {
        (0..rows * columns).fold(0, |image, bit| {
            let row = if flip_rows { rows - 1 - bit / columns } else { bit / columns };
            let column = if flip_columns { columns - 1 - bit % columns } else { bit % columns };
            image | (bits >> bit & 1) << (row * columns + column)
        })
    };
    [[false, true], [true, false], [true, true]].map(image).into_iter().fold(bits, u32::min)
}

/// A head with the state of its optimiser.
struct Adam<const I: usize, const H: usize, const O: usize> {
    head: Head<I, H, O>,
    gradient: Head<I, H, O>,
    momentum: Head<I, H, O>,
    energy: Head<I, H, O>,
}

impl<const I: usize, const H: usize, const O: usize> Adam<I, H, O> {
    fn new(random: &mut Rng) -> Self {
        let zero: Head<I, H, O> = bytemuck::Zeroable::zeroed();
        let mut head = zero;
        head.parameters().for_each(|parameter| *parameter = 0.8 * (random.f32() - 0.5));
        Self { head, gradient: zero, momentum: zero, energy: zero }
    }

    #[inline(always)]
    fn output(&self, inputs: &[f32; I]) -> [f32; O] {
        Kernels::new(true).output(&self.head, inputs)
    }

    /// Adds to the head's gradient, and returns that of the total among its inputs.
    #[inline(always)]
    fn learn(&mut self, inputs: &[f32; I], errors: [f32; O]) -> Total {
        let hidden = self.head.hidden(inputs);
        let mut blame = [0.0; H];
        for (output, error) in errors.into_iter().enumerate() {
            for unit in 0..H {
                blame[unit] +=
                    if hidden[unit] > 0.0 { error * self.head.outputs[output][unit] } else { 0.0 };
                self.gradient.outputs[output][unit] += error * hidden[unit];
            }
            self.gradient.bias[output] += error;
        }
        let Head { weights, biases, .. } = &mut self.gradient;
        for (input, gradients) in inputs.iter().zip(weights).chain([(&1.0, biases)]) {
            for unit in 0..H {
                gradients[unit] += input * blame[unit];
            }
        }
        std::array::from_fn(|lane| {
            self.head.weights[lane].iter().zip(&blame).map(|(weight, blame)| weight * blame).sum()
        })
    }

    #[inline(always)]
    fn step(&mut self, rate: f32) {
        let state = self
            .gradient
            .parameters()
            .zip(self.momentum.parameters())
            .zip(self.energy.parameters());
        for (parameter, ((gradient, momentum), energy)) in self.head.parameters().zip(state) {
            // The small constants keep unused units away from slow subnormal numbers.
            *momentum += 0.1 * (*gradient + 1e-12 - *momentum);
            *energy += 0.005 * (*gradient * *gradient + 1e-6 - *energy);
            *parameter -= rate * *momentum / energy.sqrt();
            *gradient = 0.0;
        }
    }
}
