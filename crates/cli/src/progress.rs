//! Follows a question: a bar on a terminal, and a line now and then anywhere else.

use std::time::{Duration, Instant};

use crosscram_protocol::Client;
use crosscram_protocol::v1::{MoveStatus, Phase, QuestionState, RootState};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::failure::Failure;
use crate::{figures, output, synchronized};

/// Quick answers show no progress at all.
const BAR_DELAY: Duration = Duration::from_millis(400);
/// Lines come further and further apart, from the first of these to the second.
const LINE_GAPS: (Duration, Duration) = (Duration::from_secs(3), Duration::from_secs(60));
const BAR_STEPS: u64 = 1000;

/// Shows the question's progress, and returns its final state.
pub async fn follow(client: &Client, state: QuestionState) -> Result<QuestionState, Failure> {
    let mut meter = None;
    let show = |state: &QuestionState| {
        let done = state.nodes as f64;
        let share = state.estimated_nodes_left.map_or(0.0, |left| done / (done + left));
        let status = format!("{}: {}", state.title, proved(state));
        meter.get_or_insert_with(Meter::new).show(&status, &pace(state), share);
    };
    until_ended(client, state, show).await
}

/// Returns the question's final state, and passes on those before it.
pub async fn until_ended(
    client: &Client,
    mut state: QuestionState,
    mut see: impl FnMut(&QuestionState),
) -> Result<QuestionState, Failure> {
    let mut watch = None;
    while state.phase() == Phase::Open {
        see(&state);
        let next = watch.get_or_insert_with(|| client.watch(state.id)).next().await;
        state = next.ok_or_else(|| Failure::failed("the coordinator stopped answering"))??;
    }
    Ok(state)
}

/// As [`follow`], but returns the open state once the time is up.
pub async fn follow_for(
    client: &Client,
    state: QuestionState,
    time: Option<Duration>,
) -> Result<QuestionState, Failure> {
    let id = state.id;
    match tokio::time::timeout(time.unwrap_or(Duration::MAX), follow(client, state)).await {
        Ok(ended) => ended,
        Err(_) => Ok(client.question(id).await?),
    }
}

/// Shows how some work is getting on, once it has turned out to be slow.
pub struct Meter {
    bar: ProgressBar,
    started: Instant,
    next_line: Duration,
}

impl Meter {
    pub fn new() -> Self {
        Self::with_template("{bar:20} {prefix}\n{wide_msg}")
    }

    /// For work of unknown length.
    pub fn without_bar() -> Self {
        Self::with_template("{spinner} {prefix}  {wide_msg}")
    }

    fn with_template(template: &str) -> Self {
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let bar =
            ProgressBar::new(BAR_STEPS).with_style(style).with_finish(ProgressFinish::AndClear);
        Self { bar, started: Instant::now(), next_line: LINE_GAPS.0 }
    }

    /// `share` is the part of the work that is done.
    pub fn show(&mut self, status: &str, pace: &str, share: f64) {
        let elapsed = self.started.elapsed();
        if self.bar.is_hidden() {
            if elapsed >= self.next_line {
                self.next_line = elapsed + (elapsed / 10).clamp(LINE_GAPS.0, LINE_GAPS.1);
                output::note(format_args!("{status}; {pace}"));
            }
        } else if elapsed >= BAR_DELAY {
            self.bar.set_prefix(pace.to_owned());
            self.bar.set_message(status.to_owned());
            self.bar.set_position((share * BAR_STEPS as f64) as u64);
        }
    }
}

/// What is proved so far, for each player who starts.
pub fn proved(state: &QuestionState) -> String {
    let describe =
        if synchronized::is_asked(state) { synchronized::proved } else { proved_of_root };
    state.roots.iter().map(describe).collect::<Vec<_>>().join("; ")
}

fn proved_of_root(root: &RootState) -> String {
    let mover = &root.mover;
    match (&root.winner, &root.winning_move) {
        (Some(winner), Some(name)) => format!("{mover} first: {winner} wins with {name}"),
        (Some(winner), None) => format!("{mover} first: {winner} wins"),
        (None, _) => format!("{mover} first: {}", refuted(root)),
    }
}

pub fn refuted(root: &RootState) -> String {
    if root.moves.is_empty() {
        return "not known".to_owned();
    }
    let refuted = root.moves.iter().filter(|first| first.status() == MoveStatus::Refuted);
    format!("{} of {} moves refuted", refuted.count(), root.moves.len())
}

/// The work so far, its speed, and a guess at the rest.
pub fn pace(state: &QuestionState) -> String {
    let speed = if state.running_jobs == 0 && state.nodes_per_second < 1.0 {
        "waiting for a worker".to_owned()
    } else {
        format!("{} nodes/s", figures::count(state.nodes_per_second))
    };
    let left =
        state.estimated_nodes_left.map(|left| format!(", perhaps {} to go", figures::count(left)));
    format!("{}, {speed}{}", figures::cost(state), left.unwrap_or_default())
}
