//! What can go wrong with a call.

use std::error::Error;

use tonic::{Code, Status};

use crate::printable;

/// Why a call to a coordinator failed. Each message is a whole explanation.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ClientError {
    /// The position, the address, or the question or worker named, is wrong.
    #[error("{0}")]
    BadInput(String),
    /// The coordinator did not answer. It may later.
    #[error("{0}")]
    Unreachable(String),
    /// The coordinator refused the call, or cannot go on.
    #[error("{0}")]
    Failed(String),
}

/// Whether the same call may succeed later. A broken connection shows as any of these codes.
pub fn is_transient(status: &Status) -> bool {
    matches!(
        status.code(),
        Code::Unavailable
            | Code::Unknown
            | Code::Cancelled
            | Code::DeadlineExceeded
            | Code::Internal
    )
}

impl ClientError {
    /// Explains a status from the coordinator at `address`, or from one within the process.
    pub(crate) fn new(status: &Status, address: Option<&str>) -> Self {
        let mut message = status.message().to_owned();
        let mut cause = status.source();
        while let Some(deeper) = cause {
            message = deeper.to_string();
            cause = deeper.source();
        }
        // Lines are kept, since a message about a position may draw it.
        let message = message.lines().map(printable).collect::<Vec<_>>().join("\n");
        match (status.code(), address) {
            (Code::InvalidArgument | Code::NotFound | Code::OutOfRange, _) => {
                Self::BadInput(message)
            }
            (_, Some(address)) if is_transient(status) => {
                // That is what HTTP/2 makes of an answer in TLS.
                let hint = match message.ends_with("frame with invalid size") {
                    true => "; if it uses TLS, its address starts with https://",
                    false => "",
                };
                Self::Unreachable(format!(
                    "cannot reach the coordinator at {address}: {message}{hint}"
                ))
            }
            (Code::Unimplemented, Some(address)) => Self::Failed(format!(
                "{address} does not know this call: it is an older release, or no coordinator"
            )),
            _ => Self::Failed(message),
        }
    }
}
