//! Picks the game and the word width for a board, and keeps its table.

use crosscram_search::Control;
use crosscram_shannon::Switching;

use crate::avoiding::Avoiding;
use crate::bits::Vertex;
use crate::board::{Board, Network, Sets};
use crate::linking::Linking;
use crate::making::Making;
use crate::position::Position;
use crate::search::{Game, Ledger, Progress, Search, Table};
use crate::side::PerSide;
use crate::symmetry::Symmetries;

/// How much of a search to run.
#[derive(Clone, Copy)]
pub(crate) struct Effort<'a> {
    pub threads: usize,
    pub control: &'a Control,
    /// The count in `control` at which to give up.
    pub node_limit: u64,
}

/// A search for positions that differ from each other only in their stones and their clock.
pub(crate) trait Prover: Send {
    fn run(&self, root: &Position, effort: Effort<'_>, ledger: &dyn Ledger) -> Progress;
}

impl<G: Game<N>, const N: usize> Prover for (G, Table<N>) {
    fn run(&self, root: &Position, effort: Effort<'_>, ledger: &dyn Ledger) -> Progress {
        let (Effort { threads, control, node_limit }, (game, table)) = (effort, self);
        Search { game, table, root, threads, control, node_limit, ledger }.run()
    }
}

/// A prover for positions like this one, with a table of this many bytes.
pub(crate) fn for_position(position: &Position, memory: u64) -> Box<dyn Prover> {
    match position.board().vertices().div_ceil(64) {
        ..=1 => with_width::<1>(position, memory),
        2 => with_width::<2>(position, memory),
        3..=6 => with_width::<6>(position, memory),
        7..=32 => with_width::<32>(position, memory),
        _ => with_width::<128>(position, memory),
    }
}

fn with_width<const N: usize>(position: &Position, memory: u64) -> Box<dyn Prover> {
    let (table, turns) = (Table::<N>::new(memory), position.arena.turns.clone());
    let (vertices, attacker) = (position.board().vertices(), position.attacker);
    let no_sets = Sets::new();
    let making = |sets: PerSide<&Sets>, group: Option<Vec<Vec<Vertex>>>| {
        let is_counted = |side| side == attacker || !position.only_blocks;
        let sets = PerSide::from_fn(|side| if is_counted(side) { sets[side] } else { &no_sets });
        let symmetries = match group {
            Some(group) => Symmetries { twins: Vec::new(), group },
            None => Symmetries::of(vertices, &sets.0),
        };
        Making::new(vertices, sets, turns.clone(), attacker, symmetries)
    };
    match position.board() {
        Board::Hex(grid) => Box::new((Linking::hex(*grid, attacker), table)),
        Board::Network(network) => Box::new((Linking::network(network, turns), table)),
        Board::Shannon(game) => Box::new((Linking::network(&line_graph(game), turns), table)),
        Board::BridgIt(board) => {
            Box::new((Linking::network(&line_graph(&board.game()), turns), table))
        }
        Board::Connect { grid, length } => {
            let lines = crate::board::normalised(grid.lines(*length));
            Box::new((making(PerSide([&lines; 2]), Some(grid.symmetries())), table))
        }
        Board::Making { sets, .. } => Box::new((making(PerSide(sets.0.each_ref()), None), table)),
        Board::Avoiding { sets, .. } => Box::new((Avoiding::new(vertices, sets), table)),
    }
}

/// The switching game between two terminals, as Generalized Hex on its edges.
pub(crate) fn line_graph(game: &Switching) -> Network {
    let mut incident = vec![Vec::new(); game.nodes()];
    for (edge, &(a, b)) in (0..).zip(game.edges()).filter(|(_, (a, b))| a != b) {
        incident[a].push(edge);
        incident[b].push(edge);
    }
    let (source, target) = game.terminals().expect("the spanning game needs no search");
    let ends = [source, target].map(|terminal| std::mem::take(&mut incident[terminal]));
    let pairs = |at: &Vec<Vertex>| -> Vec<_> {
        (0..at.len())
            .flat_map(|first| at[..first].iter().map(move |&second| (at[first], second)))
            .collect()
    };
    let edges = incident.iter().flat_map(pairs).collect();
    Network { vertices: game.edges().len() as u16, edges, ends, joined: source == target }
}
