//! Sending workers away, and taking back what they said.

use std::time::Duration;

use crosscram_protocol::check_worker_name;
use crosscram_protocol::v1::{BlockResponse, Directive, DrainResponse, PullResponse};
use tonic::Status;

use super::{Fault, Machine, Notice};

impl Machine {
    /// Has the workers of this name hand in what they have and leave.
    pub fn drain(&mut self, name: &str) -> Result<DrainResponse, Fault> {
        check_worker_name(name)?;
        let sessions = self.sessions_named(name);
        if sessions.is_empty() {
            return Err(Status::not_found(format!("no worker named {name} is connected")).into());
        }
        for &session in &sessions {
            self.workers.entry(session).and_modify(|worker| worker.draining = true);
            self.direct(session, Directive::HandIn);
            if self.idle.contains(&session) {
                self.idle.retain(|&other| other != session);
                self.notices.push(Notice::Pulled(session, PullResponse { job: None, drain: true }));
            }
        }
        tracing::info!(worker = name, "draining");
        Ok(DrainResponse { workers: sessions.len() as u32 })
    }

    /// Refuses a name for good, and withdraws all that may rest on its verdicts.
    pub fn block(&mut self, now: Duration, name: &str) -> Result<BlockResponse, Fault> {
        self.now = now;
        check_worker_name(name)?;
        let sessions = self.sessions_named(name);
        if sessions.is_empty() && !self.store.knows_worker(name)? {
            return Err(Status::not_found(format!("no worker named {name} is known")).into());
        }
        for session in sessions {
            self.dismiss(session);
            self.notices.push(Notice::Pulled(session, PullResponse::default()));
            self.notices.push(Notice::Directed(session, Directive::Abandon));
        }
        let withdrawn = self.store.block_worker(name)?;
        let reopened = if withdrawn > 0 { self.rebuild()? } else { Vec::new() };
        let epoch = self.store.epoch();
        tracing::warn!(worker = name, withdrawn, epoch, reopened = reopened.len(), "blocked");
        Ok(BlockResponse { withdrawn, epoch, reopened })
    }

    fn sessions_named(&self, name: &str) -> Vec<u64> {
        self.workers.iter().filter(|(_, worker)| worker.name == name).map(|(&id, _)| id).collect()
    }
}
