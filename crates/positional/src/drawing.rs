//! Positions as text. Black's stones are `X` and White's `O`.

use crosscram_shannon::BridgIt;

use crate::bits::Vertex;
use crate::board::Board;
use crate::grid::{Grid, column_name};
use crate::position::Position;
use crate::setup::Setup;
use crate::side::{PerSide, Side};
use crate::variant::Variant;

const STONES: PerSide<char> = PerSide(['X', 'O']);

/// A list longer than this is cut short.
const MAX_LISTED: usize = 60;

pub(crate) fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

pub(crate) fn listed<T: AsRef<str>>(
    items: impl ExactSizeIterator<Item = T>,
    separator: &str,
) -> String {
    let more = items.len().saturating_sub(MAX_LISTED);
    let shown: Vec<String> = items.take(MAX_LISTED).map(|item| item.as_ref().to_owned()).collect();
    match (shown.len(), more) {
        (0, _) => "none".to_owned(),
        (_, 0) => shown.join(separator),
        _ => format!("{} and {more} more", shown.join(separator)),
    }
}

pub(crate) fn board_name(variant: Variant, position: &Position) -> String {
    let vertices = |count: usize| counted(count, "vertex", "vertices");
    let edges = |count: usize| counted(count, "edge", "edges");
    let on_sets = |game: &str, count: u16, sets: usize| {
        format!("{game} on {} and {}", vertices(count.into()), counted(sets, "set", "sets"))
    };
    match position.board() {
        Board::Hex(grid) => format!("Hex {}x{}", grid.columns, grid.rows),
        Board::Connect { grid, length } => {
            let turns = &position.arena.turns;
            let stones = (turns.order.len() - usize::from(turns.cycle_start)) / 2;
            let pace =
                if stones == 1 { String::new() } else { format!(" at {stones} stones a turn") };
            format!("Connect {},{},{length}{pace}", grid.columns, grid.rows)
        }
        Board::Network(network) => {
            format!("Generalized Hex on {}", vertices(network.vertices.into()))
        }
        Board::Making { vertices, sets: PerSide([black, white]) } => match variant {
            Variant::MakerMaker => on_sets("Maker-Maker", *vertices, black.len()),
            _ if white.is_empty() => on_sets("Maker-Breaker", *vertices, black.len()),
            _ => on_sets("Maker-Maker", *vertices, black.len() + white.len()),
        },
        Board::Avoiding { vertices, sets } => on_sets("Enforcer-Avoider", *vertices, sets.len()),
        Board::Shannon(game) => {
            let kind = if game.terminals().is_some() { "s-t" } else { "spanning" };
            format!(
                "Shannon's {kind} game on {} and {}",
                vertices(game.nodes()),
                edges(game.edges().len())
            )
        }
        Board::BridgIt(board) => format!("Bridg-it of size {}", board.size()),
    }
}

/// For logs, which know only the key and so have numbers for names outside a grid.
pub(crate) fn one_line(variant: Variant, position: &Position) -> String {
    let name = |&vertex: &Vertex| match position.board() {
        Board::Hex(grid) | Board::Connect { grid, .. } => grid.name(vertex),
        _ => format!("#{}", vertex + 1),
    };
    let players = variant.players();
    let [black, white] = Side::BOTH.map(|side| {
        format!("{} {}", players[side], listed(position.stones[side].iter().map(name), " "))
    });
    let limit = position.clock.left.map(|left| format!(" within {left}")).unwrap_or_default();
    let (mover, attacker) = (players[position.mover()], players[position.attacker]);
    format!(
        "{}: {black}, {white}, {mover} to move, can {attacker} win{limit}",
        board_name(variant, position)
    )
}

pub(crate) fn board(setup: &Setup) -> String {
    let position = &setup.position;
    let players = setup.variant.players();
    match position.board() {
        Board::Hex(grid) => {
            cells(position, *grid, true)
                + "\n\nBlack (X) joins top and bottom, White (O) left and right."
        }
        Board::Connect { grid, .. } => {
            cells(position, *grid, false) + "\n\nBlack is X, White is O."
        }
        Board::BridgIt(board) => {
            bridges(position, *board, |_| None)
                + "\n\nShort (+) joins top and bottom, Cut (o) left and right."
        }
        _ => {
            let names = |side| position.stones[side].iter().map(|&stone| setup.name(stone));
            Side::BOTH
                .map(|side| format!("{} has {}", players[side], listed(names(side), " ")))
                .join("\n")
        }
    }
}

fn lines(lines: impl Iterator<Item = String>) -> String {
    lines.map(|line| line.trim_end().to_owned()).collect::<Vec<_>>().join("\n")
}

fn cells(position: &Position, grid: Grid, is_slanted: bool) -> String {
    let width = if grid.columns > 26 { 4 } else { 2 };
    let letters: String =
        (0..grid.columns).map(|column| format!("{:>width$}", column_name(column))).collect();
    let row = |row: u16| {
        let stone =
            |column| position.owner(row * grid.columns + column).map_or('.', |side| STONES[side]);
        let stones: String =
            (0..grid.columns).map(|column| format!("{:>width$}", stone(column))).collect();
        let indent = if is_slanted { usize::from(row) * width / 2 } else { 0 };
        format!("{:indent$}{:>2}{stones}", "", row + 1)
    };
    lines([format!("  {letters}")].into_iter().chain((0..grid.rows).map(row)))
}

/// The Bridg-it board, with a mark of the caller's on any free place.
pub(crate) fn bridges(
    position: &Position,
    board: BridgIt,
    mark: impl Fn(usize) -> Option<char>,
) -> String {
    let side = board.side();
    // The dots around the chequerboard make a frame one square wide.
    let dot = |row: usize, column: usize| match (row % 2, column % 2) {
        (0, 1) => '+',
        (1, 0) => 'o',
        _ => ' ',
    };
    let mut squares: Vec<Vec<char>> =
        (0..side + 2).map(|row| (0..side + 2).map(|column| dot(row, column)).collect()).collect();
    for bridge in 0..board.bridges() {
        let (column, row) = board.square(bridge);
        squares[row + 1][column + 1] = match position.owner(bridge as Vertex) {
            Some(side) if (side == Side::Black) == (row % 2 == 0) => '|',
            Some(_) => '-',
            None => mark(bridge).unwrap_or('.'),
        };
    }
    let width = if side > 26 { 3 } else { 2 };
    let letters: String =
        (0..side).map(|column| format!("{:>width$}", column_name(column as u16))).collect();
    let row = |(row, squares): (usize, &Vec<char>)| {
        let number = if (1..=side).contains(&row) { row.to_string() } else { String::new() };
        format!(
            "{number:>3}{}",
            squares.iter().map(|square| format!("{square:>width$}")).collect::<String>()
        )
    };
    lines(
        [format!("   {:width$}{letters}", "")]
            .into_iter()
            .chain(squares.iter().enumerate().map(row)),
    )
}
