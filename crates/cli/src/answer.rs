//! A question's answer, for people and as JSON.

use crosscram_protocol::v1::{Phase, QuestionState, RootState};
use serde::Serialize;

use crate::failure::Failure;
use crate::{figures, output, positional, progress, synchronized};

/// The JSON form. Scripts depend on it, so fields are only ever added.
#[derive(Serialize)]
pub struct Answer<'a> {
    outcome: Option<&'static str>,
    vertical_first: Option<Half<'a>>,
    horizontal_first: Option<Half<'a>>,
    #[serde(flatten)]
    positional: Option<positional::Verdict<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    aims: Option<Vec<synchronized::Aim<'a>>>,
    #[serde(flatten)]
    pub facts: Facts<'a>,
}

/// The fields that end the JSON of every game.
#[derive(Serialize)]
pub struct Facts<'a> {
    nodes: u64,
    jobs: u64,
    seconds: f64,
    position: &'a str,
    state: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    estimated_nodes_left: Option<f64>,
    /// The question's number at a coordinator.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<u64>,
    /// The position's line in a batch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// Why there is no answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

impl<'a> Facts<'a> {
    pub fn of(state: &'a QuestionState, checked: &Result<(), Failure>) -> Self {
        Self {
            nodes: state.nodes,
            jobs: state.jobs,
            seconds: (state.seconds * 1e6).round() / 1e6,
            position: &state.title,
            state: phase_name(state),
            estimated_nodes_left: state.estimated_nodes_left.map(f64::round),
            id: None,
            line: None,
            error: checked.as_ref().err().map(ToString::to_string),
        }
    }
}

#[derive(Serialize)]
struct Half<'a> {
    winner: &'a str,
    #[serde(rename = "move")]
    winning_move: Option<&'a str>,
}

impl<'a> Answer<'a> {
    /// The answer of this process, with the result of checking that there is one.
    pub fn local(state: &'a QuestionState, checked: &Result<(), Failure>) -> Self {
        Self {
            outcome: outcome(state).map(|(class, _)| class),
            vertical_first: half(state, "V"),
            horizontal_first: half(state, "H"),
            positional: positional::Verdict::of(state),
            aims: synchronized::is_asked(state).then(|| synchronized::aims(state)),
            facts: Facts::of(state, checked),
        }
    }

    /// What a coordinator knows of a question, which may still be open.
    pub fn remote(state: &'a QuestionState) -> Self {
        let mut answer = Self::local(state, &check(state));
        answer.facts.id = Some(state.id);
        answer
    }
}

fn half<'a>(state: &'a QuestionState, mover: &str) -> Option<Half<'a>> {
    let root =
        state.roots.iter().find(|root| root.mover == mover && !synchronized::is_asked(state))?;
    Some(Half { winner: root.winner.as_deref()?, winning_move: root.winning_move.as_deref() })
}

/// The outcome class and its meaning, once both halves are proved.
pub fn outcome(state: &QuestionState) -> Option<(&'static str, &'static str)> {
    if synchronized::is_asked(state) {
        return synchronized::outcome(state);
    }
    match (half(state, "V")?.winner, half(state, "H")?.winner) {
        ("V", "V") => Some(("V", "Vertical (Left) wins whoever starts")),
        ("H", "H") => Some(("H", "Horizontal (Right) wins whoever starts")),
        ("V", "H") => Some(("N", "The first player wins")),
        ("H", "V") => Some(("P", "The second player wins")),
        _ => None,
    }
}

pub fn phase_name(state: &QuestionState) -> &'static str {
    match state.phase() {
        Phase::Open => "open",
        Phase::Answered => "answered",
        Phase::Failed => "failed",
        Phase::Cancelled => "cancelled",
        Phase::Unspecified => "unknown",
    }
}

/// Fails if the question has ended without its answer.
pub fn check(state: &QuestionState) -> Result<(), Failure> {
    match state.phase() {
        Phase::Open | Phase::Answered => Ok(()),
        Phase::Failed => Err(Failure::failed(&state.failure)),
        Phase::Cancelled => Err(Failure::failed("the question was cancelled")),
        Phase::Unspecified => Err(Failure::failed("the coordinator is from a newer release")),
    }
}

pub fn player_name(player: &str) -> &str {
    match player {
        "V" => "Vertical (Left)",
        "H" => "Horizontal (Right)",
        other => other,
    }
}

/// Prints the board, then the sentences. What the answer took goes to stderr.
pub fn print_board(state: &QuestionState, sentences: &[String]) -> Result<(), Failure> {
    output::line(format_args!("{}\n\n{}\n\n{}", state.title, state.drawing, sentences.join("\n")))?;
    let is_open = state.phase() == Phase::Open && state.id != 0;
    output::note(if is_open { progress::pace(state) } else { figures::cost(state) });
    Ok(())
}

/// Prints this process's answer, as JSON or for people.
pub fn show(
    state: &QuestionState,
    checked: &Result<(), Failure>,
    json: bool,
) -> Result<(), Failure> {
    if json { output::json(&Answer::local(state, checked)) } else { print(state) }
}

/// Prints all that is proved, for people.
pub fn print(state: &QuestionState) -> Result<(), Failure> {
    if let Some(sentence) = positional::sentence(state) {
        return print_board(state, &[sentence]);
    }
    let class = outcome(state).map(|(class, meaning)| format!("{meaning}: outcome class {class}."));
    let sentence = if synchronized::is_asked(state) { synchronized::sentence } else { sentence };
    let sentences: Vec<String> =
        class.into_iter().chain(state.roots.iter().map(sentence)).collect();
    print_board(state, &sentences)
}

fn sentence(root: &RootState) -> String {
    let mover = player_name(&root.mover);
    match (&root.winner, &root.winning_move) {
        (Some(winner), _) if *winner != root.mover => {
            format!("Moving first, {mover} loses: {} wins.", player_name(winner))
        }
        (Some(_), Some(name)) => format!("Moving first, {mover} wins with {name}."),
        (Some(_), None) => format!("Moving first, {mover} wins."),
        (None, _) if root.moves.is_empty() => format!("With {mover} first, it is unsettled."),
        (None, _) => format!("With {mover} first, it is unsettled: {}.", progress::refuted(root)),
    }
}

/// The answer on one line, led by the outcome class where there is one.
pub fn one_line(state: &QuestionState) -> String {
    match outcome(state) {
        Some((class, _)) => format!("{class}  ({})", progress::proved(state)),
        None => progress::proved(state),
    }
}
