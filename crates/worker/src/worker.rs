//! A worker's life: pull, search, report, and leave when told to.

use std::convert::Infallible;
use std::future::pending;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::time::{Duration, Instant};

use crosscram_protocol::v1::report_request::Outcome;
use crosscram_protocol::v1::{self, Directive, KeyedVerdict, job};
use crosscram_protocol::{Connection, MAX_BATCH, PROTOCOL_REVISION, printable};
use crosscram_search::{Control, JobOutcome, Key, Resources};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};
use tracing::Instrument;

use crate::Game;
use crate::searcher::{Done, Era, Errand, Searcher, Task};
use crate::session::{Failure, Session, WorkerError};
use crate::sharing::Sharing;

/// How long a draining worker tries to hand in its job. Kubernetes and Slurm allow 30 seconds.
const DRAIN_LIMIT: Duration = Duration::from_secs(20);
const FAREWELL_LIMIT: Duration = Duration::from_secs(1);
/// The wait before a call whose answer is unlikely to have changed.
const PAUSE: Duration = Duration::from_secs(1);
const PUBLISH_INTERVAL: Duration = Duration::from_millis(100);
const SUMMARY_INTERVAL: Duration = Duration::from_secs(30);

/// Tells a [`Worker`] to hand in what it has and leave. Clones tell the same worker.
#[derive(Clone, Debug, Default)]
pub struct Drain(watch::Sender<bool>);

impl Drain {
    /// Starts the drain.
    pub fn begin(&self) {
        self.0.send_replace(true);
    }

    fn has_begun(&self) -> bool {
        *self.0.borrow()
    }

    async fn begun(&self) {
        self.0.subscribe().wait_for(|&begun| begun).await.ok();
    }
}

/// One worker process's share of a cluster.
pub struct Worker {
    session: Session,
    games: Vec<Game>,
    searcher: Searcher,
    name: String,
}

impl Worker {
    /// A worker that has yet to join. See [`crosscram_protocol::check_worker_name`] for names.
    pub fn new(
        connection: Connection,
        name: &str,
        games: Vec<Game>,
        resources: Resources,
    ) -> Result<Self, WorkerError> {
        let support = |game: &Game| v1::GameSupport {
            game: game.rules().id().into(),
            rules_revision: game.rules().revision(),
            engine_revision: game.solver(resources).revision(),
        };
        let introduction = v1::JoinRequest {
            // The standard hasher is seeded by the system, so processes started together differ.
            session: RandomState::new().hash_one(name),
            name: name.to_owned(),
            protocol_revision: PROTOCOL_REVISION,
            games: games.iter().map(support).collect(),
            threads: resources.threads.try_into().unwrap_or(u32::MAX),
        };
        Ok(Self {
            session: Session::new(connection, introduction),
            games: games.clone(),
            searcher: Searcher::spawn(games, resources)
                .map_err(|error| WorkerError::NoThread(error.to_string()))?,
            name: printable(name),
        })
    }

    /// Works until drained, from here or by the coordinator. A lost coordinator is waited for.
    pub async fn run(self, drain: Drain) -> Result<(), WorkerError> {
        let overdue = async {
            drain.begun().await;
            sleep(DRAIN_LIMIT).await;
        };
        tokio::select! {
            result = self.work(&drain).instrument(tracing::info_span!("session", worker = self.name)) => result?,
            () = overdue => return Err(WorkerError::Stranded),
        }
        let farewell = v1::LeaveRequest { session: self.session.id() };
        timeout(FAREWELL_LIMIT, self.session.connection.work().leave(farewell)).await.ok();
        Ok(())
    }

