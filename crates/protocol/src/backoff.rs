//! Pauses between attempts to reach a coordinator.

use std::time::Duration;

const FIRST: Duration = Duration::from_millis(100);
const LONGEST: Duration = Duration::from_secs(5);

/// Pauses that double up to five seconds, at random so that workers do not all return at once.
#[derive(Debug, Default)]
pub struct Backoff {
    ceiling: Duration,
}

impl Backoff {
    /// Whether there has been no pause yet.
    pub fn is_fresh(&self) -> bool {
        self.ceiling.is_zero()
    }

    /// Sleeps for the next pause.
    pub async fn pause(&mut self) {
        self.ceiling = (self.ceiling * 2).clamp(FIRST, LONGEST);
        tokio::time::sleep(self.ceiling.mul_f64(0.5 + fastrand::f64() / 2.0)).await;
    }
}
