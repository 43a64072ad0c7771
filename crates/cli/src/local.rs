//! A coordinator, a store and one worker, all in this process.

use std::env;
use std::path::PathBuf;
use std::time::Duration;

use crosscram_coordinator::Local;
use crosscram_protocol::Client;
use crosscram_protocol::v1::{Phase, QuestionState, SubmitRequest};
use crosscram_search::Resources;
use crosscram_store::Store;
use directories::ProjectDirs;

use crate::failure::Failure;
use crate::research::exact::Limits;
use crate::resources::ResourceArguments;
use crate::signals::Signals;
use crate::{answer, games, output, progress};

#[derive(clap::Args)]
#[command(next_help_heading = "Search")]
pub struct LocalArguments {
    #[command(flatten)]
    resources: ResourceArguments,

    /// Give up on a position after this long, such as 90s, 10m or 2h
    #[arg(long, env = "CROSSCRAM_TIME_LIMIT", value_name = "TIME", value_parser = read_time)]
    pub time_limit: Option<Duration>,

    /// The folder that keeps what is proved [default: CROSSCRAM_STORE, or else one in your data
    /// directory]
    // Not `env`, as then the variable would conflict with --no-store.
    #[arg(long, value_name = "DIR")]
    store: Option<PathBuf>,

    /// Neither read nor keep results on disk
    #[arg(long, conflicts_with = "store")]
    no_store: bool,
}

/// Answers questions within this process.
pub struct Session {
    client: Client,
    time_limit: Option<Duration>,
    is_stored: bool,
    /// What exact values may take, beside the search.
    pub valuer_limits: Limits,
}

impl LocalArguments {
    /// Does the work, and saves what was proved however it ends.
    pub async fn run(
        &self,
        work: impl AsyncFnOnce(&Session) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        self.run_with(self.resources.resolve(), work).await
    }

    /// The same, for work that also needs exact values. They get a quarter of the memory.
    pub async fn run_beside_valuer(
        &self,
        work: impl AsyncFnOnce(&Session) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let all = self.resources.resolve();
        let memory = all.memory - self.valuer_limits().resources.memory;
        self.run_with(Resources { memory, ..all }, work).await
    }

    /// The limits for work that needs no search.
    pub fn limits(&self) -> Limits {
        Limits { resources: self.resources.resolve(), time: self.time_limit }
    }

    pub fn valuer_limits(&self) -> Limits {
        let mut limits = self.limits();
        limits.resources.memory /= 4;
        limits
    }

    async fn run_with(
        &self,
        resources: Resources,
        work: impl AsyncFnOnce(&Session) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let mut signals = Signals::listen()?;
        let on_disk = self.open_store()?;
        let is_stored = on_disk.is_some();
        let store = on_disk.unwrap_or_else(Store::in_memory);
        let local = Local::start(store, games::all(), resources).map_err(Failure::failed)?;
        let session = Session {
            client: local.client(),
            time_limit: self.time_limit,
            is_stored,
            valuer_limits: self.valuer_limits(),
        };
        let result = tokio::select! {
            biased;
            signal = signals.next() => {
                Err(Failure::Stopped(signal, format!("stopped{}", session.how_to_resume())))
            }
            result = work(&session) => result,
        };
        tokio::select! {
            stopped = local.stop() => stopped.map_err(Failure::failed).and(result),
            // What is in the store is safe, so a second Ctrl-C need not wait for the running job.
            signal = signals.next() => std::process::exit(signal.exit_status().into()),
        }
    }

    fn open_store(&self) -> Result<Option<Store>, Failure> {
        if self.no_store {
            return Ok(None);
        }
        let variable = env::var_os("CROSSCRAM_STORE").filter(|folder| !folder.is_empty());
        if let Some(folder) = self.store.clone().or(variable.map(PathBuf::from)) {
            return Store::open(&folder).map(Some).map_err(Failure::failed);
        }
        let opened = match ProjectDirs::from("", "", "crosscram") {
            Some(folders) => {
                Store::open(&folders.data_dir().join("store")).map_err(Failure::failed)
            }
            None => Err(Failure::failed("there is no home directory to keep a store in")),
        };
        let warn = |cause: &Failure| {
            output::note(format_args!("warning: {cause}; going on without a store"));
        };
        Ok(opened.inspect_err(warn).ok())
    }
}

impl Session {
    pub fn client(&self) -> &Client {
        &self.client
    }

    /// Works on a question until it ends, or until the time limit, which leaves it open.
    pub async fn ask(&self, request: SubmitRequest) -> Result<QuestionState, Failure> {
        let state = self.client.submit(request).await?;
        progress::follow_for(&self.client, state, self.time_limit).await
    }

    /// Frees the worker from a question that is still open. One without a number never had it.
    pub async fn abandon(&self, state: &QuestionState) -> Result<(), Failure> {
        if state.id != 0 {
            self.client.cancel(state.id).await?;
        }
        Ok(())
    }

    /// Succeeds if [`ask`](Self::ask) got its answer.
    pub fn check(&self, state: &QuestionState) -> Result<(), Failure> {
        match self.time_limit {
            Some(limit) if state.phase() == Phase::Open => {
                let (limit, advice) = (humantime::format_duration(limit), self.how_to_resume());
                Err(Failure::Limit(format!("the time limit of {limit} was reached{advice}")))
            }
            _ => answer::check(state),
        }
    }

    fn how_to_resume(&self) -> &'static str {
        if self.is_stored {
            "; what was proved is stored, and the same command resumes"
        } else {
            ""
        }
    }
}

/// A bare number is in seconds.
pub fn read_time(text: &str) -> Result<Duration, &'static str> {
    let time = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text).ok(),
    };
    time.filter(|time| !time.is_zero()).ok_or("expected a time above zero, such as 90s, 10m or 2h")
}
