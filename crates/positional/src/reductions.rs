//! The constructions of Bonnet, Gaspers, Lambilliotte, Rümmele and Saffidine, "The Parameterized
//! Complexity of Positional Games". Each takes the text of a graph file and gives that of a game.

mod geography;

use crosscram_search::RulesError;

pub use geography::geography;

use crate::board::MAX_VERTICES;
use crate::formats::{MAX_ENTRIES, MAX_TEXT_BYTES, bad, graph};
use crate::options::Options;

/// Refuses a game that could not be read again.
fn check_size(vertices: usize, entries: usize, bytes: usize) -> Result<(), RulesError> {
    if vertices > MAX_VERTICES || entries > MAX_ENTRIES || bytes > MAX_TEXT_BYTES {
        return Err(bad(format!(
            "the game would be too large: it may have {MAX_VERTICES} vertices, {MAX_ENTRIES} in all its sets together, and {} MiB of text",
            MAX_TEXT_BYTES >> 20
        )));
    }
    Ok(())
}

/// Section 9: a hypergraph on which Enforcer does not win within `size` moves exactly when the graph
/// has an independent set of that size. Each vertex becomes `size + 1` copies, of which Avoider can
/// always get one and may not take two.
pub fn independent_set(graph: &str, options: &Options, size: usize) -> Result<String, RulesError> {
    let graph = graph::read(graph, options)?;
    let names = &graph.names.list;
    // With too few vertices the board fills up before Avoider has made `size` moves.
    if !(1..=names.len()).contains(&size) {
        return Err(bad(format!(
            "the size must be from 1 to {}, the number of vertices",
            names.len()
        )));
    }
    let copies = size + 1;
    let ends = graph
        .edges
        .iter()
        .map(|edge| edge.ends)
        .map(|(a, b)| (usize::from(a.min(b)), usize::from(a.max(b))));
    let mut edges: Vec<_> = ends.collect();
    edges.sort_unstable();
    edges.dedup();
    check_size(names.len() * copies, (names.len() * size + 2 * edges.len() * copies) * copies, 0)?;

    let mut text = format!(
        "# Independent Set as Enforcer-Avoider. Solve it with: --game enforcer-avoider --within {size}\n\
         # The graph has an independent set of size {size} exactly when Enforcer does not win.\n"
    );
    let mut add = |(a, i): (usize, usize), (b, j): (usize, usize)| {
        text += &format!("{}.{} {}.{}\n", names[a], i + 1, names[b], j + 1)
    };
    for vertex in 0..names.len() {
        (0..copies).for_each(|j| (0..j).for_each(|i| add((vertex, i), (vertex, j))));
    }
    for (a, b) in edges {
        (0..copies).for_each(|i| (0..copies).for_each(|j| add((a, i), (b, j))));
    }
    check_size(0, 0, text.len())?;
    Ok(text)
}
