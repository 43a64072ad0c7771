//! The games that are played on a graph.

use std::collections::HashMap;

use crosscram_shannon::Switching;

use super::Graph;
use crate::bits::Vertex;
use crate::board::{Arena, Board, MAX_VERTICES, Network};
use crate::formats::{Named, Names, Result, bad};
use crate::position::Position;

impl Graph {
    /// Generalized Hex. Vertices named `s` and `t` are the terminals unless others are given.
    pub fn into_hex(self) -> Result<Named> {
        let (source, target) =
            (self.source.or(self.names.get("s")), self.target.or(self.names.get("t")));
        let (source, target) = source.zip(target).ok_or_else(|| {
            bad("the file names no terminals; give them with --source and --target")
        })?;
        let edges = self.edges.iter().map(|edge| edge.ends);
        let (network, names) = between(&self.names, edges, [&[source], &[target]])?;
        Ok(Named::new(Position::start(Arena::alternating(Board::Network(network)), 0), names))
    }

    /// The switching game. An edge is named `a-b`, and further edges beside it `a-b/2` and so on.
    pub fn into_shannon(self) -> Result<Named> {
        if self.source.is_some() != self.target.is_some() {
            return Err(bad("give both --source and --target, or neither for the spanning game"));
        }
        if self.edges.len() > MAX_VERTICES {
            return Err(bad(format!(
                "a Shannon game has at most {MAX_VERTICES} edges, and this has {}",
                self.edges.len()
            )));
        }
        let widen = |(a, b): (Vertex, Vertex)| (usize::from(a), usize::from(b));
        let edges: Vec<_> = self.edges.iter().map(|edge| widen(edge.ends)).collect();
        let (nodes, mut copies) = (self.names.list, HashMap::<String, usize>::new());
        let name = |&(a, b): &(usize, usize)| {
            let name = format!("{}-{}", nodes[a.min(b)], nodes[a.max(b)]);
            match *copies.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1) {
                1 => name,
                copy => format!("{name}/{copy}"),
            }
        };
        let names = edges.iter().map(name).collect();
        let game = Switching::new(nodes.len(), edges, self.source.zip(self.target).map(widen));
        let game = game.ok_or_else(|| bad("the graph has no vertices"))?;
        Ok(Named {
            position: Position::start(Arena::alternating(Board::Shannon(game)), 0),
            names,
            nodes,
        })
    }
}

/// The graph with these vertices made its terminals, and the names of the others.
pub(crate) fn between(
    names: &Names,
    edges: impl Iterator<Item = (Vertex, Vertex)>,
    terminals: [&[Vertex]; 2],
) -> Result<(Network, Vec<String>)> {
    if terminals[0].iter().any(|source| terminals[1].contains(source)) {
        return Err(bad("the source and the target are the same vertex"));
    }
    let mut kept = Vec::new();
    let place = |(vertex, name): (Vertex, &String)| match terminals
        .iter()
        .position(|end| end.contains(&vertex))
    {
        Some(end) => Err(end),
        None => {
            kept.push(name.clone());
            Ok(kept.len() as Vertex - 1)
        }
    };
    let places: Vec<std::result::Result<Vertex, usize>> =
        (0..).zip(&names.list).map(place).collect();
    let (mut inner, mut ends, mut joined) = (Vec::new(), [Vec::new(), Vec::new()], false);
    for (a, b) in edges {
        match (places[usize::from(a)], places[usize::from(b)]) {
            (Ok(a), Ok(b)) => inner.push((a, b)),
            (Ok(vertex), Err(end)) | (Err(end), Ok(vertex)) => ends[end].push(vertex),
            (Err(a), Err(b)) => joined |= a != b,
        }
    }
    Ok((Network { joined, ..Network::new(kept.len() as u16, inner, ends) }, kept))
}
