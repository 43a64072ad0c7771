//! `crosscram solve --proof`. A certificate comes from the search, so no shortcut is tried.

use std::path::Path;
use std::time::{Duration, Instant};

use super::Arguments;
use crate::answer::{self};
use crate::certificate::{self, Destination};
use crate::failure::Failure;
use crate::local::Session;

pub async fn run(arguments: &Arguments, position: &str, path: &Path) -> Result<(), Failure> {
    let request = arguments.question.read(position)?;
    certificate::require_support(&request)?;
    let destination = Destination::file(path)?;
    let time_limit = arguments.local.limits().time.unwrap_or(Duration::MAX);
    let work = async |session: &Session| {
        let started = Instant::now();
        let state = session.ask(request.clone()).await?;
        let checked = session.check(&state);
        answer::show(&state, &checked, arguments.json)?;
        checked?;

        let statements = certificate::statements(&request, &state)?;
        let left = time_limit.saturating_sub(started.elapsed());
        certificate::write_within(left, session.client(), state.id, statements, destination).await
    };
    arguments.local.run(work).await
}
