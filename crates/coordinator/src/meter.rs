//! Counts that also know their recent rate.

use std::time::Duration;

/// The age at which a count has lost most of its weight in the rate.
const MEMORY_SECONDS: f64 = 5.0;

#[derive(Default)]
pub(crate) struct Meter {
    total: u64,
    sampled: u64,
    recent_count: f64,
    recent_seconds: f64,
}

impl Meter {
    pub(crate) fn add(&mut self, count: u64) {
        self.total = self.total.saturating_add(count);
    }

    pub(crate) fn total(&self) -> u64 {
        self.total
    }

    /// Takes in what was added during the time since the last sample.
    pub(crate) fn sample(&mut self, elapsed: Duration) {
        let weight = (-elapsed.as_secs_f64() / MEMORY_SECONDS).exp();
        self.recent_count = self.recent_count * weight + (self.total - self.sampled) as f64;
        self.recent_seconds = self.recent_seconds * weight + elapsed.as_secs_f64();
        self.sampled = self.total;
    }

    pub(crate) fn per_second(&self) -> f64 {
        if self.recent_count < 1.0 { 0.0 } else { self.recent_count / self.recent_seconds }
    }
}
