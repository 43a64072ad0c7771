//! Questions about positional games. Unlike Domineering's, one of them may take several searches:
//! for a win, then for a draw, then for the shortest win.

mod arguments;
mod inquiry;
mod play;
mod report;

use std::path::Path;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use crosscram_positional::{Options, Setup, Variant};
use crosscram_protocol::Client;
use crosscram_protocol::v1::{QuestionState, SubmitRequest};
use crosscram_search::Control;

pub use arguments::{PositionalArguments, format_parser, read_file};
pub use report::{Verdict, sentence};

use crate::certificate::{self, Destination};
use crate::failure::Failure;
use crate::local::{LocalArguments, Session};
use crate::signals::Signals;
use inquiry::Inquiry;

/// Runs a search outside any session, and stops it after this long.
pub fn with_time_limit<T>(limit: Duration, search: impl FnOnce(&Control) -> T) -> T {
    let control = &Control::default();
    thread::scope(|scope| {
        let (_running, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            let _ = ended.recv_timeout(limit);
            control.stop();
        });
        search(control)
    })
}

/// A question about a positional game, checked.
pub struct Asked {
    pub variant: Variant,
    pub setup: Setup,
    text: String,
    options: Options,
    after: String,
    first: Option<String>,
    shortest: bool,
}

impl Asked {
    /// The question with these changes to its options.
    fn request(&self, change: impl FnOnce(&mut Options)) -> SubmitRequest {
        let mut options = self.options.clone();
        change(&mut options);
        SubmitRequest {
            game: self.variant.name().to_owned(),
            position: options.attach(&self.text),
            after: self.after.clone(),
            first: self.first.clone(),
            ..SubmitRequest::default()
        }
    }

    /// The question as one search, for a command that cannot follow it with others.
    pub fn single_request(&self) -> Result<SubmitRequest, Failure> {
        if self.shortest {
            return Err(Failure::BadInput("--shortest takes several searches, which only `solve` and a waiting `submit` make; use --within".into()));
        }
        Ok(self.request(|_| {}))
    }

    /// Answers in this process. A certificate is for the question as it was put.
    pub async fn solve(
        &self,
        local: &LocalArguments,
        json: bool,
        proof: Option<&Path>,
    ) -> Result<(), Failure> {
        let destination = proof.map(Destination::file).transpose()?;
        let work = async |session: &Session| {
            let started = Instant::now();
            let state = self.solve_in(session, local.time_limit, json, None).await?;
            let Some(destination) = destination else { return Ok(()) };
            let statements = certificate::statements(&self.request(|_| {}), &state)?;
            let left = local.time_limit.unwrap_or(Duration::MAX).saturating_sub(started.elapsed());
            certificate::write_within(left, session.client(), state.id, statements, destination)
                .await
        };
        local.run(work).await
    }

    /// Answers in a session that is open already, perhaps as a line of a batch.
    pub async fn solve_in(
        &self,
        session: &Session,
        time_limit: Option<Duration>,
        json: bool,
        line: Option<usize>,
    ) -> Result<QuestionState, Failure> {
        let inquiry = Inquiry::run(self, session.client(), 0, time_limit).await?;
        let checked = session.check(&inquiry.last);
        if checked.is_err() && line.is_some() {
            session.abandon(&inquiry.last).await?;
        }
        report::print(self, &inquiry, &checked, report::Form { json, line, id: None })?;
        checked.map(|()| inquiry.main)
    }

    /// Answers on a cluster, and returns the question's number. Ctrl-C leaves it running there.
    pub async fn submit(
        &self,
        client: &Client,
        split_depth: u32,
        json: bool,
    ) -> Result<u64, Failure> {
        let mut signals = Signals::listen()?;
        let inquiry = tokio::select! {
            inquiry = Inquiry::run(self, client, split_depth, None) => inquiry?,
            signal = signals.next() => {
                return Err(Failure::Stopped(signal, "the question goes on; `status` shows its number".to_owned()));
            }
        };
        let checked = crate::answer::check(&inquiry.last);
        report::print(
            self,
            &inquiry,
            &checked,
            report::Form { json, line: None, id: Some(inquiry.main.id) },
        )?;
        checked.map(|()| inquiry.main.id)
    }
}
