//! Stochastic gradient descent on the network, in floating point.

use crosscram_search::hardware::accelerated;
use fastrand::Rng;

use super::selfplay::Sample;
use crate::engine::board::Turn;
use crate::engine::cut::CUT_FEATURES;
use crate::engine::kernels::Kernels;
use crate::engine::network::{FIRST_PATTERN, Head, LANES, PATTERNS, SCALE, Total, WINDOWS, joined};

/// The heads take one step for this many samples.
const HEAD_BATCH: u32 = 32;

#[derive(Clone, Copy, Default)]
struct Embedding {
    vector: Total,
    /// A running mean of the squared gradient, which scales the steps.
    energy: f32,
}

pub(super) struct Learner {
    embeddings: Vec<Embedding>,
    /// The least mirror image of each pattern, whose vector it shares.
    representative: Vec<u32>,
    glance: Adam<{ LANES }, 16>,
    judgements: [Adam<{ LANES + CUT_FEATURES }, 48>; 2],
    /// Predicts the cut's mean from the total, which teaches the vectors faster than costs alone.
    mean: Adam<{ LANES }, 16>,
    samples: u32,
}

impl Learner {
    pub(super) fn new(random: &mut Rng) -> Self {
        let mut representative = Vec::with_capacity(PATTERNS);
        for (kind, (rows, columns)) in WINDOWS.into_iter().enumerate() {
            let least = |bits| FIRST_PATTERN[kind] as u32 + least_image(bits, rows, columns);
            representative.extend((0..1 << (rows * columns)).map(least));
        }
        let (glance, mean) = (Adam::new(random), Adam::new(random));
        let judgements = [Adam::new(random), Adam::new(random)];
        let embeddings = vec![Embedding::default(); PATTERNS];
        Self { embeddings, representative, glance, judgements, mean, samples: 0 }
    }

    #[inline(always)]
    fn total(&self, patterns: &[u32]) -> Total {
        let mut total = [0.0; LANES];
        for &pattern in patterns {
            let vector = &self.embeddings[self.representative[pattern as usize] as usize].vector;
            for lane in 0..LANES {
                total[lane] += vector[lane];
            }
        }
        total
    }

    /// The mean errors of the glance and the judgement.
    pub(super) fn errors(&self, samples: &[Sample]) -> [f32; 2] {
        let (mut errors, mut count, kernels) = ([0.0; 2], 0.0, Kernels::new(true));
        for sample in samples.iter().filter(|it| it.is_expanded && it.turn == Turn::Opponent) {
            let total = self.total(&sample.patterns);
            let judgement = &self.judgements[sample.turn as usize].head;
            errors[0] += (kernels.output(&self.glance.head, &total) - sample.target).abs();
            errors[1] +=
                (kernels.output(judgement, &joined(&total, &sample.cut)) - sample.target).abs();
            count += 1.0;
        }
        errors.map(|error| error / count)
    }

    pub(super) fn learn(&mut self, sample: &Sample, rate: f32) {
        accelerated(
            true,
            #[inline(always)]
            || {
                let total = self.total(&sample.patterns);
                let mut slope = [0.0; LANES];
                if sample.turn == Turn::Opponent {
                    self.glance.learn(&total, sample.target, 0.7, &mut slope);
                }
                self.mean.learn(&total, 4.0 * sample.cut[0], 50.0 / 100.0, &mut slope);
                if sample.is_expanded {
                    self.judgements[sample.turn as usize].learn(
                        &joined(&total, &sample.cut),
                        sample.target,
                        1.5,
                        &mut slope,
                    );
                }

                let energy = slope.iter().map(|slope| slope * slope).sum::<f32>() / LANES as f32;
                let rate_of_vectors = rate * 100.0 * 1e-6;
                for &pattern in &sample.patterns {
                    let embedding =
                        &mut self.embeddings[self.representative[pattern as usize] as usize];
                    embedding.energy += (energy - embedding.energy) / 256.0;
                    let step = rate_of_vectors / (embedding.energy + 1e-4).sqrt();
                    for lane in 0..LANES {
                        embedding.vector[lane] -= step * slope[lane];
                    }
                }
                self.samples += 1;
                if self.samples.is_multiple_of(HEAD_BATCH) {
                    let rate = rate * 100.0 * 1e-5;
                    self.glance.step(rate);
                    self.judgements.iter_mut().for_each(|judgement| judgement.step(rate));
                    self.mean.step(rate);
                }
            },
        );
    }

    pub(super) fn weights(&mut self) -> Vec<u8> {
        let vectors = self
            .representative
            .iter()
            .flat_map(|&pattern| self.embeddings[pattern as usize].vector);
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
struct Adam<const I: usize, const H: usize> {
    head: Head<I, H>,
    gradient: Head<I, H>,
    momentum: Head<I, H>,
    energy: Head<I, H>,
}

impl<const I: usize, const H: usize> Adam<I, H> {
    fn new(random: &mut Rng) -> Self {
        let zero: Head<I, H> = bytemuck::Zeroable::zeroed();
        let mut head = zero;
        head.parameters().for_each(|parameter| *parameter = 0.8 * (random.f32() - 0.5));
        Self { head, gradient: zero, momentum: zero, energy: zero }
    }

    /// Adds the gradient of the Huber loss, for the head and for the total among its inputs.
    #[inline(always)]
    fn learn(&mut self, inputs: &[f32; I], target: f32, weight: f32, slope: &mut Total) {
        let hidden = self.head.hidden(inputs);
        let error =
            weight * (Kernels::new(true).output(&self.head, inputs) - target).clamp(-(8.0), 8.0);
        let mut blame = [0.0; H];
        for unit in 0..H {
            blame[unit] = if hidden[unit] > 0.0 { error * self.head.outputs[unit] } else { 0.0 };
            self.gradient.outputs[unit] += error * hidden[unit];
            self.gradient.biases[unit] += blame[unit];
        }
        self.gradient.bias += error;
        for (input, gradients) in inputs.iter().zip(&mut self.gradient.weights) {
            for unit in 0..H {
                gradients[unit] += input * blame[unit];
            }
        }
        for (slope, weights) in slope.iter_mut().zip(&self.head.weights) {
            *slope += weights.iter().zip(&blame).map(|(weight, blame)| weight * blame).sum::<f32>();
        }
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
