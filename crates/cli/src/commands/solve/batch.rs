//! `crosscram solve --batch`

use std::path::PathBuf;

use bytesize::ByteSize;
use crosscram_domineering::{BatchLine, read_batch};
use crosscram_protocol::printable;
use crosscram_protocol::v1::QuestionState;
use serde_json::json;

use super::{Arguments, beyond};
use crate::answer::{self, Answer};
use crate::failure::Failure;
use crate::local::Session;
use crate::{figures, input, output, positional, question};

const FILE_LIMIT: ByteSize = ByteSize::mib(16);

/// Answers every line that it can, in order, and then fails as the gravest of the others did.
pub async fn run(arguments: &Arguments) -> Result<(), Failure> {
    let read = |path: &PathBuf| Ok((input::name(path), input::read(path, FILE_LIMIT)?));
    let files = arguments.batch.iter().map(read).collect::<Result<Vec<_>, Failure>>()?;
    if arguments.question.is_positional()? {
        return positional::solve_batch(
            &files,
            &arguments.question,
            &arguments.local,
            arguments.json,
        )
        .await;
    }
    let mut lines = Vec::new();
    for (name, text) in &files {
        let batch = read_batch(text);
        if batch.is_empty() {
            return Err(Failure::BadInput(format!("{name}: there is no position in the file")));
        }
        for line in batch {
            if line.is_heading {
                let (number, text) = (line.number, printable(&line.position));
                output::note(format_args!("{name}, line {number}: skipping the heading `{text}`"));
            } else {
                lines.push((name, line));
            }
        }
    }

    let work = async |session: &Session| {
        let mut gravest: Option<Failure> = None;
        let mut unanswered = 0;
        for (name, line) in &lines {
            if let Some(failure) = solve_line(arguments, session, line).await? {
                let failure = failure.at(format_args!("{name}, line {}", line.number));
                failure.report();
                unanswered += 1;
                gravest = gravest.into_iter().chain([failure]).max_by_key(gravity);
            }
            // Lines that need no search would otherwise keep Ctrl-C waiting.
            tokio::task::yield_now().await;
        }
        let total = figures::counted(lines.len() as u64, "position");
        let summary = format!("{unanswered} of {total} had an error");
        match gravest {
            None => Ok(()),
            Some(Failure::BadInput(_)) => Err(Failure::BadInput(summary)),
            Some(Failure::Limit(_)) => Err(Failure::Limit(summary)),
            Some(_) => Err(Failure::Failed(summary)),
        }
    };
    if lines.iter().any(|(_, line)| question::may_need_values(&line.position)) {
        arguments.local.run_beside_valuer(work).await
    } else {
        arguments.local.run(work).await
    }
}

fn gravity(failure: &Failure) -> u8 {
    match failure {
        Failure::Limit(_) => 0,
        Failure::BadInput(_) => 1,
        _ => 2,
    }
}

/// Fails where the file itself expects another answer.
fn check_claims(line: &BatchLine, state: &QuestionState) -> Result<(), Failure> {
    let is_denied = |&&(mover, wins): &&(&str, bool)| {
        let root = state.roots.iter().find(|root| root.mover == mover);
        root.is_some_and(|root| (root.winner() == mover) != wins)
    };
    line.expected.iter().find(is_denied).map_or(Ok(()), |(mover, wins)| {
        let claim = if *wins { "win" } else { "lose" };
        Err(Failure::Failed(format!("the file wrongly expects {mover} to {claim} moving first")))
    })
}

/// Prints the line's result, and returns why it has no answer. An error ends the whole batch.
async fn solve_line(
    arguments: &Arguments,
    session: &Session,
    line: &BatchLine,
) -> Result<Option<Failure>, Failure> {
    let question = match arguments.question.of_line(line) {
        Ok(question) => question,
        Err(failure) => {
            if arguments.json {
                let error = failure.to_string();
                output::json(&json!({ "outcome": null, "line": line.number, "error": error }))?;
            }
            return Ok(Some(failure));
        }
    };
    let (state, checked) = beyond::ask(session, question).await?;
    if checked.is_err() {
        session.abandon(&state).await?;
    }
    let checked = checked.and_then(|()| check_claims(line, &state));
    if arguments.json {
        let mut answer = Answer::local(&state, &checked);
        answer.line = Some(line.number);
        output::json(&answer)?;
    } else {
        output::line(format_args!("{:<8}  {}", state.title, answer::one_line(&state)))?;
    }
    Ok(checked.err())
}
