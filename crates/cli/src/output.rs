//! Results go to stdout and everything else to stderr. Unlike `println!`, nothing here panics
//! when a pipe closes.

use std::fmt::Display;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde::Serialize;

use crate::failure::Failure;
use crate::input;

static IS_FILE_DUE: AtomicBool = AtomicBool::new(false);

/// From now on a closed stdout does not end the command, which still has a file to write.
pub fn expect_file() {
    IS_FILE_DUE.store(true, Relaxed);
}

/// Writes a result and a line end.
pub fn line(text: impl Display) -> Result<(), Failure> {
    writeln!(io::stdout(), "{text}").or_else(|error| match error.kind() {
        ErrorKind::BrokenPipe if IS_FILE_DUE.load(Relaxed) => Ok(()),
        ErrorKind::BrokenPipe => Err(Failure::OutputClosed),
        _ => Err(Failure::Failed(format!("cannot write the result: {error}"))),
    })
}

/// Writes a result as one line of JSON.
pub fn json(value: &impl Serialize) -> Result<(), Failure> {
    line(serde_json::to_string(value).map_err(Failure::failed)?)
}

/// Writes a result to a file, or to stdout for `-`.
pub fn file(path: &Path, text: &str) -> Result<(), Failure> {
    if input::is_stdin(path) {
        return line(text);
    }
    fs::write(path, format!("{text}\n"))
        .map_err(|error| Failure::Failed(format!("cannot write {}: {error}", input::name(path))))
}

/// Tells the user something that is not a result.
pub fn note(text: impl Display) {
    // There is nowhere left to report that stderr is closed.
    let _ = writeln!(io::stderr(), "{text}");
}
