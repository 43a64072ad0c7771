//! What a game is played on, and when a player's stones complete something.

use crosscram_shannon::{BridgIt, Switching};

use crate::bits::Vertex;
use crate::grid::Grid;
use crate::side::{PerSide, Side};
use crate::turns::Turns;

/// The most places for a stone on any board.
pub(crate) const MAX_VERTICES: usize = 8192;

/// Sets of vertices. Each is sorted and they are sorted, without repeats.
pub(crate) type Sets = Vec<Vec<Vertex>>;

pub(crate) fn normalised(mut sets: Sets) -> Sets {
    sets.iter_mut().for_each(sort_distinct);
    sort_distinct(&mut sets);
    sets
}

fn sort_distinct<T: Ord>(items: &mut Vec<T>) {
    items.sort_unstable();
    items.dedup();
}

/// A graph whose two terminals are no vertices of it, and cannot be claimed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Network {
    pub vertices: u16,
    pub edges: Vec<(Vertex, Vertex)>,
    /// The neighbours of each terminal.
    pub ends: [Vec<Vertex>; 2],
    /// Whether the terminals are neighbours themselves.
    pub joined: bool,
}

impl Network {
    /// Puts the edges and the ends in order, without loops or repeats.
    pub fn new(
        vertices: u16,
        mut edges: Vec<(Vertex, Vertex)>,
        mut ends: [Vec<Vertex>; 2],
    ) -> Self {
        edges.retain(|(a, b)| a != b);
        edges.iter_mut().for_each(|edge| *edge = (edge.0.min(edge.1), edge.0.max(edge.1)));
        sort_distinct(&mut edges);
        ends.iter_mut().for_each(sort_distinct);
        Self { vertices, edges, ends, joined: false }
    }

    pub fn hex(grid: Grid, side: Side) -> Self {
        let (edges, ends) = (grid.hex_edges(), grid.hex_sides(side));
        Self { vertices: grid.cells(), edges, ends, joined: false }
    }

    fn is_connected_by(&self, owned: &[bool]) -> bool {
        let terminal = |end: usize| usize::from(self.vertices) + end;
        let inner = self.edges.iter().map(|&(a, b)| (usize::from(a), usize::from(b)));
        let outer =
            (0..2).flat_map(|end| self.ends[end].iter().map(move |&v| (v.into(), terminal(end))));
        let is_owned = |node: usize| owned.get(node).copied().unwrap_or(true);
        let mut groups = crosscram_shannon::Components::new(terminal(2));
        for (a, b) in inner.chain(outer).filter(|&(a, b)| is_owned(a) && is_owned(b)) {
            groups.join(a, b);
        }
        self.joined || groups.are_joined(terminal(0), terminal(1))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Board {
    Hex(Grid),
    /// Both players want `length` cells in a line.
    Connect {
        grid: Grid,
        length: u16,
    },
    /// Black wants to join the terminals.
    Network(Network),
    /// Each player wants a set of their own family. In Maker-Breaker White's is empty.
    Making {
        vertices: u16,
        sets: PerSide<Sets>,
    },
    /// White loses by completing a set.
    Avoiding {
        vertices: u16,
        sets: Sets,
    },
    /// Stones go on the edges of a graph, which Black wants to connect.
    Shannon(Switching),
    BridgIt(BridgIt),
}

impl Board {
    pub fn vertices(&self) -> u16 {
        match self {
            Self::Hex(grid) | Self::Connect { grid, .. } => grid.cells(),
            Self::Network(network) => network.vertices,
            Self::Making { vertices, .. } | Self::Avoiding { vertices, .. } => *vertices,
            Self::Shannon(game) => game.edges().len() as u16,
            Self::BridgIt(board) => board.bridges() as u16,
        }
    }

    /// Whether these stones win the game for their owner or, in Enforcer-Avoider, lose it.
    pub fn is_completed(&self, side: Side, stones: &[Vertex]) -> bool {
        let mut owned = vec![false; self.vertices().into()];
        stones.iter().for_each(|&stone| owned[usize::from(stone)] = true);
        let fills = |sets: &Sets| sets.iter().any(|set| set.iter().all(|&v| owned[usize::from(v)]));
        match self {
            Self::Hex(grid) => Network::hex(*grid, side).is_connected_by(&owned),
            Self::Connect { grid, length } => {
                stones.len() >= usize::from(*length) && fills(&grid.lines(*length))
            }
            Self::Network(network) => side == Side::Black && network.is_connected_by(&owned),
            Self::Making { sets, .. } => fills(&sets[side]),
            Self::Avoiding { sets, .. } => side == Side::White && fills(sets),
            Self::Shannon(game) => side == Side::Black && game.is_connected_by(|edge| owned[edge]),
            Self::BridgIt(board) => match side {
                Side::Black => board.game().is_connected_by(|edge| owned[edge]),
                Side::White => !board.game().is_connected_by(|edge| !owned[edge]),
            },
        }
    }

    /// For each vertex, a rough guess at how good a move it is, before any search.
    pub fn prominence(&self) -> Vec<i32> {
        let mut counts = vec![0; self.vertices().into()];
        let mut count = |vertex: Vertex, by: i32| counts[usize::from(vertex)] += by;
        match self {
            Self::Hex(grid) | Self::Connect { grid, .. } => {
                (0..grid.cells()).for_each(|cell| count(cell, -grid.eccentricity(cell)));
            }
            Self::Network(network) => {
                network.edges.iter().flat_map(|&(a, b)| [a, b]).for_each(|v| count(v, 1))
            }
            Self::Making { sets, .. } => {
                sets.0.iter().flatten().flatten().for_each(|&v| count(v, 1))
            }
            Self::Avoiding { sets, .. } => sets.iter().flatten().for_each(|&v| count(v, -1)),
            Self::Shannon(_) | Self::BridgIt(_) => {}
        }
        counts
    }

    /// The symmetries under which keys are canonical, without the identity.
    pub fn key_symmetries(&self) -> Vec<Vec<Vertex>> {
        match self {
            Self::Hex(grid) => vec![grid.half_turn()],
            Self::Connect { grid, .. } => grid.symmetries(),
            _ => Vec::new(),
        }
    }
}

/// Everything about a game that no move changes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Arena {
    pub board: Board,
    pub turns: Turns,
    /// Where the very first stone may go; anywhere if empty.
    pub openings: Vec<Vertex>,
}

impl Arena {
    pub fn alternating(board: Board) -> Self {
        Self { board, turns: Turns::alternating(), openings: Vec::new() }
    }
}
