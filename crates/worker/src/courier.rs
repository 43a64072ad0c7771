//! Carries notes between the engine's mailbox and the coordinator.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crosscram_protocol::v1::{self, SwapRequest};
use crosscram_search::{Control, Mailbox};
use tokio::time::{sleep, timeout};

use crate::searcher::Era;
use crate::session::Session;

/// How long a job waits for a swap that it can do without.
const PATIENCE: Duration = Duration::from_millis(500);
/// The pause after a failure.
const RESPITE: Duration = Duration::from_secs(1);
/// The pause until the coordinator has named one.
pub const FIRST_PAUSE: Duration = Duration::from_millis(20);
/// After this long, a job's parent may have left notes that are not here yet.
pub const FRESH: Duration = Duration::from_millis(5);

/// It lasts as long as the engine's tables do: notes of another era may have been withdrawn.
pub(crate) struct Courier {
    pub(crate) era: Era,
    pub(crate) game: u8,
    pub(crate) mailbox: Arc<Mailbox>,
    /// The question that the mailbox's terms are for.
    question: u64,
    /// The notes of a call that has not been answered.
    unsent: Vec<u8>,
    cursor: u64,
    pause: Duration,
    last_swap: Option<Instant>,
    has_failed: bool,
}

impl Courier {
    pub(crate) fn new(era: Era, game: u8) -> Self {
        Self {
            era,
            game,
            mailbox: Arc::default(),
            question: 0,
            unsent: Vec::new(),
            cursor: 0,
            pause: FIRST_PAUSE,
            last_swap: None,
            has_failed: false,
        }
    }

    /// Fetches what is known of a job that was split off another.
    pub(crate) async fn prepare(&mut self, session: &Session, job: &v1::Job, control: &Control) {
        let is_fresh = self.last_swap.is_some_and(|last| last.elapsed() < FRESH);
        if control.aim().is_some()
            && !self.has_failed
            && !(is_fresh && self.question == job.question)
        {
            self.swap(session, job, control).await;
        }
    }

    pub(crate) async fn keep_swapping(
        &mut self,
        session: &Session,
        job: &v1::Job,
        control: &Control,
    ) -> Infallible {
        loop {
            sleep(self.pause).await;
            self.swap(session, job, control).await;
        }
    }

    /// Posts what a job has left, for those who go on with its children.
    pub(crate) async fn finish(&mut self, session: &Session, job: &v1::Job, control: &Control) {
        if self.mailbox.least_cost().is_some() || self.has_failed && self.is_rested() {
            self.swap(session, job, control).await;
        }
    }

    fn is_rested(&self) -> bool {
        self.last_swap.is_none_or(|last| last.elapsed() >= RESPITE)
    }

    async fn swap(&mut self, session: &Session, job: &v1::Job, control: &Control) {
        if self.unsent.is_empty() {
            self.unsent = self.mailbox.take_posted();
        }
        let request = SwapRequest {
            session: session.id(),
            lease: job.lease.clone(),
            notes: self.unsent.clone(),
            cursor: self.cursor,
            nodes_left: control.nodes_left(),
        };
        let reply = timeout(PATIENCE, session.connection.notes().swap(request)).await;
        self.last_swap = Some(Instant::now());
        let Ok(Ok(reply)) = reply else {
            self.mailbox.set_terms(None, 0);
            (self.pause, self.has_failed) = (RESPITE, true);
            return;
        };
        let v1::SwapResponse { notes, cursor, least_cost, share, pause_millis } =
            reply.into_inner();
        self.mailbox.set_terms(least_cost, share);
        self.mailbox.deliver(notes);
        self.unsent.clear();
        (self.question, self.cursor, self.has_failed) = (job.question, cursor, false);
        self.pause = Duration::from_millis(pause_millis.max(1).into());
    }
}
