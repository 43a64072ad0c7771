//! Counts and times, rounded for people.

pub use crosscram_protocol::figures::{count, time};
use crosscram_protocol::v1::QuestionState;

/// Such as `1 job` or `7 jobs`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// What a question has taken so far.
pub fn cost(state: &QuestionState) -> String {
    let (nodes, jobs) = (count(state.nodes as f64), counted(state.jobs, "job"));
    format!("{nodes} nodes, {jobs}, {}", time(state.seconds))
}
