//! Random positions of every game, small enough for plain minimax.

use std::collections::HashMap;

use crosscram_shannon::{BridgIt, Switching};
use fastrand::Rng;

use crate::bits::Vertex;
use crate::board::{Arena, Board, Network, Sets, normalised};
use crate::grid::Grid;
use crate::position::Position;
use crate::side::{PerSide, Side};
use crate::turns::{Clock, Turns};
use crate::variant::Variant;

/// The winner by the rules alone, remembering only whole positions.
#[derive(Default)]
pub struct Minimax(HashMap<(PerSide<Vec<Vertex>>, Clock), Side>);

impl Minimax {
    /// All positions must share their arena and their question.
    pub fn winner(&mut self, position: &Position) -> Side {
        let key = (position.stones.clone(), position.clock);
        if let Some(&winner) = self.0.get(&key) {
            return winner;
        }
        let winner = position.winner().unwrap_or_else(|| {
            let mover = position.mover();
            let mut moves =
                (0..position.board().vertices()).filter(|&vertex| position.allows(vertex));
            if moves.any(|vertex| self.winner(&position.after(vertex)) == mover) {
                mover
            } else {
                !mover
            }
        });
        self.0.insert(key, winner);
        winner
    }
}

fn side(rng: &mut Rng) -> Side {
    Side::BOTH[rng.usize(..2)]
}

/// Some families are closed under a rotation or under a swap, to give the symmetry rules work.
pub fn sets(rng: &mut Rng, vertices: u16) -> Sets {
    let least = rng.usize(2..=4);
    let set = |rng: &mut Rng| rng.clone().choose_multiple(0..vertices, least + rng.usize(..2));
    let mut sets: Sets =
        (0..rng.usize(1..=3 << (least - 1))).map(|_| set(&mut rng.fork())).collect();
    match rng.usize(..5) {
        0 => {
            sets.truncate(3);
            let step = rng.u16(1..=2);
            let shifted = |by| {
                sets.iter().map(move |set| set.iter().map(|v| (v + by * step) % vertices).collect())
            };
            sets = (0..vertices).flat_map(shifted).collect();
        }
        1 => sets.extend(
            sets.clone()
                .iter()
                .map(|set| set.iter().map(|&v| if v < 2 { 1 - v } else { v }).collect()),
        ),
        _ => {}
    }
    normalised(sets)
}

fn network(rng: &mut Rng, vertices: u16) -> Network {
    // Edges mostly join vertices with near numbers, so that paths have some length.
    let reach = rng.u16(3..=vertices.max(3));
    let edge = |rng: &mut Rng| {
        let from = rng.u16(..vertices);
        (from, (from + rng.u16(1..=reach)).min(vertices - 1))
    };
    let edges = (0..rng.u16(vertices..=4 * vertices)).map(|_| edge(rng)).collect();
    let start: Vec<_> = (0..rng.usize(2..=4)).map(|_| rng.u16(..vertices.min(4))).collect();
    let finish = (0..rng.usize(2..=4)).map(|_| vertices - 1 - rng.u16(..vertices.min(4))).collect();
    Network::new(vertices, edges, [start, finish])
}

fn board(rng: &mut Rng, variant: Variant, free: u16) -> Board {
    let vertices = rng.u16(free / 2..=free + 4);
    match variant {
        Variant::Hex => Board::Hex(Grid::new(rng.usize(2..=6), rng.usize(2..=6)).unwrap()),
        Variant::Connect => {
            let grid = Grid::new(rng.usize(2..=5), rng.usize(3..=5)).unwrap();
            Board::Connect { grid, length: rng.u16(3..=4) }
        }
        Variant::GeneralizedHex => Board::Network(network(rng, vertices)),
        Variant::Pg if rng.bool() => Board::Network(network(rng, vertices)),
        Variant::Pg => Board::Making { vertices, sets: PerSide::from_fn(|_| sets(rng, vertices)) },
        Variant::MakerBreaker => {
            Board::Making { vertices, sets: PerSide([sets(rng, vertices), Sets::new()]) }
        }
        Variant::MakerMaker => {
            let sets = sets(rng, vertices);
            Board::Making { vertices, sets: PerSide([sets.clone(), sets]) }
        }
        Variant::EnforcerAvoider => Board::Avoiding { vertices, sets: sets(rng, vertices) },
        Variant::BridgIt => Board::BridgIt(BridgIt::new(rng.usize(1..=4)).unwrap()),
        Variant::Shannon => {
            let nodes = rng.usize(2..=6);
            let edges = (0..vertices).map(|_| (rng.usize(..nodes), rng.usize(..nodes))).collect();
            Board::Shannon(Switching::new(nodes, edges, rng.bool().then_some((0, 1))).unwrap())
        }
    }
}

/// A position with at most `free` free vertices, whose game is not over.
pub fn position(rng: &mut Rng, variant: Variant, free: u16) -> Position {
    loop {
        let mut arena = Arena::alternating(board(rng, variant, free));
        let vertices = arena.board.vertices();
        if variant == Variant::Connect && rng.usize(..3) == 0 {
            arena.turns = Turns::with_opening(side(rng), rng.usize(1..=3), rng.usize(1..=2)).0;
        }
        if variant == Variant::Pg && rng.bool() {
            let opening: Vec<Side> = (0..rng.usize(..8)).map(|_| side(rng)).collect();
            arena.turns = Turns {
                cycle_start: opening.len() as u16,
                order: [&opening[..], &Side::BOTH].concat(),
            };
        }
        if variant == Variant::Pg && rng.usize(..5) == 0 {
            arena.openings = normalised(vec![rng.choose_multiple(0..vertices, 3)]).remove(0);
        }
        let phase = rng.usize(..arena.turns.order.len()) as u16;
        let mut position = Position::start(arena, phase);

        let mut places: Vec<Vertex> = (0..vertices).collect();
        rng.shuffle(&mut places);
        let stones = vertices.saturating_sub(free) + rng.u16(..3);
        let first = rng.usize(..2);
        for (index, vertex) in places.into_iter().take(stones.into()).enumerate() {
            position.place(Side::BOTH[(first + index) % 2], vertex);
        }
        if variant.is_about_mover() {
            position.attacker = side(rng);
        }
        position.clock.left = rng.bool().then(|| rng.u16(2..=free / 2));
        if !position.moves().is_empty() {
            return position.without_idle_limit();
        }
    }
}
