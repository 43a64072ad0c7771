//! Checks a certificate, with the checker that shares no code with the rest.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use crosscram_checker::{Proved, Receipt, Rejection, Share};
use crosscram_search::Control;
use serde::Serialize;

use crate::error::{Error, ErrorKind, Result};
use crate::input;
use crate::progress::Event;
use crate::session::Session;
use crate::session::task::{PLAIN_STACK, Task};

/// What a certificate proves.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Verified {
    /// One sentence for each statement, written by the checker. Read them: a certificate may be
    /// valid and yet be about another position than its name suggests.
    pub statements: Vec<String>,
    /// The number of steps.
    pub steps: u64,
    /// The time that checking took.
    pub seconds: f64,
}

impl Verified {
    fn since(started: Instant, Proved { statements, steps, .. }: Proved) -> Self {
        Self { statements, steps, seconds: started.elapsed().as_secs_f64() }
    }
}

impl Session {
    /// Checks the certificate in a file, or in stdin for `-`, on this machine. One that is damaged
    /// or wrong gives [`ErrorKind::Rejected`].
    pub fn verify(&self, path: impl AsRef<Path>) -> Result<Verified> {
        self.verify_within(path.as_ref(), self.time_limit())
    }

    /// Checks one share of a certificate, so that several machines can check it between them.
    /// Nothing is proved until the receipts of all shares are [joined](Self::join_shares).
    pub fn verify_share(&self, path: impl AsRef<Path>, share: Share) -> Result<Receipt> {
        self.check(path.as_ref(), self.time_limit(), move |file, threads, memory| {
            crosscram_checker::verify_share(file, share, threads, memory)
        })
    }

    /// Checks all that the shares of a certificate leave out. The files have a receipt on each line,
    /// one for each share, and **the receipts are believed**.
    pub fn join_shares(
        &self,
        path: impl AsRef<Path>,
        receipts: &[impl AsRef<Path>],
    ) -> Result<Verified> {
        let (started, mut read) = (Instant::now(), Vec::new());
        for path in receipts.iter().map(AsRef::as_ref) {
            let text = input::read(path, ByteSize::mib(16))?;
            let lines = crosscram_text::lines(&text);
            for (line, number) in lines.zip(1..).filter(|it| !it.0.trim().is_empty()) {
                let bad = |cause| {
                    Error::bad_input(format!("{}, line {number}: {cause}", input::name(path)))
                };
                read.push(line.parse().map_err(bad)?);
            }
        }
        let proved = self.check(path.as_ref(), self.time_limit(), move |file, threads, memory| {
            crosscram_checker::join(file, &read, threads, memory)
        });
        proved.map(|proved| Verified::since(started, proved))
    }

    pub(crate) fn verify_within(&self, path: &Path, time: Option<Duration>) -> Result<Verified> {
        let started = Instant::now();
        let proved = self.check(path, time, |file, threads, memory| {
            crosscram_checker::verify(file, threads, memory)
        });
        proved.map(|proved| Verified::since(started, proved))
    }

    /// Gives the checker the file, and the threads and the memory that it may take.
    fn check<T: Send + 'static>(
        &self,
        path: &Path,
        time: Option<Duration>,
        checker: impl FnOnce(&mut Watched, usize, u64) -> Result<T, Rejection> + Send + 'static,
    ) -> Result<T> {
        let (name, resources) = (input::name(path), self.spare_resources());
        let unreadable = |error| Error::bad_input(format!("cannot read {name}: {error}"));
        let (file, length) = open(path).map_err(unreadable)?;
        let read = Arc::new(AtomicU64::new(0));
        let counter = Arc::clone(&read);
        let task = Task::spawn(PLAIN_STACK, self.cancellation(), move |control| {
            let mut file = Watched { file, read: counter, control, error: None };
            let checked = checker(&mut file, resources.threads, resources.memory);
            file.error.map_or(Ok(checked), Err)
        })?;

        let _stage = self.stage();
        let tick = || self.tell(Event::Verifying { read: read.load(Relaxed), length });
        let too_late = || Error::limit(format!("the time limit was reached in checking {name}"));
        match task.wait(time, tick)?.ok_or_else(too_late)?.map_err(unreadable)? {
            Ok(passed) => Ok(passed),
            Err(Rejection::OutOfMemory) => {
                let memory = ByteSize(resources.memory);
                Err(Error::limit(format!(
                    "checking {name} takes more than {memory} (see --memory)"
                )))
            }
            Err(Rejection::Undecided(cause)) => {
                Err(Error::bad_input(format!("cannot check {name}: {cause}")))
            }
            Err(cause) => {
                Err(Error::new(ErrorKind::Rejected, format!("{name} is rejected: {cause}")))
            }
        }
    }
}

/// The file unless it is stdin, and its length where it has one.
fn open(path: &Path) -> io::Result<(Option<File>, Option<u64>)> {
    if input::is_stdin(path) {
        return Ok((None, None));
    }
    let file = File::open(path)?;
    let length = Some(file.metadata()?.len()).filter(|&length| length > 0);
    Ok((Some(file), length))
}

/// A file that counts the bytes that are read from it, and ends when the check is to stop.
struct Watched<'a> {
    file: Option<File>,
    read: Arc<AtomicU64>,
    control: &'a Control,
    /// Kept so that a file which cannot be read is not taken for a wrong one.
    error: Option<io::Error>,
}

impl Read for Watched<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = match self.control.is_stopped() {
            true => Err(io::Error::other("the check was stopped")),
            false => {
                self.file.as_mut().map_or(&mut io::stdin() as &mut dyn Read, |it| it).read(buffer)
            }
        };
        let count = count.map_err(|error| self.error.insert(error).kind())?;
        self.read.fetch_add(count as u64, Relaxed);
        Ok(count)
    }
}

impl Seek for Watched<'_> {
    fn seek(&mut self, place: SeekFrom) -> io::Result<u64> {
        let place = self.file.as_mut().and_then(|file| file.seek(place).ok());
        let cause = || io::Error::other("a share is checked in a file, and not in a pipe");
        let place = place.ok_or_else(|| self.error.insert(cause()).kind())?;
        self.read.store(place, Relaxed);
        Ok(place)
    }
}
