//! Runs exact arithmetic beside the clock and the progress line.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use crosscram_search::{Control, Resources};
use crosscram_theory::{Valuer, ValuerError};
use crosscram_values::ValueError;
use tokio::sync::oneshot;

use crate::failure::Failure;
use crate::figures;
use crate::local::read_time;
use crate::progress::Meter;
use crate::resources::ResourceArguments;

/// The arithmetic recurses as deep as a form is nested.
const STACK_BYTES: usize = 256 << 20;
const TICK: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct ExactArguments {
    #[command(flatten)]
    resources: ResourceArguments,

    /// Give up after this long, such as 90s, 10m or 2h
    #[arg(long, env = "CROSSCRAM_TIME_LIMIT", value_name = "TIME", value_parser = read_time)]
    time_limit: Option<Duration>,
}

/// What some exact work may use.
#[derive(Clone, Copy)]
pub struct Limits {
    pub resources: Resources,
    pub time: Option<Duration>,
}

/// A result, with what it took.
pub struct Timed<T> {
    pub result: T,
    pub nodes: u64,
    pub seconds: f64,
}

impl<T> Timed<T> {
    pub fn cost(&self) -> String {
        format!("{} positions, {}", figures::count(self.nodes as f64), figures::time(self.seconds))
    }
}

impl ExactArguments {
    pub fn limits(&self) -> Limits {
        Limits { resources: self.resources.resolve(), time: self.time_limit }
    }
}

/// Stops the work when whoever waits for it gives up.
pub struct Watched(pub Arc<Control>);

impl Drop for Watched {
    fn drop(&mut self) {
        self.0.stop();
    }
}

/// Starts work on a thread that does not keep the process alive.
pub fn spawn<T: Send + 'static>(
    work: impl FnOnce(&Control) -> T + Send + 'static,
) -> Result<(Watched, impl Future<Output = Result<T, Failure>>), Failure> {
    let (control, (sender, receiver)) = (Arc::new(Control::default()), oneshot::channel());
    let watched = Watched(Arc::clone(&control));
    let builder = thread::Builder::new().stack_size(STACK_BYTES);
    builder
        .spawn(move || sender.send(work(&control)).ok().unwrap_or(()))
        .map_err(Failure::failed)?;
    Ok((watched, async { receiver.await.map_err(|_| Failure::failed("the work broke off")) }))
}

impl Limits {
    /// Does the work with a new valuer.
    pub async fn run<T: Send + 'static>(
        self,
        title: &str,
        work: impl FnOnce(&mut Valuer, &Control) -> Result<T, ValuerError> + Send + 'static,
    ) -> Result<Timed<T>, Failure> {
        let (started, mut meter) = (Instant::now(), Meter::without_bar());
        let (control, done) =
            spawn(move |control| work(&mut Valuer::new(self.resources)?, control))?;
        let mut done = std::pin::pin!(done);
        loop {
            let left = self.time.map_or(TICK, |limit| limit.saturating_sub(started.elapsed()));
            let result = tokio::time::timeout(left.min(TICK), &mut done).await;
            let timed = Timed {
                result: (),
                nodes: control.0.nodes(),
                seconds: started.elapsed().as_secs_f64(),
            };
            match (result, self.time) {
                (Ok(result), _) => {
                    return Ok(Timed {
                        result: result??,
                        nodes: timed.nodes,
                        seconds: timed.seconds,
                    });
                }
                (Err(_), Some(limit)) if left.is_zero() => {
                    let limit = humantime::format_duration(limit);
                    return Err(Failure::Limit(format!("the time limit of {limit} was reached")));
                }
                (Err(_), _) => meter.show(title, &timed.cost(), 0.0),
            }
        }
    }
}

impl From<ValuerError> for Failure {
    fn from(error: ValuerError) -> Self {
        match error {
            ValuerError::BadInput(message) => Self::BadInput(message),
            ValuerError::Value(ValueError::Full) => {
                Self::Limit("the exact value needs more memory than --memory allows".to_owned())
            }
            _ => Self::Limit(error.to_string()),
        }
    }
}
