//! Settles many rectangles: by rules where it can, and otherwise by search, here or on a cluster.

use std::cell::Cell;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use crosscram_domineering::Written;
use crosscram_protocol::Client;
use crosscram_protocol::v1::{Phase, QuestionState, SubmitRequest};
use crosscram_search::Resources;
use crosscram_theory::{
    Claim, Ground, Outcomes, OutcomesError, Plan, Size, Task, Turn, Valuer, read_assumptions,
};

use super::exact;
use crate::failure::Failure;
use crate::local::{LocalArguments, Session, read_time};
use crate::progress::Meter;
use crate::remote::RemoteArguments;
use crate::signals::Signals;
use crate::{answer, figures, games, input, output};

const FILE_LIMIT: ByteSize = ByteSize::mib(1);
/// Some boards would take years, so there is always a limit.
pub const DEFAULT_TOTAL_TIME: Duration = Duration::from_secs(120);

#[derive(clap::Args)]
#[command(mut_arg("time_limit", |limit| limit.help("Give up on a board after this long")))]
#[command(mut_arg("coordinator", |url| {
    url.env(None).help("Search on the cluster at this address, and not on this machine")
}))]
pub struct SurveyArguments {
    /// Take the classes in this file on trust, one a line, such as `9x9 N`
    #[arg(long, value_name = "FILE")]
    assume: Vec<PathBuf>,

    /// Stop all work after this long [default: 2m, unless there is a --time-limit]
    #[arg(long, value_name = "TIME", value_parser = read_time)]
    total_time: Option<Duration>,

    #[command(flatten)]
    pub local: LocalArguments,

    #[command(flatten)]
    remote: RemoteArguments,
}

/// The work on a set of claims, and what has come of it.
pub struct Survey {
    pub outcomes: Outcomes,
    pub nodes: u64,
    pub jobs: u64,
    pub started: Instant,
    wanted: Vec<Claim>,
    /// Away on another thread during a valuation.
    valuer: Option<Valuer>,
}

impl SurveyArguments {
    /// Settles both halves of each board, as far as the limits allow, and then concludes while
    /// the workers are still there.
    pub async fn settle(
        &self,
        boards: &[Size],
        conclude: impl AsyncFnOnce(&Survey, &Client) -> Result<(), Failure>,
    ) -> Result<Survey, Failure> {
        let halves = |&size| [Turn::First, Turn::Second].map(|turn| Claim { size, turn });
        let wanted = boards.iter().flat_map(halves).collect();
        let mut survey = Survey::new(wanted, self.local.valuer_limits().resources)?;
        for path in &self.assume {
            let (name, text) = (input::name(path), input::read(path, FILE_LIMIT)?);
            let claims =
                read_assumptions(&text).map_err(|cause| Failure::BadInput(cause).at(&name))?;
            for (line, claim) in claims {
                survey.outcomes.learn(claim, Ground::Assumed(format!("{name}, line {line}")))?;
            }
        }

        let for_each = self.local.time_limit;
        let in_all = self.total_time.or(for_each.is_none().then_some(DEFAULT_TOTAL_TIME));
        let limits = [for_each, in_all].map(|limit| limit.unwrap_or(Duration::MAX));
        let running = Cell::new(None);
        let work = async |client: &Client| {
            survey.work(client, limits, &running).await?;
            conclude(&survey, client).await
        };
        if self.remote.is_given() {
            let (client, mut signals) = (self.remote.client()?, Signals::listen()?);
            if client.status().await?.workers.is_empty() {
                output::note(
                    "warning: the cluster has no worker, so searches will run out of time",
                );
            }
            tokio::select! {
                result = work(&client) => result?,
                signal = signals.next() => {
                    if let Some(id) = running.get() {
                        client.cancel(id).await?;
                    }
                    return Err(Failure::Stopped(signal, "stopped; what was proved is stored".into()));
                }
            }
        } else {
            self.local
                .run_beside_valuer(async |session: &Session| work(session.client()).await)
                .await?;
        }
        Ok(survey)
    }

    /// The time that the user's own limits give to a further round of work on this many boards.
    pub fn time_for(&self, boards: usize) -> Duration {
        let for_them =
            self.local.time_limit.and_then(|each| each.checked_mul(boards.max(1) as u32));
        for_them.into_iter().chain(self.total_time).min().unwrap_or(Duration::MAX)
    }
}

impl Survey {
    pub fn new(wanted: Vec<Claim>, for_values: Resources) -> Result<Self, Failure> {
        let outcomes = Outcomes::new(&wanted.iter().map(|claim| claim.size).collect::<Vec<_>>());
        let valuer = Some(Valuer::new(for_values)?);
        Ok(Self { outcomes, nodes: 0, jobs: 0, started: Instant::now(), wanted, valuer })
    }

