//! The ways a command ends without an answer, and their exit statuses.

use std::fmt::Display;
use std::process::ExitCode;

use crosscram_search::RulesError;

use crate::output;

/// Why a command gave no answer.
#[derive(Debug)]
pub enum Failure {
    /// Something broke.
    Failed(String),
    /// The user's input is wrong.
    BadInput(String),
    /// A limit was reached first.
    Limit(String),
    /// Nobody reads the output any more, as after `| head`.
    OutputClosed,
}

impl Failure {
    pub fn failed(cause: impl Display) -> Self {
        Self::Failed(cause.to_string())
    }

    /// Says what happened on stderr, and returns the exit status.
    pub fn report(&self) -> ExitCode {
        let (status, message) = match self {
            Self::Failed(message) => (1, message),
            Self::BadInput(message) => (2, message),
            Self::Limit(message) => (3, message),
            Self::OutputClosed => return ExitCode::SUCCESS,
        };
        output::note(format_args!("error: {message}"));
        ExitCode::from(status)
    }
}

impl From<RulesError> for Failure {
    fn from(error: RulesError) -> Self {
        match error {
            RulesError::BadInput(message) => Self::BadInput(message),
            RulesError::Exhausted(message) => Self::Limit(message),
            _ => Self::failed(error),
        }
    }
}