    async fn work(&self, drain: &Drain) -> Result<(), WorkerError> {
        let session = &self.session;
        let request = v1::PullRequest { session: session.id() };
        let (mut since, mut jobs, mut nodes) = (Instant::now(), 0u64, 0);
        let mut next = None;
        while !drain.has_begun() {
            let Some(job) = next.take() else {
                let pull =
                    session.insist(|| async { session.connection.work().pull(request).await });
                let reply = tokio::select! {
                    () = drain.begun() => break,
                    reply = pull => reply?,
                };
                match reply {
                    Some(v1::PullResponse { drain: true, .. }) => break,
                    Some(reply) => next = reply.job,
                    None => sleep(PAUSE).await,
                }
                continue;
            };
            let span = tracing::info_span!(parent: None, "job", worker = self.name, question = job.question, job = job.id);
            let spent;
            (spent, next) = self.do_job(job, drain).instrument(span).await?;
            (jobs, nodes) = (jobs + 1, nodes + spent);
            if since.elapsed() >= SUMMARY_INTERVAL {
                let nodes_per_second = (nodes as f64 / since.elapsed().as_secs_f64()) as u64;
                tracing::info!(jobs, nodes, nodes_per_second, "working");
                (since, jobs, nodes) = (Instant::now(), 0, 0);
            }
        }
        Ok(())
    }

    /// Searches and reports, and returns the nodes that it took with any next job.
    async fn do_job(
        &self,
        job: v1::Job,
        drain: &Drain,
    ) -> Result<(u64, Option<v1::Job>), WorkerError> {
        let session = &self.session;
        let control = StopOnDrop(Arc::new(Control::default().aiming(job.aim())));
        let mut found = Vec::new();
        let outcome = self.search(&job, &control.0, drain, &mut found).await?;
        // The last batch travels with the report, which saves a sync.
        for verdicts in found.split_off(found.len().min(MAX_BATCH)).chunks(MAX_BATCH) {
            session.insist(|| self.publish(&job, verdicts)).await?;
        }
        let nodes = control.0.nodes();
        match &outcome {
            Outcome::Proved(verdict) => tracing::debug!(nodes, holds = verdict.holds, "proved"),
            Outcome::Unfinished(_) => tracing::debug!(nodes, "handed in unfinished"),
            Outcome::Part(part) => tracing::debug!(nodes, steps = part.steps.len(), "certified"),
            Outcome::Abandoned(_) => tracing::debug!(nodes, "abandoned"),
            Outcome::Failed(why) => tracing::error!(nodes, "the job failed: {why}"),
        }
        let report = |outcome, found| {
            let (lease, outcome, pull) = (job.lease.clone(), Some(outcome), !drain.has_begun());
            let report =
                v1::ReportRequest { session: session.id(), lease, nodes, found, pull, outcome };
            session.insist(move || {
                let report = report.clone();
                async { session.connection.work().report(report).await }
            })
        };
        let mut reply = report(outcome, found).await?;
        if reply.is_none() {
            // Otherwise a result that is always rejected would be worked out for ever.
            reply =
                report(Outcome::Failed("the coordinator rejected the result".into()), Vec::new())
                    .await?;
        }
        Ok((nodes, reply.and_then(|reply| reply.next)))
    }

    /// Searches, and leaves the verdicts that are not yet published in `found`.
    async fn search(
        &self,
        job: &v1::Job,
        control: &Arc<Control>,
        drain: &Drain,
        found: &mut Vec<KeyedVerdict>,
    ) -> Result<Outcome, WorkerError> {
        let (errand, sharing_cost) = match Errand::read(job) {
            Ok(read) => read,
            Err(why) => return Ok(Outcome::Failed(why)),
        };
        let key = errand.key().clone();
        if let Err(why) = self.learn_instance(&key).await? {
            return Ok(Outcome::Failed(why));
        }
        let sharing = Arc::new(Sharing::new(self.session.connection.clone(), key, sharing_cost));
        let search = self.searcher.search(Task {
            errand,
            era: Era { epoch: job.epoch, joins: self.session.joins() },
            clean_table: matches!(&job.kind, Some(job::Kind::Solve(solve)) if solve.clean_table),
            control: Arc::clone(control),
            shared: sharing.clone(),
        });
        let stop_in_time = async {
            timeout(Duration::from_millis(job.time_budget_millis), drain.begun()).await.ok();
            control.stop();
            pending::<Infallible>().await
        };
        let mut abandoned = false;
        let result = tokio::select! {
            result = search => result,
            Err(error) = self.keep_lease(job, control, &mut abandoned) => return Err(error),
            never = self.keep_publishing(job, &sharing, found) => match never {},
            never = stop_in_time => match never {},
        };
        found.extend(sharing.take_unsent());
        Ok(match result {
            Ok(Done::Solved(JobOutcome::Unfinished { settled, .. })) if abandoned => {
                found.extend(settled.into_iter().map(Into::into));
                Outcome::Abandoned(v1::Abandoned {})
            }
            Ok(Done::Solved(outcome)) => outcome.into(),
            Ok(Done::Certified(part)) => Outcome::Part(part.into()),
            Err(why) => Outcome::Failed(why),
        })
    }

