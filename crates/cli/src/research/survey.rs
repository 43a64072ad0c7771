//! Settles many rectangles: by rules where it can, and otherwise by search, here or on a cluster.

mod arguments;

use std::cell::Cell;
use std::time::{Duration, Instant};

use crosscram_domineering::Written;
use crosscram_protocol::Client;
use crosscram_protocol::v1::{Phase, SubmitRequest};
use crosscram_search::Resources;
use crosscram_theory::{Claim, Ground, Outcomes, OutcomesError, Plan, Size, Task, Turn, Valuer};

pub use self::arguments::{DEFAULT_TOTAL_TIME, SurveyArguments};
use super::exact;
use crate::failure::Failure;
use crate::progress::{self, Meter};
use crate::{answer, figures, games};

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
        figures::work(self.nodes, self.jobs, self.started.elapsed().as_secs_f64())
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
        let state = client.submit(request).await?;
        let id = state.id;
        running.set(Some(id));
        let ended = progress::until_ended(client, state, |_| {});
        let state = match tokio::time::timeout(time, ended).await {
            Ok(ended) => ended?,
            Err(_) => client.cancel(id).await?,
        };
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

impl From<OutcomesError> for Failure {
    fn from(error: OutcomesError) -> Self {
        match error {
            OutcomesError::WrongAssumption(_) => Self::BadInput(error.to_string()),
            OutcomesError::Value(error) => error.into(),
            _ => Self::failed(error),
        }
    }
}
