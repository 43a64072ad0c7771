//! The status page. It has no scripts and no outside assets, and its template escapes all text.

use axum::extract::State;
use axum::http::header;
use axum::response::{Html, IntoResponse, Response};
use crosscram_protocol::figures::{count, time};
use crosscram_protocol::v1::{
    ClusterStatus, MoveStatus, Phase, QuestionState, RootState, WorkerState,
};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::actor::Handle;
use super::metrics::unavailable;

const STYLE: &str = include_str!("page.css");
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'";
const LISTED_WORKERS: usize = 200;

pub(super) async fn serve(State(machine): State<Handle>) -> Response {
    let headers = [(header::CONTENT_SECURITY_POLICY, POLICY), (header::CACHE_CONTROL, "no-store")];
    let status = machine.call(|machine, now| machine.status(now)).await;
    let page = status.map(|status| (headers, Html(page(&status).into_string())));
    page.map_err(unavailable).into_response()
}

fn page(cluster: &ClusterStatus) -> Markup {
    let is_open = |state: &&QuestionState| state.phase() == Phase::Open;
    let (open, ended): (Vec<_>, Vec<_>) = cluster.questions.iter().partition(is_open);
    let busy = cluster.workers.iter().filter(|worker| worker.job.is_some()).count();
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="refresh" content="5";
                title { "Crosscram" }
                style { (PreEscaped(STYLE)) }
            }
            body {
                h1 { "Crosscram" }
                dl.figures {
                    (figure("open questions", &cluster.open_questions.to_string()))
                    (figure("workers busy", &format!("{busy} of {}", cluster.workers.len())))
                    (figure("nodes a second", &count(cluster.nodes_per_second)))
                    (figure("open positions", &count(cluster.open_positions as f64)))
                }
                @if cluster.questions.is_empty() {
                    p { "No question has been asked. Try " code { "crosscram submit 2x31" } "." }
                }
                @for state in open { (question(state)) }
                (workers(&cluster.workers))
                @if !ended.is_empty() { h2 { "Ended" } }
                @for state in ended.iter().rev() { (question(state)) }
            }
        }
    }
}

fn figure(label: &str, value: &str) -> Markup {
    html! { div { dt { (label) } dd { (value) } } }
}

fn question(state: &QuestionState) -> Markup {
    let phase = match state.phase() {
        Phase::Answered => "answered",
        Phase::Failed => "failed",
        Phase::Cancelled => "cancelled",
        Phase::Open | Phase::Unspecified => "open",
    };
    html! {
        section {
            h3 { "Question " (state.id) ": " (state.title) " " span.phase.(phase) { (phase) } }
            p.quiet {
                (count(state.nodes as f64)) " nodes, " (state.jobs) (if state.jobs == 1 { " job, " } else { " jobs, " }) (time(state.seconds))
                @if state.phase() == Phase::Open {
                    "; " (state.running_jobs) " running, " (count(state.nodes_per_second)) " nodes a second"
                }
            }
            @if state.phase() == Phase::Open { p { (work_left(state)) } }
            @if state.phase() == Phase::Failed { p.failure { (state.failure) } }
            div.columns {
                pre { (state.drawing) }
                div { @for root in &state.roots { (half(root)) } }
            }
        }
    }
}

fn work_left(state: &QuestionState) -> String {
    let Some(nodes) = state.estimated_nodes_left else { return "Work left: not known yet.".into() };
    let at_this_speed = (state.nodes_per_second >= 1.0)
        .then(|| format!(", or {} at this speed", rough_time(nodes / state.nodes_per_second)));
    format!(
        "Work left: roughly {} nodes{}. This assumes that the moves now favoured win, and can be \
         wrong by a factor of ten or more.",
        count(nodes),
        at_this_speed.unwrap_or_default()
    )
}

fn rough_time(seconds: f64) -> String {
    let units =
        [("years", 365.25 * 86_400.0), ("days", 86_400.0), ("hours", 3600.0), ("minutes", 60.0)];
    let (unit, length) =
        units.into_iter().find(|unit| seconds >= 2.0 * unit.1).unwrap_or(("seconds", 1.0));
    format!("{} {unit}", count((seconds / length).max(2.0)))
}

fn half(root: &RootState) -> Markup {
    let label = |status| match status {
        MoveStatus::Winning => "winning",
        MoveStatus::Refuted => "refuted",
        MoveStatus::Open | MoveStatus::Unspecified => "open",
    };
    let tally = |status| root.moves.iter().filter(|first| first.status() == status).count();
    html! {
        h4 {
            (root.mover) " first: "
            @match (&root.winner, &root.winning_move) {
                (Some(winner), Some(name)) => { (winner) " wins with " (name) }
                (Some(winner), None) => { (winner) " wins" }
                (None, _) => "unsettled",
            }
            span.quiet {
                @for status in [MoveStatus::Winning, MoveStatus::Refuted, MoveStatus::Open] {
                    " · " (tally(status)) " " (label(status))
                }
            }
        }
        ul.moves {
            @for first in &root.moves {
                li.(label(first.status())) title=(label(first.status())) { (first.name) }
            }
        }
    }
}

fn workers(workers: &[WorkerState]) -> Markup {
    html! {
        h2 { "Workers" }
        @if workers.is_empty() {
            p { "None is connected. Start one with " code { "crosscram worker" } "." }
        } @else {
            table {
                tr { @for heading in ["Name", "Threads", "Nodes", "Jobs", "Question", "Now"] { th { (heading) } } }
                @for worker in workers.iter().take(LISTED_WORKERS) {
                    tr {
                        td { (worker.name) }
                        td { (worker.threads) }
                        td { (count(worker.nodes as f64)) }
                        td { (worker.jobs) }
                        td { @if let Some(id) = worker.question { (id) } }
                        td.job { (if worker.draining { "draining" } else { worker.job.as_deref().unwrap_or("idle") }) }
                    }
                }
            }
            @if workers.len() > LISTED_WORKERS {
                p.quiet { "And " (workers.len() - LISTED_WORKERS) " more, which " code { "crosscram status" } " lists." }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crosscram_protocol::v1::FirstMove;

    use super::*;

    #[test]
    fn all_text_stays_text() {
        let text = || "<i>\"&".to_owned();
        let moves = vec![FirstMove { name: text(), status: 0 }];
        let root = RootState {
            mover: text(),
            opponent: text(),
            winner: Some(text()),
            winning_move: Some(text()),
            moves,
        };
        let (phase, roots) = (Phase::Failed.into(), vec![root]);
        let question = QuestionState {
            title: text(),
            drawing: text(),
            failure: text(),
            phase,
            roots,
            ..Default::default()
        };
        let worker = WorkerState { name: text(), job: Some(text()), ..Default::default() };
        let cluster = ClusterStatus {
            questions: vec![question],
            workers: vec![worker],
            ..Default::default()
        };
        let page = page(&cluster).into_string();
        assert!(!page.contains("<i>"));
        assert_eq!(page.matches("&lt;i&gt;&quot;&amp;").count(), 9);
    }
}