    /// Fetches the key's board, if the key only names one that is not known here.
    async fn learn_instance(&self, key: &Key) -> Result<Result<(), String>, WorkerError> {
        let (session, id) = (&self.session, key.fields().instance);
        let mut games = self.games.iter().map(Game::rules);
        let lacking = games.find(|rules| {
            rules.id() == key.game() && !id.is_empty() && rules.instance(id).is_none()
        });
        let Some(rules) = lacking else { return Ok(Ok(())) };
        let request = v1::InstanceId { game: key.game().into(), id: id.to_vec() };
        let fetch = || async { session.connection.work().get_instance(request.clone()).await };
        Ok(match session.insist(fetch).await? {
            Some(instance) => {
                rules.learn_instance(id, &instance.content).map_err(|e| e.to_string())
            }
            None => Err("the coordinator does not know the job's board".into()),
        })
    }

    /// Sends heartbeats and obeys the replies. The search goes on while the coordinator is away.
    async fn keep_lease(
        &self,
        job: &v1::Job,
        control: &Control,
        abandoned: &mut bool,
    ) -> Result<Infallible, WorkerError> {
        let session = &self.session;
        let beat = || async {
            let (lease, nodes, progress) = (job.lease.clone(), control.nodes(), control.progress());
            let request = v1::HeartbeatRequest { session: session.id(), lease, nodes, progress };
            session.connection.work().heartbeat(request).await
        };
        loop {
            sleep(session.heartbeat_interval()).await;
            match session.insist(beat).await?.map_or(Directive::Abandon, |r| r.directive()) {
                Directive::Continue | Directive::Unspecified => continue,
                Directive::HandIn => {}
                Directive::Abandon => *abandoned = true,
            }
            control.stop();
            // The reply to another heartbeat would not wait, and would say the same.
            sleep(PAUSE).await;
        }
    }

    /// Sends the search's verdicts as they come. Those not yet acknowledged are in `in_flight`.
    async fn keep_publishing(
        &self,
        job: &v1::Job,
        sharing: &Sharing,
        in_flight: &mut Vec<KeyedVerdict>,
    ) -> Infallible {
        loop {
            sleep(PUBLISH_INTERVAL).await;
            if in_flight.is_empty() {
                *in_flight = sharing.take_unsent();
            }
            while !in_flight.is_empty() {
                let start = in_flight.len().saturating_sub(MAX_BATCH);
                match self.session.attempt(|| self.publish(job, &in_flight[start..])).await {
                    Ok(_) | Err(Failure::Rejected(_)) => in_flight.truncate(start),
                    Err(Failure::Transient(_) | Failure::Fatal(_)) => break,
                }
            }
        }
    }

    async fn publish(
        &self,
        job: &v1::Job,
        verdicts: &[KeyedVerdict],
    ) -> Result<tonic::Response<v1::PublishResponse>, tonic::Status> {
        let (session, lease, verdicts) = (self.session.id(), job.lease.clone(), verdicts.to_vec());
        self.session
            .connection
            .work()
            .publish(v1::PublishRequest { session, lease, verdicts })
            .await
    }
}

/// Stops the search if the worker goes away in the middle of it.
struct StopOnDrop(Arc<Control>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop();
    }
}
