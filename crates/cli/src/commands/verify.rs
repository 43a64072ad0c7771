//! `crosscram verify`

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Instant;

use bytesize::ByteSize;
use crosscram_checker::{Proved, Rejection};
use crosscram_search::Resources;
use serde_json::json;

use crate::failure::Failure;
use crate::progress::Meter;
use crate::resources::ResourceArguments;
use crate::{figures, input, output};

#[derive(clap::Args)]
#[command(mut_arg("threads", |it| it.help("Threads [default: every core that the process may use]")))]
#[command(mut_arg("memory", |it| it.help("Memory for the checker's tables, such as 4GiB [default: half of what the process may use]")))]
pub struct Arguments {
    /// The certificate, or - for stdin
    file: PathBuf,

    /// Print the result as a line of JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    resources: ResourceArguments,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let started = Instant::now();
    let checked = check(&arguments.file, arguments.resources.resolve());
    let seconds = started.elapsed().as_secs_f64();
    match &checked {
        Ok(Proved { statements, steps, .. }) if arguments.json => output::json(
            &json!({"valid": true, "statements": statements, "steps": steps, "seconds": seconds}),
        )?,
        Ok(Proved { statements, steps, .. }) => {
            statements.iter().try_for_each(|it| output::line(format_args!("Proved: {it}")))?;
            let (steps, time) = (figures::counted(*steps, "step"), figures::time(seconds));
            output::note(format_args!("{steps} checked, {time}"));
        }
        // A closed pipe must not turn a rejection into success.
        Err(failure) if arguments.json => {
            let valid = matches!(failure, Failure::Failed(_)).then_some(false);
            output::json(&json!({"valid": valid, "error": failure.to_string()})).ok();
        }
        Err(_) => {}
    }
    checked.map(drop)
}

/// Checks a certificate, and shows how far it has got.
pub fn check(path: &Path, resources: Resources) -> Result<Proved, Failure> {
    let name = input::name(path);
    let unreadable = |error| Failure::BadInput(format!("cannot read {name}: {error}"));
    let mut file = Metered::open(path).map_err(unreadable)?;
    let checked = crosscram_checker::verify(&mut file, resources.threads, resources.memory);
    if let Some(error) = file.error {
        return Err(unreadable(error));
    }
    checked.map_err(|rejection| match rejection {
        Rejection::OutOfMemory => {
            let memory = ByteSize(resources.memory);
            Failure::Limit(format!("checking {name} takes more than {memory} (see --memory)"))
        }
        cause => Failure::Failed(format!("{name} is rejected: {cause}")),
    })
}

/// A file that shows how much of it has been read.
struct Metered {
    file: Box<dyn Read>,
    /// 0 where it is not known.
    length: u64,
    read: u64,
    meter: Meter,
    /// Kept so that a file which cannot be read is not taken for a wrong one.
    error: Option<io::Error>,
}

impl Metered {
    fn open(path: &Path) -> io::Result<Self> {
        let (file, length): (Box<dyn Read>, _) = match input::is_stdin(path) {
            true => (Box::new(io::stdin()), 0),
            false => (Box::new(File::open(path)?), path.metadata()?.len()),
        };
        let meter = if length == 0 { Meter::without_bar() } else { Meter::new() };
        Ok(Self { file, length, read: 0, meter, error: None })
    }
}

impl Read for Metered {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer).map_err(|error| self.error.insert(error).kind())?;
        self.read += count as u64;
        let pace = match self.length {
            0 => ByteSize(self.read).to_string(),
            length => format!("{} of {}", ByteSize(self.read), ByteSize(length)),
        };
        self.meter.show("checking", &pace, self.read as f64 / self.length.max(1) as f64);
        Ok(count)
    }
}
