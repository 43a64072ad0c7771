//! A whole cluster within one process.

use std::sync::Arc;
use std::time::SystemTime;

use crosscram_protocol::{Client, Connection};
use crosscram_search::Resources;
use crosscram_store::Store;
use crosscram_worker::{Drain, Game, Worker, WorkerError};
use tokio::task::JoinHandle;

use super::actor::Handle;
use super::{Error, services};
use crate::Settings;

/// A lone worker reads only what earlier runs left, so the store is there to limit what a stop loses.
const SHARING_COST: u64 = 100_000;
/// A store in memory only repeats the engine's table. It gets just enough to show the progress.
const SHARING_COST_IN_MEMORY: u64 = 20_000_000;

/// A coordinator and one worker, with no open port.
///
/// Its questions end with it, and those that a cluster left open in the store are not taken up.
pub struct Local {
    machine: Handle,
    connection: Connection,
    drain: Drain,
    worker: JoinHandle<Result<(), WorkerError>>,
}

impl Local {
    /// Starts both. It needs a Tokio runtime.
    pub fn start(store: Store, games: Vec<Game>, resources: Resources) -> Result<Self, Error> {
        let sharing_cost = if store.is_on_disk() { SHARING_COST } else { SHARING_COST_IN_MEMORY };
        let settings =
            Settings { solitary: true, sharing_cost: Some(sharing_cost), ..Settings::default() };
        let rules = games.iter().map(|game| Arc::clone(game.rules())).collect();
        let machine = Handle::spawn(store, rules, settings)?;
        let connection = Connection::in_process(services::routes(machine.clone()).prepare());

        // Each run has a name of its own, so that blocking one leaves the store usable.
        let seconds = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let name = format!("solve-{seconds}-{}", std::process::id());
        let worker =
            Worker::new(connection.clone(), &name, games, resources).map_err(Error::failed)?;
        let drain = Drain::default();
        let (work, coordinator) = (worker.run(drain.clone()), machine.clone());
        let worker = tokio::spawn(async move {
            tokio::select! {
                result = work => {
                    // Without its worker, the coordinator would keep its callers waiting for ever.
                    if result.is_err() {
                        coordinator.stop().await.ok();
                    }
                    result
                }
                _ = coordinator.stopped() => Ok(()),
            }
        });
        Ok(Self { machine, connection, drain, worker })
    }

    /// The way to ask it questions.
    pub fn client(&self) -> Client {
        Client::new(self.connection.clone())
    }

    /// Hands in the running job, syncs the store and closes it.
    pub async fn stop(self) -> Result<(), Error> {
        self.drain.begin();
        let worked = self.worker.await;
        self.machine.stop().await?;
        worked.map_err(Error::failed)?.map_err(Error::failed)
    }
}
