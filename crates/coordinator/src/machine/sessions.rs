//! Workers, and the leases that they hold.

use std::time::Duration;

use crosscram_protocol::v1::{
    self, Directive, GameSupport, HeartbeatRequest, JoinRequest, JoinResponse, PullResponse,
};
use crosscram_protocol::{PROTOCOL_REVISION, check_worker_name, printable};
use crosscram_store::{Ending, StoreError};
use tonic::Status;

use super::parts::Order;
use super::results::Recheck;
use super::{Fault, Machine, Notice};
use crate::graph::{NodeId, Path};
use crate::lease::Lease;

const MAX_WORKERS: usize = 20_000;
const MAX_GAMES: usize = 256;
/// The pause between heartbeats. It can be short, as the reply waits for news.
const HEARTBEAT_MILLIS: u32 = 20;
/// A job is split after each run of this many lost leases.
pub(super) const LOSSES_PER_SPLIT: u8 = 3;
/// A question fails once a job, its child and its grandchild have each lost a run.
const FATAL_LOSSES: u8 = 3 * LOSSES_PER_SPLIT;

pub(super) struct Worker {
    pub(super) name: String,
    pub(super) threads: u32,
    games: Vec<GameSupport>,
    pub(super) job: Option<Job>,
    pub(super) last_path: Path,
    pub(super) draining: bool,
    /// It has just joined, so it may be in the middle of a job that it was given before.
    may_resume: bool,
    last_heard: Duration,
    pub(super) nodes: u64,
    pub(super) jobs: u64,
}

pub(super) struct Job {
    pub(super) lease: Lease,
    pub(super) subject: Subject,
    pub(super) started: Duration,
    pub(super) deadline: Duration,
    pub(super) nodes: u64,
    pub(super) progress: u64,
    pub(super) directive: Directive,
}

pub(super) enum Subject {
    /// The path is empty for a job that was resumed.
    Leaf(NodeId, Path),
    Recheck(Recheck),
    Part(Order),
}

impl Worker {
    pub(super) fn engine_revision(&self, game: u8) -> Option<u32> {
        Some(self.games.iter().find(|support| support.game == u32::from(game))?.engine_revision)
    }
}

impl Machine {
    /// Opens a session, or finds it open.
    pub fn join(&mut self, now: Duration, request: JoinRequest) -> Result<JoinResponse, Fault> {
        self.now = now;
        check_worker_name(&request.name)?;
        if let Err(fault) = self.admit(&request) {
            tracing::warn!(worker = request.name, "refused: {fault}");
            return Err(fault);
        }
        let JoinRequest { session, name, games, threads, .. } = request;
        self.workers.entry(session).or_insert_with(|| {
            tracing::info!(worker = name, threads, "joined");
            Worker {
                name,
                threads,
                games,
                job: None,
                last_path: Path::default(),
                draining: false,
                may_resume: true,
                last_heard: now,
                nodes: 0,
                jobs: 0,
            }
        });
        Ok(JoinResponse { heartbeat_millis: HEARTBEAT_MILLIS })
    }

    fn admit(&self, request: &JoinRequest) -> Result<(), Fault> {
        let refuse = |why: String| Err(Status::failed_precondition(why).into());
        let revision = request.protocol_revision;
        if revision != PROTOCOL_REVISION {
            return refuse(format!(
                "it speaks protocol revision {revision}, and the coordinator {PROTOCOL_REVISION}"
            ));
        }
        if request.games.len() > MAX_GAMES {
            return Err(Status::invalid_argument("it lists too many games").into());
        }
        let mut shares_a_game = false;
        for rules in &self.games {
            let (id, game, ours) = (rules.id(), rules.name(), rules.revision());
            let Some(support) = request.games.iter().find(|s| s.game == u32::from(id)) else {
                continue;
            };
            let GameSupport { rules_revision: theirs, engine_revision, .. } = *support;
            if theirs != ours {
                return refuse(format!(
                    "it has {game} rules revision {theirs}, and the coordinator {ours}"
                ));
            }
            if self.store.is_engine_revoked(id, engine_revision)? {
                return refuse(format!(
                    "its {game} engine, revision {engine_revision}, is revoked"
                ));
            }
            shares_a_game = true;
        }
        if !shares_a_game {
            return refuse("it knows none of the coordinator's games".to_owned());
        }
        if self.store.is_worker_blocked(&request.name)? {
            return Err(Status::permission_denied("its name is blocked").into());
        }
        match self.workers.get(&request.session) {
            Some(worker) if worker.name != request.name || worker.games != request.games => {
                refuse("its session belongs to another worker".to_owned())
            }
            None if self.workers.len() >= MAX_WORKERS => {
                Err(Status::resource_exhausted("the coordinator has too many workers").into())
            }
            _ => Ok(()),
        }
    }

