//! Has workers write a certificate part by part, and joins the parts in a file.

mod file;

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use crosscram_protocol::v1::{QuestionState, SubmitRequest};
use crosscram_protocol::{Client, MAX_BATCH};
use crosscram_search::{Fact, Part, Record, Request, Rules};
use serde::Serialize;
use tokio::task::JoinSet;

pub use self::file::{Destination, records};
use crate::failure::Failure;
use crate::progress::Meter;
use crate::{figures, games, output};

const METER_INTERVAL: Duration = Duration::from_millis(250);

/// What writing a certificate came to.
#[derive(Serialize)]
pub struct Written {
    pub file: String,
    pub steps: u64,
    pub bytes: u64,
    pub seconds: f64,
}

/// A statement, and the facts that make it true.
pub type Statement = (Record, Vec<Fact>);

/// Fails if there can be no certificate, so that nobody waits for the answer first.
pub fn require_support(request: &SubmitRequest) -> Result<(), Failure> {
    Ok(rules(request)?.statement(&plain(request), 0, false, None).map(drop)?)
}

/// The statements of a question that is answered.
pub fn statements(
    request: &SubmitRequest,
    state: &QuestionState,
) -> Result<Vec<Statement>, Failure> {
    let (rules, request) = (rules(request)?, plain(request));
    let statements = state.roots.iter().enumerate().map(|(index, root)| {
        let holds = root.winner.as_ref() == Some(&root.mover);
        rules.statement(&request, index, holds, root.winning_move.as_deref())
    });
    Ok(statements.collect::<Result<_, _>>()?)
}

fn rules(request: &SubmitRequest) -> Result<Arc<dyn Rules>, Failure> {
    let unknown = || Failure::failed("the question's game is from a newer release");
    Ok(Arc::clone(games::find(&request.game).ok_or_else(unknown)?.rules()))
}

/// The position and the player, as the rules take them.
pub fn plain(request: &SubmitRequest) -> Request {
    let SubmitRequest { position, after, first, .. } = request.clone();
    Request { position, after, first }
}

/// Writes the statements and their proof. The question's number is for the cluster's logs.
pub async fn write(
    client: &Client,
    question: u64,
    statements: Vec<Statement>,
    mut destination: Destination,
) -> Result<Written, Failure> {
    let (started, mut meter, mut agenda) =
        (Instant::now(), Meter::without_bar(), Agenda::default());
    let (mut unwritten, needs): (Vec<_>, Vec<_>) = statements.into_iter().unzip();
    needs.into_iter().flatten().for_each(|fact| agenda.need(fact));
    let (series, mut orders) = (agenda.hashers[0].hash_one(question), JoinSet::new());
    let (mut workers, mut steps) = (1, 0);
    loop {
        // Workers come and go, and a coordinator that is away will be waited for below.
        workers = client.status().await.map_or(workers, |status| status.workers.len());
        while let free @ 1.. = workers.max(1).saturating_sub(orders.len()) {
            let (client, facts) = (client.clone(), agenda.take_share(free));
            if facts.is_empty() {
                break;
            }
            orders.spawn(async move { (client.certify(question, &facts, series).await, facts) });
        }
        unwritten.drain(..).try_for_each(|record| destination.write(&record))?;

        let (part, facts) = loop {
            let pace = format!("{} steps", figures::count(steps as f64));
            let status =
                if workers == 0 { "waiting for a worker" } else { "writing the certificate" };
            meter.show(status, &pace, 0.0);
            match tokio::time::timeout(METER_INTERVAL, orders.join_next()).await {
                Ok(Some(done)) => break done.map_err(Failure::failed)?,
                Ok(None) => {
                    drop(meter);
                    return finish(destination, steps, started);
                }
                Err(_) => {}
            }
        };
        unwritten = agenda.take_in(facts, part?);
        steps += unwritten.len() as u64;
    }
}

/// As [`write`] for a command that has a time limit, and says what was written.
pub async fn write_within(
    time: Duration,
    client: &Client,
    question: u64,
    statements: Vec<Statement>,
    destination: Destination,
) -> Result<(), Failure> {
    let written = tokio::time::timeout(time, write(client, question, statements, destination));
    let too_late = "the time limit was reached before the certificate was complete";
    written.await.map_err(|_| Failure::Limit(too_late.into()))?.map(|written| written.announce())
}

fn finish(destination: Destination, steps: u64, started: Instant) -> Result<Written, Failure> {
    let file = destination.name().to_owned();
    let bytes = destination.finish()?;
    Ok(Written { file, steps, bytes, seconds: started.elapsed().as_secs_f64() })
}

impl Written {
    pub fn announce(&self) {
        let (steps, time) = (figures::counted(self.steps, "step"), figures::time(self.seconds));
        let (file, size) = (&self.file, ByteSize(self.bytes));
        output::note(format_args!("wrote the certificate to {file}: {steps}, {size}, {time}"));
    }
}

/// Which facts still need their step.
#[derive(Default)]
struct Agenda {
    /// Whether each fact that has come up has its step. Only a hash is kept: should two facts
    /// share one, a step would be missing, and the checker would say so.
    is_written: HashMap<[u64; 2], bool>,
    hashers: [RandomState; 2],
    /// Those that no worker has been asked about.
    open: Vec<Fact>,
}

impl Agenda {
    fn hash(&self, fact: &Fact) -> [u64; 2] {
        self.hashers.each_ref().map(|hasher| hasher.hash_one(fact))
    }

    fn need(&mut self, fact: Fact) {
        self.is_written.entry(self.hash(&fact)).or_insert_with(|| {
            self.open.push(fact);
            false
        });
    }

    /// The newest of the open facts, as lines that lie close together share the most.
    fn take_share(&mut self, workers: usize) -> Vec<Fact> {
        let (count, mut share) = (self.open.len().div_ceil(workers).min(MAX_BATCH), Vec::new());
        while share.len() < count
            && let Some(fact) = self.open.pop()
        {
            share.extend(Some(fact).filter(|fact| !self.is_written[&self.hash(fact)]));
        }
        share
    }

    /// Takes in the part that was made for `asked`, and returns the steps that are new.
    fn take_in(&mut self, asked: Vec<Fact>, part: Part) -> Vec<Record> {
        let mut new_steps = Vec::new();
        for (fact, step) in part.steps {
            if self.is_written.insert(self.hash(&fact), true) != Some(true) {
                new_steps.push(step);
            }
        }
        for fact in asked.into_iter().rev() {
            if !self.is_written[&self.hash(&fact)] {
                self.open.push(fact);
            }
        }
        part.needs.into_iter().for_each(|fact| self.need(fact));
        new_steps
    }
}
