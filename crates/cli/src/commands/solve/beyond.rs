//! Positions that the search does not take: huge rectangles, and sums with any value in them.

use std::cell::Cell;
use std::time::Duration;

use crosscram_domineering::Written;
use crosscram_protocol::v1::{Phase, QuestionState, RootState, SubmitRequest};
use crosscram_search::Control;
use crosscram_theory::{Claim, Size, Turn, Valuer};
use crosscram_values::Side;

use crate::failure::Failure;
use crate::games;
use crate::local::Session;
use crate::question::{Question, starters};
use crate::research::survey::{DEFAULT_TOTAL_TIME, Survey};

const LONG_STRIP_SQUARES: usize = 128;
const QUICK_RULES_TIME: Duration = Duration::from_secs(1);

/// Answers a question in whichever way suits it, and says whether that is all of the answer.
pub async fn ask(
    session: &Session,
    question: Question,
) -> Result<(QuestionState, Result<(), Failure>), Failure> {
    match question {
        Question::Search(request) => {
            if let Some(state) = by_quick_rules(session, &request).await? {
                return Ok((state, Ok(())));
            }
            let state = session.ask(request).await?;
            let checked = session.check(&state);
            Ok((state, checked))
        }
        Question::Exact(position, starters) => by_values(session, position, starters).await,
        Question::Huge(size, starters) => {
            let time = session.valuer_limits.time.unwrap_or(DEFAULT_TOTAL_TIME);
            by_rules(session, size, &starters, time).await
        }
    }
}

fn letter(side: Side) -> String {
    if side == Side::Left { "V" } else { "H" }.to_owned()
}

fn root(starter: Side, winner: Option<Side>, winning_move: Option<String>) -> RootState {
    let (mover, opponent) = (letter(starter), letter(!starter));
    RootState { mover, opponent, winner: winner.map(letter), winning_move, moves: Vec::new() }
}

fn state(title: String, drawing: String, roots: Vec<RootState>) -> QuestionState {
    let phase =
        if roots.iter().all(|root| root.winner.is_some()) { Phase::Answered } else { Phase::Open };
    let game = games::DEFAULT.to_owned();
    QuestionState { game, title, drawing, roots, phase: phase.into(), ..QuestionState::default() }
}

async fn by_values(
    session: &Session,
    position: Written,
    starters: Vec<Side>,
) -> Result<(QuestionState, Result<(), Failure>), Failure> {
    let (title, drawing) = (position.title(), position.drawing());
    let unsettled = starters.iter().map(|&starter| root(starter, None, None)).collect();
    let work = move |valuer: &mut Valuer, control: &Control| {
        let settle = |starter: Side| {
            let name = valuer.winning_move(&position, starter, control)?;
            Ok(root(starter, Some(if name.is_some() { starter } else { !starter }), name))
        };
        starters.into_iter().map(settle).collect()
    };
    Ok(match session.valuer_limits.run(&title, work).await {
        Ok(timed) => {
            let (nodes, seconds) = (timed.nodes, timed.seconds);
            (QuestionState { nodes, seconds, ..state(title, drawing, timed.result) }, Ok(()))
        }
        Err(failure) => (state(title, drawing, unsettled), Err(failure)),
    })
}

/// A long strip such as 9x40 can be hard to search and yet follow at once from narrow boards.
async fn by_quick_rules(
    session: &Session,
    request: &SubmitRequest,
) -> Result<Option<QuestionState>, Failure> {
    let is_plain = request.game == games::DEFAULT && request.after.is_empty();
    let is_strip = |size: &Size| {
        size.rows * size.columns > LONG_STRIP_SQUARES
            && size.rows.max(size.columns) >= 2 * size.rows.min(size.columns)
    };
    let size = Written::read_size(&request.position).map(|(rows, columns)| Size { rows, columns });
    let Some(size) = size.filter(|size| is_plain && is_strip(size)) else { return Ok(None) };
    let time = session
        .valuer_limits
        .time
        .map_or(QUICK_RULES_TIME, |limit| QUICK_RULES_TIME.min(limit / 10));
    let (state, checked) =
        by_rules(session, size, &starters(request.first.as_deref())?, time).await?;
    Ok(checked.ok().map(|()| state))
}

/// The chain of reasons stands in place of a drawing.
async fn by_rules(
    session: &Session,
    size: Size,
    starters: &[Side],
    time: Duration,
) -> Result<(QuestionState, Result<(), Failure>), Failure> {
    let claim = |&starter: &Side| Claim {
        size,
        turn: if starter == Side::Right { Turn::First } else { Turn::Second },
    };
    let limits = session.valuer_limits;
    let mut survey = Survey::new(starters.iter().map(claim).collect(), limits.resources)?;
    survey.work(session.client(), [Duration::MAX, time], &Cell::default()).await?;

    let (cell, mut roots) = (survey.outcomes.cell(size), Vec::new());
    for &starter in starters {
        let half = cell.halves[starter as usize].as_ref();
        let square = match half.filter(|half| half.winner == starter) {
            Some(half) => half.proof.winning_move(survey.valuer())?,
            None => None,
        };
        // The proof of Vertical's win is about the transposed board.
        let name = square.map(|(line, along)| {
            let squares = [along, along + 1]
                .map(|at| if starter == Side::Right { (line, at) } else { (at, line) });
            squares
                .map(|(row, column)| format!("{}{}", Written::row_name(row), column + 1))
                .concat()
        });
        roots.push(root(starter, half.map(|half| half.winner), name));
    }
    let state = QuestionState {
        nodes: survey.nodes,
        jobs: survey.jobs,
        seconds: survey.started.elapsed().as_secs_f64(),
        ..state(size.to_string(), survey.outcomes.explain(&[size]).join("\n"), roots)
    };
    let checked = (state.phase() == Phase::Answered).then_some(()).ok_or_else(|| {
        let time = humantime::format_duration(time);
        Failure::Limit(format!("the board is too large to search, and does not follow from the smaller ones that were solved within {time} (see --time-limit)"))
    });
    Ok((state, checked))
}
