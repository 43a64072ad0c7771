//! Trains the network from nothing, by self-play. The same arguments give the same weights.
//!
//! The target is the search's own rule for costs: a position with the opponent to move costs 1 plus,
//! for each reply that the cut leaves open, the cost of the prover's cheapest answer. [`selfplay`]
//! applies the rule along lines of play, and [`learner`] fits the network to the results.

mod learner;
mod selfplay;

use std::io::Write;

use self::learner::Learner;
use self::selfplay::SelfPlay;

/// Samples that are played between two sittings of the learner.
const BATCH: usize = 4096;
/// How often each sample is learnt from, on average.
const REPEATS: usize = 3;
const MEMORY: usize = 600_000;

/// Learns from this many samples, and returns the content of a weights file.
pub fn train(samples: usize, log: &mut dyn Write) -> std::io::Result<Vec<u8>> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut learner = Learner::new(&mut random);
    let mut play = SelfPlay::new(random.fork());
    let mut memory = std::collections::VecDeque::new();
    let batches = samples.div_ceil(BATCH);
    let start = std::time::Instant::now();
    let mut playing = 0.0;
    for batch in 0..batches {
        let network = super::network::Network::from_bytes(&learner.weights());
        let t = std::time::Instant::now();
        let fresh = play.samples(&network, BATCH);
        playing += t.elapsed().as_secs_f64();
        let errors = learner.errors(&fresh[..1024]);
        let mean: f32 = fresh.iter().map(|s| s.target).sum::<f32>() / fresh.len() as f32;
        memory.extend(fresh);
        // Early targets come from a poor network, so they are forgotten sooner.
        memory.drain(..memory.len().saturating_sub(MEMORY.min(BATCH * (4 + batch / 3))));
        let rate = (1.0 - batch as f32 / batches as f32).max(0.02);
        for _ in 0..BATCH * REPEATS {
            learner.learn(&memory[random.usize(..memory.len())], rate);
        }
        if batch % 32 == 0 {
            writeln!(
                log,
                "{batch}/{batches}: mean error in bits: glance {:.2}, judgement {:.2}; mean {mean:.1}; {playing:.0}/{:.0}s",
                errors[0],
                errors[1],
                start.elapsed().as_secs_f64()
            )?;
        }
    }
    Ok(learner.weights())
}
