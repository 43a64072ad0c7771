//! `solve --batch` for positional games: each line is a size or the name of a file.

use serde_json::json;

use crate::failure::Failure;
use crate::local::{LocalArguments, Session};
use crate::output;
use crate::question::QuestionArguments;

/// Answers every line of these named texts that it can, in order. Bad input outranks a limit.
pub async fn solve_batch(
    files: &[(String, String)],
    question: &QuestionArguments,
    local: &LocalArguments,
    json: bool,
) -> Result<(), Failure> {
    let work = async |session: &Session| {
        let mut result = Ok(());
        for (name, text) in files {
            let lines = text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'));
            for (number, line) in (1..).zip(lines.map(str::trim)) {
                if line.is_empty() || line.starts_with(['#', '%']) {
                    continue;
                }
                let failure = match question.read_positional(line) {
                    Ok(asked) => {
                        let asked = asked.expect("--game names a positional game");
                        asked.solve_in(session, local.time_limit, json, Some(number)).await.err()
                    }
                    Err(failure) if json => {
                        let error = failure.to_string();
                        output::json(
                            &json!({ "first_player_wins": null, "line": number, "error": error }),
                        )?;
                        Some(failure)
                    }
                    Err(failure) => Some(failure),
                };
                let Some(failure) = failure else { continue };
                let summary = "not every position has an answer".to_owned();
                result = match failure {
                    Failure::BadInput(_) => Err(Failure::BadInput(summary)),
                    Failure::Limit(_) => result.and(Err(Failure::Limit(summary))),
                    _ => return Err(failure),
                };
                failure.at(format_args!("{name}, line {number}")).report();
            }
        }
        result
    };
    local.run(work).await
}
