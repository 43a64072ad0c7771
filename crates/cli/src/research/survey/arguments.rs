//! The options of a survey: its limits, its assumptions, and where it searches.

use std::cell::Cell;
use std::path::PathBuf;
use std::time::Duration;

use bytesize::ByteSize;
use crosscram_protocol::Client;
use crosscram_theory::{Claim, Ground, Size, Turn, read_assumptions};

use super::Survey;
use crate::failure::Failure;
use crate::local::{LocalArguments, Session, read_time};
use crate::remote::RemoteArguments;
use crate::signals::Signals;
use crate::{input, output};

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
