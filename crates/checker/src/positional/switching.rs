//! The two halves of Lehman's theorem.

use super::position::Position;
use super::rising;
use crate::reader::Body;
use crate::{Rejection, require};

/// Nodes, and which of them are joined.
#[derive(Clone)]
struct Pieces {
    parents: Vec<usize>,
    count: usize,
}

impl Pieces {
    fn root(&mut self, mut node: usize) -> usize {
        while self.parents[node] != node {
            self.parents[node] = self.parents[self.parents[node]];
            node = self.parents[node];
        }
        node
    }

    fn separates(&mut self, (a, b): (usize, usize)) -> bool {
        self.root(a) != self.root(b)
    }

    fn with(mut self, edges: impl IntoIterator<Item = (usize, usize)>) -> Self {
        for (a, b) in edges {
            let (a, b) = (self.root(a), self.root(b));
            self.parents[a] = b;
            self.count -= usize::from(a != b);
        }
        self
    }
}

struct Switching<'a> {
    edges: &'a [(usize, usize)],
    terminals: Option<(usize, usize)>,
    /// What Black's edges join.
    claimed: Pieces,
    /// 1 if Black is to move.
    head_start: usize,
}

fn switching<'a>(position: &Position<'a>) -> Option<Switching<'a>> {
    let (nodes, edges) = position.board.switching.as_ref()?;
    let super::Goal::Join(graphs) = &position.board.goal else { return None };
    let claimed = edges.iter().zip(&position.owners).filter(|(_, owner)| **owner == Some(0));
    Some(Switching {
        edges,
        terminals: graphs[0].terminals.map(|(a, b)| (a - edges.len(), b - edges.len())),
        claimed: Pieces { parents: (0..*nodes).collect(), count: *nodes }
            .with(claimed.map(|(&ends, _)| ends)),
        head_start: usize::from(position.mover() == 0),
    })
}

/// The components of Black's edges in a switching game.
pub(super) fn pieces(position: &Position) -> usize {
    switching(position).expect("only a switching game has no terminals").claimed.count
}

/// The game, and two disjoint sets of free edges, for a claim that this player wins.
fn read<'a>(
    position: &Position<'a>,
    winner: usize,
    body: &mut Body,
) -> Result<(Switching<'a>, [Vec<usize>; 2]), Rejection> {
    let applies = position.winner == winner && position.alternates() && !position.is_opening;
    let game = switching(position).filter(|_| applies);
    let game = game.ok_or_else(|| {
        Rejection::Invalid("the rule is for the other player, or another game".into())
    })?;
    let forests = [rising(body, game.edges.len())?, rising(body, game.edges.len())?];
    position.given(0, &forests.concat())?;
    Ok((game, forests))
}

pub(super) fn trees(position: &Position, body: &mut Body) -> Result<(), Rejection> {
    let (game, trees) = read(position, 0, body)?;
    let with =
        |edges: &[usize]| game.claimed.clone().with(edges.iter().map(|&edge| game.edges[edge]));
    let mut both = with(&trees.concat());
    let joins = game.terminals.map_or(both.count == 1, |terminals| !both.separates(terminals));
    let gaps = with(&trees[0]).count + with(&trees[1]).count - 2 * both.count;
    require(
        joins && gaps <= game.head_start,
        || "the trees do not both span what Black must join",
    )?;
    let is_in_time = |limit| game.terminals.is_none() && limit >= game.claimed.count - 1;
    require(
        position.limit.is_none_or(is_in_time),
        || "the trees do not show a win within the limit",
    )
}

/// The parts are what Black's edges and the free edges outside the forests join.
pub(super) fn partition(position: &Position, body: &mut Body) -> Result<(), Rejection> {
    let (game, forests) = read(position, 1, body)?;
    let rest = position.given(1, &forests.concat())?;
    let conceded = game.edges.iter().zip(&rest.owners).filter(|(_, owner)| owner.is_none());
    let parts = game.claimed.with(conceded.map(|(&ends, _)| ends));
    let Some(terminals) = game.terminals else {
        let between = forests[0].len() + forests[1].len();
        return require(
            between + game.head_start < 2 * (parts.count - 1),
            || "too many edges join the parts",
        );
    };
    let mut joining = game.head_start;
    for forest in &forests {
        let mut pieces = parts.clone().with(forest.iter().map(|&edge| game.edges[edge]));
        require(pieces.count + forest.len() == parts.count, || "a forest has a cycle")?;
        joining += usize::from(!pieces.separates(terminals));
    }
    require(joining <= 1, || "the forests join the terminals")
}
