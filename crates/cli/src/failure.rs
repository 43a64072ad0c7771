//! The ways a command ends without an answer, and their exit statuses.

use std::fmt::Display;
use std::process::ExitCode;

use crosscram_protocol::ClientError;
use crosscram_search::RulesError;

use crate::output;
use crate::signals::Signal;

/// Why a command gave no answer.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// Something broke.
    #[error("{0}")]
    Failed(String),
    /// The user's input is wrong.
    #[error("{0}")]
    BadInput(String),
    /// A limit was reached first.
    #[error("{0}")]
    Limit(String),
    /// The user or a scheduler asked the process to stop.
    #[error("{1}")]
    Stopped(Signal, String),
    /// Nobody reads the output any more, as after `| head`.
    #[error("the output was closed")]
    OutputClosed,
}

impl Failure {
    pub fn failed(cause: impl Display) -> Self {
        Self::Failed(cause.to_string())
    }

    /// The same failure, with the place that it concerns put first.
    pub fn at(mut self, place: impl Display) -> Self {
        if let Self::Failed(message) | Self::BadInput(message) | Self::Limit(message) = &mut self {
            *message = format!("{place}: {message}");
        }
        self
    }

    /// Says what happened on stderr, and returns the exit status.
    pub fn report(&self) -> ExitCode {
        let (status, label) = match self {
            Self::Failed(_) => (1, "error: "),
            Self::BadInput(_) => (2, "error: "),
            Self::Limit(_) => (3, "no answer: "),
            Self::Stopped(signal, _) => (signal.exit_status(), ""),
            Self::OutputClosed => return ExitCode::SUCCESS,
        };
        output::note(format_args!("{label}{self}"));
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

impl From<ClientError> for Failure {
    fn from(error: ClientError) -> Self {
        match error {
            ClientError::BadInput(message) => Self::BadInput(message),
            _ => Self::failed(error),
        }
    }
}
