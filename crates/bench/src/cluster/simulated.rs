//! A cluster in virtual time. The coordinator and the searches are real, each worker has a table
//! of its own, and all are charged the CPU time that they take. Only the delays are made up.

use std::collections::BTreeMap;
use std::mem;
use std::sync::Arc;
use std::time::Duration;

use crosscram_coordinator::{Fault, Machine, Notice};
use crosscram_protocol::v1::report_request::Outcome;
use crosscram_protocol::v1::{self, Directive, KeyedVerdict, Phase, SubmitRequest, job};
use crosscram_protocol::{MAX_BATCH, decode_key};
use crosscram_search::{Control, Job, JobOutcome, Mailbox};
use crosscram_store::{Durability, Store};
use crosscram_worker::{FIRST_PAUSE, FRESH};

use super::introduction;
use super::race::{Lap, Race};
use super::searcher::{Order, Pause, Searcher, cpu_time};
use super::traffic::Wire;
use crosscram_console::failure::Failure;
use crosscram_core::Game;
use prost::Message;

const SYNC: Duration = Duration::from_millis(2);
/// How often a running job publishes and sends a heartbeat.
const CONTACT_INTERVAL: Duration = Duration::from_millis(100);

enum Event {
    Pull,
    Start(v1::Job),
    Paused(Pause),
}

struct Worker {
    searcher: Searcher,
    control: Arc<Control>,
    lease: Vec<u8>,
    deadline: Duration,
    last_contact: Duration,
    abandoned: bool,
    unsent: Vec<KeyedVerdict>,
    mailbox: Arc<Mailbox>,
    /// Whether its job swaps notes.
    swaps: bool,
    cursor: u64,
    /// The reply to its last swap, until it has arrived.
    reply: Option<v1::SwapResponse>,
    /// When that arrives, and the pause after it.
    swapped: Duration,
    pause: Duration,
}

struct Cluster {
    machine: Machine,
    workers: Vec<Worker>,
    /// Each worker has at most one event, so a time and a worker name it.
    events: BTreeMap<(Duration, usize), Event>,
    now: Duration,
    /// The coordinator does one thing at a time.
    busy_until: Duration,
    busy: Duration,
    wire: Wire,
    swaps_notes: bool,
    finished_nodes: u64,
}

pub fn lap(race: &Race, game: Game, request: SubmitRequest, workers: u16) -> Result<Lap, Failure> {
    let (game, mut settings) = (race.engines(game)?, race.settings());
    // Nobody fails here, so idle workers need not keep calling.
    settings.lease_time = Duration::from_secs(u32::MAX.into());
    let now = Duration::ZERO;
    let machine = Machine::new(Store::in_memory(), vec![Arc::clone(game.rules())], settings, now);
    let (machine, events) = (machine.map_err(Failure::failed)?, BTreeMap::new());
    let mut cluster = Cluster {
        machine,
        workers: Vec::new(),
        events,
        now,
        busy_until: now,
        busy: now,
        wire: Wire::default(),
        swaps_notes: game.rules().swaps_notes(),
        finished_nodes: 0,
    };
    for number in 0..workers.into() {
        cluster
            .machine
            .join(now, introduction(number as u64, &**game.rules()))
            .map_err(Failure::failed)?;
        cluster.events.insert((now, number), Event::Pull);
        let mailbox = Arc::default();
        cluster.workers.push(Worker {
            searcher: Searcher::spawn(game.clone(), race.memory, Arc::clone(&mailbox))?,
            control: Arc::default(),
            lease: Vec::new(),
            deadline: now,
            last_contact: now,
            abandoned: false,
            unsent: Vec::new(),
            mailbox,
            swaps: false,
            cursor: 0,
            reply: None,
            swapped: now,
            pause: FIRST_PAUSE,
        });
    }
    let mut state = cluster.call(|machine, now| machine.submit(now, request))?;
    while state.phase() == Phase::Open {
        if cluster.step()? {
            state = cluster.machine.question(cluster.now, state.id).map_err(Failure::failed)?;
        }
    }
    cluster.workers.iter().for_each(|worker| worker.control.stop());
    let running_nodes: u64 = cluster.workers.iter().map(|worker| worker.control.nodes()).sum();
    let mut lap = Lap::of(state, cluster.finished_nodes + running_nodes)?;
    lap.traffic = Some(cluster.wire.traffic(workers, cluster.busy_until, cluster.busy));
    Ok(lap)
}

