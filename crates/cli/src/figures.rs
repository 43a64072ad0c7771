//! Counts and times, rounded for people.

pub use crosscram_protocol::figures::{count, time};
use crosscram_protocol::v1::QuestionState;

/// Such as `1 job` or `7 jobs`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// What a question has taken so far.
pub fn cost(state: &QuestionState) -> String {
    work(state.nodes, state.jobs, state.seconds)
}

pub fn work(nodes: u64, jobs: u64, seconds: f64) -> String {
    format!("{} nodes, {}, {}", count(nodes as f64), counted(jobs, "job"), time(seconds))
}
