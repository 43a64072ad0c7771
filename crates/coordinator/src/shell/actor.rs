//! The thread that owns the machine.
//!
//! It takes all the calls that are waiting, commits once, and only then replies. So no reply rests
//! on anything that a crash could undo, and one sync serves many results.

mod handle;

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use crosscram_protocol::v1::{Directive, Part, PullResponse};
use crosscram_store::{Durability, Reader, StoreError};
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::timeout;

pub(super) use self::handle::Handle;
use crate::{Machine, Notice};

/// Callers beyond this many wait for room, which slows the workers and bounds the memory.
const QUEUE: usize = 1024;

type Reply = Box<dyn FnOnce() + Send>;
type Call = Box<dyn FnOnce(&mut Actor, Duration) -> Result<Reply, StoreError> + Send>;

struct Actor {
    machine: Machine,
    pulls: HashMap<u64, oneshot::Sender<PullResponse>>,
    heartbeats: HashMap<u64, oneshot::Sender<Directive>>,
    orders: HashMap<u64, oneshot::Sender<Result<Part, String>>>,
    stopping: bool,
}

/// Unix time that never jumps.
struct Clock(Duration, Instant);

impl Clock {
    fn now(&self) -> Duration {
        self.0 + self.1.elapsed()
    }
}

/// The actor's ends of its channels. They outlive it, so that callers learn why it stopped.
struct Mail {
    inbox: mpsc::Receiver<Call>,
    replies: Vec<Reply>,
    new_reader: watch::Sender<Option<Reader>>,
    ended: watch::Sender<()>,
    failure: Arc<OnceLock<String>>,
}

impl Actor {
    async fn run(mut self, mail: &mut Mail, clock: &Clock, sync_interval: Duration) {
        let served = self.serve(mail, clock, sync_interval).await;
        let closed = served.and_then(|()| self.machine.into_store().commit(Durability::Synced));
        if let Err(error) = closed {
            tracing::error!("{error}; nothing more is acknowledged");
            mail.failure.get_or_init(|| error.to_string());
        }
    }

    async fn serve(
        &mut self,
        mail: &mut Mail,
        clock: &Clock,
        sync_interval: Duration,
    ) -> Result<(), StoreError> {
        let (mut calls, mut last_sync) = (Vec::new(), Instant::now());
        while !self.stopping {
            let patience = self.machine.next_poll().saturating_sub(clock.now());
            self.stopping =
                timeout(patience, mail.inbox.recv_many(&mut calls, QUEUE)).await == Ok(0);
            let epoch = self.machine.store().epoch();
            for call in calls.drain(..) {
                mail.replies.push(call(self, clock.now())?);
            }
            let notices = self.machine.poll(clock.now())?;
            if last_sync.elapsed() >= sync_interval {
                last_sync = Instant::now();
                self.machine.commit(Durability::Synced)?;
            } else {
                self.machine.commit(Durability::Written)?;
            }
            // This comes before any job of the new epoch goes out.
            if self.machine.store().epoch() != epoch {
                mail.new_reader.send_replace(Some(self.machine.store().reader()));
            }
            notices.into_iter().for_each(|notice| self.pass_on(notice, mail));
            mail.replies.drain(..).for_each(|reply| reply());
            for (ticket, _) in self.orders.extract_if(|_, caller| caller.is_closed()) {
                self.machine.drop_order(ticket);
            }
            forget_the_departed(&mut self.pulls);
            forget_the_departed(&mut self.heartbeats);
        }
        Ok(())
    }

    fn pass_on(&mut self, notice: Notice, mail: &Mail) {
        match notice {
            Notice::Pulled(session, reply) => {
                let has_job = reply.job.is_some();
                if self.pulls.remove(&session).is_none_or(|pull| pull.send(reply).is_err())
                    && has_job
                {
                    self.machine.give_up_job(session);
                }
            }
            Notice::Directed(session, directive) => {
                if let Some(heartbeat) = self.heartbeats.remove(&session) {
                    heartbeat.send(directive).ok();
                }
            }
            Notice::Delivered(ticket, part) => {
                if let Some(caller) = self.orders.remove(&ticket) {
                    caller.send(part).ok();
                }
            }
            Notice::Ended(_) => mail.ended.send_replace(()),
        }
    }
}

/// Sweeps only when the map would otherwise grow, and leaves room so that it seldom does.
fn forget_the_departed<T>(held: &mut HashMap<u64, oneshot::Sender<T>>) {
    if held.len() * 4 > held.capacity() * 3 {
        held.retain(|_, sender| !sender.is_closed());
        held.reserve(held.len());
    }
}