impl Cluster {
    /// Goes on to the next event, and says whether the question has ended.
    fn step(&mut self) -> Result<bool, Failure> {
        let due = self.machine.next_poll();
        match self.events.first_entry().filter(|next| next.key().0 <= due) {
            None => self.now = self.now.max(due),
            Some(next) => {
                let ((time, number), event) = next.remove_entry();
                self.now = self.now.max(time);
                if !self.handle(number, event)? {
                    return Ok(false);
                }
            }
        }
        let mut has_ended = false;
        for notice in self.call(|machine, now| Ok(machine.poll(now)?))? {
            match notice {
                Notice::Pulled(session, v1::PullResponse { job: Some(job), .. }) => {
                    self.events.insert(
                        (
                            self.busy_until + self.wire.carry(self.now, job.encoded_len()),
                            session as usize,
                        ),
                        Event::Start(job),
                    );
                }
                Notice::Directed(session, directive) => {
                    self.workers[session as usize].obey(directive)
                }
                Notice::Ended(_) => has_ended = true,
                _ => {}
            }
        }
        self.machine.commit(Durability::Written).map_err(Failure::failed)?;
        Ok(has_ended)
    }

    fn call<T>(
        &mut self,
        call: impl FnOnce(&mut Machine, Duration) -> Result<T, Fault>,
    ) -> Result<T, Failure> {
        let start = cpu_time();
        self.busy_until = self.busy_until.max(self.now);
        let result = call(&mut self.machine, self.busy_until);
        let taken = cpu_time() - start;
        (self.busy_until, self.busy) = (self.busy_until + taken, self.busy + taken);
        result.map_err(Failure::failed)
    }

    /// Says whether the event concerned the machine.
    fn handle(&mut self, number: usize, event: Event) -> Result<bool, Failure> {
        let (session, now) = (number as u64, self.now);
        let worker = &mut self.workers[number];
        match event {
            Event::Pull => self.call(|machine, now| machine.pull(now, session)).map(|()| true),
            Event::Start(job) => {
                let control = Searcher::control(job.aim());
                let Some(job::Kind::Solve(solve)) = job.kind else {
                    unreachable!("nothing else was asked")
                };
                (worker.control, worker.lease, worker.abandoned) = (control, job.lease, false);
                worker.deadline = now + Duration::from_millis(job.time_budget_millis);
                worker.last_contact = now;
                worker.swaps = self.swaps_notes && solve.sharing_cost.is_some();
                let key = decode_key(&solve.key).map_err(Failure::failed)?;
                let job = Job { key, node_budget: solve.node_budget, needs_move: solve.needs_move };
                let order = Order::Start(
                    job,
                    solve.sharing_cost.unwrap_or(u64::MAX),
                    worker.control.clone(),
                );
                let is_stale = worker.control.aim().is_some() && now >= worker.swapped + FRESH;
                if is_stale {
                    self.swap(number)?;
                }
                self.search(number, order, now.max(self.workers[number].swapped)).map(|()| is_stale)
            }
            Event::Paused(Pause::Done(outcome)) => self.report(number, outcome?).map(|()| true),
            Event::Paused(pause) => {
                let is_due = now >= worker.last_contact + CONTACT_INTERVAL;
                if is_due {
                    self.keep_in_touch(number)?;
                }
                let worker = &self.workers[number];
                if now >= worker.swapped + worker.pause {
                    self.swap(number)?;
                }
                let Pause::LookUp(keys) = pause else {
                    return self.search(number, Order::Resume(Vec::new()), now).map(|()| is_due);
                };
                let (reader, start) = (self.machine.store().reader(), cpu_time());
                let answers = keys.iter().map(|key| reader.holds(key)).collect::<Result<_, _>>();
                // Each key has a tag, a length and an answer.
                let bytes = keys.iter().map(|key| key.as_bytes().len() + 3).sum();
                let answered = now + (cpu_time() - start) + self.wire.carry(now, bytes);
                self.search(number, Order::Resume(answers.map_err(Failure::failed)?), answered)
                    .map(|()| is_due)
            }
        }
    }

