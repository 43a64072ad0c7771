//! The game's records in a certificate, as `docs/synchronized.md` specifies them.

use crosscram_domineering::Grid;
use crosscram_search::{Fact, Move, Record};

use crate::board::{Board, Goal, squares};
use crate::search::Search;
use crate::state::State;

const STATEMENT: u32 = 5;
const STEP: u32 = 6;

/// About `grid` as the user wrote it, on which `start` is the shower's view.
pub(crate) fn statement(
    grid: &Grid,
    is_vertical: bool,
    start: State,
    holds: bool,
) -> (Record, Fact) {
    let mut record = asserting(STATEMENT, grid, start.goal, holds);
    record.push_number((!is_vertical).into());
    (record, fact(start, holds))
}

fn asserting(kind: u32, grid: &Grid, goal: Goal, holds: bool) -> Record {
    let (mut record, rows, columns) = (Record::new(kind), grid.rows(), grid.columns());
    [rows, columns].into_iter().for_each(|side| record.push_number(side as u64));
    record.push_bits((0..rows * columns).map(|at| grid.is_empty(at / columns, at % columns)));
    // The two zeros say that no number is added to the board.
    record.body.extend([0, 0, u8::from(goal == Goal::WinOrDraw), u8::from(holds)]);
    record
}

/// The empty squares that lie in these rows and columns.
fn grid(board: Board, rows: &[u32], columns: &[u32]) -> Grid {
    Grid::from_fn(rows.len(), columns.len(), |row, column| {
        board.empty >> (rows[row] * board.stride + columns[column]) & 1 == 1
    })
}

/// The checker takes a gap of several lines for a gap of one, so a fact must too.
pub(crate) fn fact(state: State, holds: bool) -> Fact {
    let Board { empty, rows, stride } = state.board;
    let kept = |count: u32, line: &dyn Fn(u32) -> u32| -> Vec<u32> {
        let used = squares(empty).fold(0u128, |used, square| used | 1 << line(square));
        (0..count).filter(|line| (used | used << 1) >> line & 1 == 1).collect()
    };
    let (rows, columns) = (kept(rows, &|at| at / stride), kept(stride - 1, &|at| at % stride));
    Fact { key: State::new(&grid(state.board, &rows, &columns), state.goal).key(), holds }
}

/// Why there is no step yet.
pub(crate) enum Snag {
    Interrupted,
    Untrue,
}

/// The step for the start of a round, and the next rounds that it relies on.
pub(crate) fn step(
    search: &mut Search,
    state: State,
    holds: bool,
) -> Result<(Record, Vec<State>), Snag> {
    let Board { rows, stride, .. } = state.board;
    let whole = grid(state.board, &Vec::from_iter(0..rows), &Vec::from_iter(0..stride - 1));
    let mut record = asserting(STEP, &whole, state.goal, holds);
    if let Ok(answer) = state.board.assess(state.goal) {
        return if answer == holds { Ok((record, Vec::new())) } else { Err(Snag::Untrue) };
    }
    // Writes the most promising move from `from` that keeps the answer.
    let mut choose = |from: State| {
        let mut options: Vec<_> = from.children().collect();
        options.sort_by_cached_key(|option| if holds { -1 } else { 1 } * option.1.outlook());
        for (Move(square), option) in options {
            if search.holds(option).ok_or(Snag::Interrupted)? == holds {
                record.push_number(u64::from(1 + square - square / stride));
                return Ok(option);
            }
        }
        Err(Snag::Untrue)
    };
    let mut next: Vec<_> = match holds {
        true => choose(state)?.children().map(|(_, next)| next).collect(),
        false => state.children().map(|(_, shown)| choose(shown)).collect::<Result<_, _>>()?,
    };
    next.retain(|next| next.board.assess(next.goal).is_err());
    Ok((record, next))
}
