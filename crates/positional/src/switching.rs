//! Positions of Shannon games, which Lehman's theorem settles without a search.

use crosscram_shannon::{Player, Strategy, Switching};

use crate::bits::Vertex;
use crate::board::Board;
use crate::position::Position;
use crate::side::{PerSide, Side};

const PLAYERS: PerSide<Player> = PerSide([Player::Short, Player::Cut]);

pub(crate) fn game(position: &Position) -> Option<Switching> {
    match position.board() {
        Board::Shannon(game) => Some(game.clone()),
        Board::BridgIt(board) => Some(board.game()),
        _ => None,
    }
}

pub(crate) fn owners(position: &Position) -> Vec<Option<Player>> {
    (0..position.board().vertices()).map(|edge| Some(PLAYERS[position.owner(edge)?])).collect()
}

/// The winner without a limit and the strategy, if this is a Shannon game.
pub(crate) fn solve(position: &Position) -> Option<(Side, Strategy)> {
    let strategy = Strategy::new(&game(position)?, &owners(position), PLAYERS[position.mover()]);
    Some((if strategy.winner() == Player::Short { Side::Black } else { Side::White }, strategy))
}

/// The winner of a game that is not over, and a winning move unless any will do. `None` for other
/// games, and for the one question that needs a search: whether Short can join terminals in time.
pub(crate) fn settle(position: &Position) -> Option<(Side, Option<Vertex>)> {
    let (winner, strategy) = solve(position)?;
    let (game, owners) = (game(position)?, owners(position));
    if let (Side::Black, Some(left)) = (winner, position.clock.left) {
        if game.terminals().is_some() {
            return None;
        }
        // Each of her moves can join two components, and her strategy never does less.
        let pieces = game.components(|edge| owners[edge] == Some(Player::Short)).count();
        if usize::from(left) < pieces - 1 {
            return Some((Side::White, None));
        }
    }
    Some((winner, strategy.choose(&owners).map(|edge| edge as Vertex)))
}