    fn search(&mut self, number: usize, order: Order, from: Duration) -> Result<(), Failure> {
        let worker = &mut self.workers[number];
        if from >= worker.deadline {
            worker.control.stop();
        }
        if let Some(reply) = worker.reply.take_if(|_| from >= worker.swapped) {
            worker.take_in(reply);
        }
        let stretch = worker.searcher.run(order)?;
        worker.unsent.extend(stretch.found.into_iter().map(Into::into));
        self.events.insert((from + stretch.time, number), Event::Paused(stretch.pause));
        Ok(())
    }

    /// The reply waits for a sync, as if the coordinator always had one to make.
    fn swap(&mut self, number: usize) -> Result<(), Failure> {
        let worker = &mut self.workers[number];
        if !worker.swaps {
            return Ok(());
        }
        if let Some(reply) = worker.reply.take() {
            worker.take_in(reply);
        }
        let request = v1::SwapRequest {
            session: number as u64,
            lease: worker.lease.clone(),
            notes: worker.mailbox.take_posted(),
            cursor: worker.cursor,
            nodes_left: worker.control.nodes_left(),
        };
        let bytes = request.encoded_len();
        let reply = self.call(|machine, now| machine.swap(now, request))?;
        let worker = &mut self.workers[number];
        worker.swapped =
            self.busy_until + SYNC + self.wire.carry(self.now, bytes + reply.encoded_len());
        (worker.cursor, worker.pause) =
            (reply.cursor, Duration::from_millis(reply.pause_millis.into()));
        worker.reply = Some(reply);
        Ok(())
    }

    fn keep_in_touch(&mut self, number: usize) -> Result<(), Failure> {
        let worker = &mut self.workers[number];
        worker.last_contact = self.now;
        let (session, lease, control) =
            (number as u64, worker.lease.clone(), worker.control.clone());
        for verdicts in mem::take(&mut worker.unsent).chunks(MAX_BATCH) {
            let request =
                v1::PublishRequest { session, lease: lease.clone(), verdicts: verdicts.to_vec() };
            // The search does not wait for this call, or for the heartbeat.
            self.wire.carry(self.now, request.encoded_len());
            self.call(|machine, now| machine.publish(now, &request))?;
        }
        let request = v1::HeartbeatRequest {
            session,
            lease,
            nodes: control.nodes(),
            progress: control.progress(),
        };
        self.wire.carry(self.now, request.encoded_len());
        let directive = self.call(|machine, now| machine.heartbeat(now, &request))?;
        self.workers[number].obey(directive);
        Ok(())
    }

    fn report(&mut self, number: usize, outcome: JobOutcome) -> Result<(), Failure> {
        if self.workers[number].mailbox.least_cost().is_some() {
            self.swap(number)?;
        }
        let worker = &mut self.workers[number];
        let outcome = Some(match outcome {
            JobOutcome::Unfinished { settled, .. } if worker.abandoned => {
                worker.unsent.extend(settled.into_iter().map(Into::into));
                Outcome::Abandoned(v1::Abandoned {})
            }
            outcome => outcome.into(),
        });
        if worker.unsent.len() > MAX_BATCH {
            self.keep_in_touch(number)?;
        }
        let worker = &mut self.workers[number];
        let (lease, found) = (mem::take(&mut worker.lease), mem::take(&mut worker.unsent));
        let nodes = mem::take(&mut worker.control).nodes();
        self.finished_nodes += nodes;
        let request =
            v1::ReportRequest { session: number as u64, lease, nodes, found, pull: true, outcome };
        self.call(|machine, now| machine.report(now, &request))?;
        let next = self.call(|machine, now| machine.try_pull(now, request.session))?;
        let bytes = request.encoded_len() + next.as_ref().map_or(0, Message::encoded_len);
        self.events.insert(
            (self.busy_until + SYNC + self.wire.carry(self.now, bytes), number),
            next.map_or(Event::Pull, Event::Start),
        );
        Ok(())
    }
}

impl Worker {
    fn take_in(&mut self, reply: v1::SwapResponse) {
        self.mailbox.set_terms(reply.least_cost, reply.share);
        self.mailbox.deliver(reply.notes);
    }

    fn obey(&mut self, directive: Directive) {
        self.abandoned |= directive == Directive::Abandon;
        if directive != Directive::Continue {
            self.control.stop();
        }
    }
}