    /// Asks for a job. The reply is a [`Notice::Pulled`], whenever there is one.
    pub fn pull(&mut self, now: Duration, session: u64) -> Result<(), Fault> {
        self.become_free(now, session)?;
        if self.workers[&session].draining {
            self.notices.push(Notice::Pulled(session, PullResponse { job: None, drain: true }));
        } else {
            self.idle.push(session);
        }
        Ok(())
    }

    /// As [`pull`](Self::pull), for a job that is at hand now.
    pub fn try_pull(&mut self, now: Duration, session: u64) -> Result<Option<v1::Job>, Fault> {
        self.become_free(now, session)?;
        Ok(if self.workers[&session].draining { None } else { self.assign(session)? })
    }

    fn become_free(&mut self, now: Duration, session: u64) -> Result<(), Status> {
        self.hear(now, session)?.may_resume = false;
        self.give_up_job(session);
        self.idle.retain(|&other| other != session);
        Ok(())
    }

    /// Renews a lease if its job has made progress, and says what to do with the job.
    pub fn heartbeat(
        &mut self,
        now: Duration,
        request: &HeartbeatRequest,
    ) -> Result<Directive, Fault> {
        let HeartbeatRequest { session, nodes, progress, .. } = *request;
        let may_resume = std::mem::take(&mut self.hear(now, session)?.may_resume);
        let lease = self.read_lease(session, &request.lease)?;
        if may_resume && !lease.is_part {
            self.resume(&lease, nodes);
        }
        let deadline = now + self.settings.lease_time;
        let Some(job) = self.job_of(&lease) else { return Ok(Directive::Abandon) };
        if progress > job.progress {
            (job.progress, job.deadline) = (progress, deadline);
        }
        let (directive, new_nodes) = (job.directive, nodes.saturating_sub(job.nodes));
        job.nodes += new_nodes;
        self.count_nodes(&lease, new_nodes);
        Ok(directive)
    }

    /// Lets a worker go on with a job from before a restart or a partition, if it is still free.
    fn resume(&mut self, lease: &Lease, nodes: u64) {
        let leaf = self.graph.find(&lease.position(), lease.needs_move);
        if let Some(leaf) = leaf.filter(|&leaf| self.graph.hold(leaf, lease.session)) {
            self.lend(lease.clone(), Subject::Leaf(leaf, Path::default())).nodes = nodes;
        }
    }

    /// Closes a session.
    pub fn leave(&mut self, session: u64) {
        if let Some(worker) = self.dismiss(session) {
            tracing::info!(worker = worker.name, jobs = worker.jobs, nodes = worker.nodes, "left");
        }
    }

    pub(super) fn dismiss(&mut self, session: u64) -> Option<Worker> {
        self.give_up_job(session);
        self.idle.retain(|&other| other != session);
        self.workers.remove(&session)
    }

    pub(super) fn hear(&mut self, now: Duration, session: u64) -> Result<&mut Worker, Status> {
        self.now = now;
        let worker =
            self.workers.get_mut(&session).ok_or_else(|| Status::not_found("join first"))?;
        worker.last_heard = now;
        Ok(worker)
    }

    pub(super) fn read_lease(&self, session: u64, signed: &[u8]) -> Result<Lease, Status> {
        match self.notary.read(signed).filter(|lease| lease.session == session) {
            None => Err(Status::invalid_argument("this lease was not given to this worker")),
            Some(lease) if lease.epoch != self.store.epoch() => {
                Err(Status::aborted("the job dates from before a withdrawal of verdicts"))
            }
            Some(lease) => Ok(lease),
        }
    }

    /// The job under this lease, if its worker still holds it.
    pub(super) fn job_of(&mut self, lease: &Lease) -> Option<&mut Job> {
        self.workers.get_mut(&lease.session)?.job.as_mut().filter(|job| job.lease == *lease)
    }

    pub(super) fn sessions_where(&self, test: impl Fn(&Job) -> bool) -> Vec<u64> {
        let jobs = self.workers.values().filter_map(|worker| worker.job.as_ref());
        jobs.filter(|job| test(job)).map(|job| job.lease.session).collect()
    }

    pub(super) fn lend(&mut self, lease: Lease, subject: Subject) -> &mut Job {
        self.questions.entry(lease.question).and_modify(|question| question.running_jobs += 1);
        let worker = self.workers.get_mut(&lease.session).expect("jobs go to joined workers");
        worker.job.insert(Job {
            lease,
            subject,
            started: self.now,
            deadline: self.now + self.settings.lease_time,
            nodes: 0,
            progress: 0,
            directive: Directive::Continue,
        })
    }