    pub fn valuer(&mut self) -> &mut Valuer {
        self.valuer.as_mut().expect("every valuation is waited for")
    }

    pub fn cost(&self) -> String {
        let (nodes, jobs) = (figures::count(self.nodes as f64), figures::counted(self.jobs, "job"));
        format!("{nodes} nodes, {jobs}, {}", figures::time(self.started.elapsed().as_secs_f64()))
    }

    /// Works within the limits for each board and in all. `running` names any open question.
    pub async fn work(
        &mut self,
        client: &Client,
        [for_each, in_all]: [Duration; 2],
        running: &Cell<Option<u64>>,
    ) -> Result<(), Failure> {
        let (mut plan, mut meter) =
            (Plan::new(self.wanted.iter().copied(), for_each), Meter::new());
        while let Some((task, time)) = plan.next(&self.outcomes) {
            let time = time.min(in_all.saturating_sub(self.started.elapsed()));
            if time.is_zero() {
                break;
            }
            let (Task::Value(size) | Task::Search(size), share) = (task, plan.share_settled());
            let status = format!("{:.0}% settled; trying {size}", (100.0 * share).floor());
            let (begun, so_far) = (Instant::now(), self.started);
            let show_progress = async {
                loop {
                    meter.show(&status, &figures::time(so_far.elapsed().as_secs_f64()), share);
                    tokio::time::sleep(Duration::from_millis(250)).await;
                }
            };
            let work = async {
                match task {
                    Task::Value(size) => self.value(size, time).await,
                    Task::Search(size) => self.search(client, size, time, running).await,
                }
            };
            tokio::select! {
                result = work => result?,
                () = show_progress => {}
            }
            plan.spend(task, begun.elapsed());
        }
        Ok(())
    }

    async fn value(&mut self, size: Size, time: Duration) -> Result<(), Failure> {
        let mut valuer = self.valuer.take().expect("every valuation is waited for");
        let (control, done) =
            exact::spawn(move |control| (valuer.value(&size.grid(), control), valuer))?;
        let stop_in_time = async {
            tokio::time::sleep(time).await;
            control.0.stop();
            std::future::pending().await
        };
        let (value, valuer) =
            tokio::select! { done = done => done?, never = stop_in_time => never };
        self.nodes += control.0.nodes();
        let valuer = self.valuer.insert(valuer);
        // Values only spare searches, so running out of time or memory for one is no failure.
        match value.map(|value| self.outcomes.learn_value(size, value, valuer)) {
            Err(_) | Ok(Err(OutcomesError::Value(_))) => Ok(()),
            Ok(learnt) => Ok(learnt?),
        }
    }

    async fn search(
        &mut self,
        client: &Client,
        size: Size,
        time: Duration,
        running: &Cell<Option<u64>>,
    ) -> Result<(), Failure> {
        let request = SubmitRequest {
            game: games::DEFAULT.to_owned(),
            position: size.to_string(),
            first: Some("H".to_owned()),
            ..SubmitRequest::default()
        };
        let mut state = client.submit(request).await?;
        running.set(Some(state.id));
        if state.phase() == Phase::Open {
            state = match tokio::time::timeout(time, ended(client, state.id)).await {
                Ok(ended) => ended?,
                Err(_) => client.cancel(state.id).await?,
            };
        }
        running.set(None);
        (self.nodes, self.jobs) = (self.nodes + state.nodes, self.jobs + state.jobs);
        if state.phase() == Phase::Cancelled {
            return Ok(());
        }
        answer::check(&state).map_err(|failure| failure.at(size))?;
        let (claim, root) = (Claim { size, turn: Turn::First }, &state.roots[0]);
        let square = match &root.winning_move {
            Some(name) => Some(Written::read(&size.to_string(), name)?.terms()[0].dominoes[0][0]),
            None => None,
        };
        let claim = match root.winner() {
            "H" => claim,
            "V" => claim.denial(),
            _ => return Err(Failure::failed(format_args!("{size}: the answer names no winner"))),
        };
        Ok(self.outcomes.learn(claim, Ground::Search(square))?)
    }
}

async fn ended(client: &Client, id: u64) -> Result<QuestionState, Failure> {
    let mut watch = client.watch(id);
    while let Some(state) = watch.next().await.transpose()? {
        if state.phase() != Phase::Open {
            return Ok(state);
        }
    }
    Err(Failure::failed("the coordinator stopped answering"))
}

impl From<OutcomesError> for Failure {
    fn from(error: OutcomesError) -> Self {
        match error {
            OutcomesError::WrongAssumption(_) => Self::BadInput(error.to_string()),
            OutcomesError::Value(error) => error.into(),
            _ => Self::failed(error),
        }
    }
}
