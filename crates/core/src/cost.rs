//! What a result took.

use std::fmt::{self, Display};
use std::time::Duration;

use crosscram_protocol::figures::{count, time};

/// The work behind a result. What the store knew already costs nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    pub(crate) nodes: u64,
    /// `None` where exact values were all that it took.
    pub(crate) jobs: Option<u64>,
    pub(crate) time: Duration,
}

impl Cost {
    /// Positions that were looked up or evaluated.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Jobs that workers finished.
    pub fn jobs(&self) -> u64 {
        self.jobs.unwrap_or(0)
    }

    /// The time on the clock.
    pub fn time(&self) -> Duration {
        self.time
    }

    pub(crate) fn add(&mut self, other: Self) {
        self.nodes += other.nodes;
        self.jobs = Some(self.jobs() + other.jobs());
        self.time += other.time;
    }
}

impl Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (nodes, time) = (count(self.nodes as f64), time(self.time.as_secs_f64()));
        let plural = if self.nodes == 1 { "" } else { "s" };
        match self.jobs {
            Some(jobs) => write!(f, "{nodes} node{plural}, {}, {time}", counted(jobs, "job")),
            None => write!(f, "{nodes} position{plural}, {time}"),
        }
    }
}

/// Such as `1 job` or `7 jobs`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