    /// Ends a session's lease, and frees its leaf.
    pub(super) fn take_job(&mut self, session: u64) -> Option<Job> {
        let worker = self.workers.get_mut(&session)?;
        let job = worker.job.take()?;
        if let Some(question) = self.questions.get_mut(&job.lease.question) {
            question.running_jobs -= 1;
            question.service += self.now.saturating_sub(job.started);
        }
        if let Subject::Leaf(leaf, path) = &job.subject {
            self.graph.release(*leaf, session);
            worker.last_path.clone_from(path);
        }
        Some(job)
    }

    /// Ends a lease through no fault of its job, which is offered again.
    pub(crate) fn give_up_job(&mut self, session: u64) {
        match self.take_job(session).map(|job| job.subject) {
            Some(Subject::Recheck(recheck)) => self.queue_again(recheck),
            Some(Subject::Part(order)) => self.orders.push_front(order),
            Some(Subject::Leaf(..)) | None => {}
        }
    }

    /// Ends a lease whose job may be to blame.
    pub(super) fn lose_job(&mut self, session: u64, why: &str) -> Result<(), StoreError> {
        let Some(Job { lease, subject, .. }) = self.take_job(session) else { return Ok(()) };
        let (question, job, why) = (lease.question, lease.job, printable(why));
        let worker = &self.workers[&session].name;
        tracing::warn!(question, job, worker, "lost its lease: {why}");
        self.counters.leases_lost += 1;
        match subject {
            Subject::Recheck(recheck) => self.lose_recheck(recheck),
            Subject::Part(order) => self.lose_order(order, &why),
            Subject::Leaf(id, _) => {
                let Some(leaf) = self.graph.leaf_mut(id) else { return Ok(()) };
                leaf.losses = (leaf.losses + 1).min(FATAL_LOSSES);
                let failure = match leaf.losses {
                    FATAL_LOSSES => {
                        leaf.losses = 0;
                        let position = self.describe(&lease.position());
                        Err(format!(
                            "no worker can finish {position}, or what it was split from: {why}"
                        ))
                    }
                    losses if losses % LOSSES_PER_SPLIT == 0 => self.split_by_rules(id, losses)?,
                    _ => Ok(()),
                };
                if let Err(why) = failure {
                    self.end(question, Ending::Failed(why));
                }
            }
        }
        self.absorb()
    }

    /// Tells a session's job to stop. An order to abandon it is final.
    pub(super) fn direct(&mut self, session: u64, directive: Directive) {
        let job = self.workers.get_mut(&session).and_then(|worker| worker.job.as_mut());
        if let Some(job) =
            job.filter(|job| ![directive, Directive::Abandon].contains(&job.directive))
        {
            job.directive = directive;
            self.notices.push(Notice::Directed(session, directive));
        }
    }

    /// Gives up on jobs that get nowhere and on workers that are silent.
    pub(super) fn expire(&mut self, since_last: Duration) -> Result<(), StoreError> {
        let (now, lease_time) = (self.now, self.settings.lease_time);
        if self.settings.solitary {
            // There is nobody else to give the job to.
            return Ok(());
        }
        if since_last > lease_time.max(super::UPKEEP_INTERVAL * 4) / 2 {
            // The coordinator itself stood still, and could not have heard from anybody.
            for worker in self.workers.values_mut() {
                worker.last_heard = now;
                worker.job.iter_mut().for_each(|job| job.deadline = now + lease_time);
            }
        }
        for session in self.sessions_where(|job| job.deadline <= now) {
            self.lose_job(session, "it has shown no progress")?;
        }
        let is_silent = |worker: &Worker| worker.last_heard + lease_time <= now;
        let silent: Vec<_> =
            self.workers.iter().filter(|(_, w)| is_silent(w)).map(|(&s, _)| s).collect();
        for session in silent {
            let worker = self.dismiss(session).expect("it was just listed");
            tracing::warn!(worker = worker.name, "has gone silent");
        }
        Ok(())
    }

    pub(super) fn count_nodes(&mut self, lease: &Lease, nodes: u64) {
        self.counters.nodes.add(nodes);
        if let Some(worker) = self.workers.get_mut(&lease.session) {
            worker.nodes = worker.nodes.saturating_add(nodes);
        }
        if let Some(question) = self.questions.get_mut(&lease.question) {
            question.count_nodes(nodes);
        }
    }
}
