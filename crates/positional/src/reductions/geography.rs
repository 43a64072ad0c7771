//! Appendix C: Short Generalized Geography as Short Maker-Maker. The letters are the paper's.

use std::collections::{BTreeSet, VecDeque};

use crosscram_search::RulesError;

use super::check_size;
use crate::formats::graph::{self, Graph};
use crate::formats::{bad, quoted};
use crate::options::Options;
use crate::side::{PerSide, Side};

/// The vertices ∃ and ∀, which the players have from the start.
const OWN: PerSide<&str> = PerSide(["exists", "forall"]);

#[derive(Default)]
struct Builder {
    vertices: BTreeSet<String>,
    sets: Vec<String>,
    entries: usize,
    delays: usize,
}

impl Builder {
    fn add(&mut self, set: &[&str]) {
        self.vertices.extend(set.iter().map(|&vertex| vertex.to_owned()));
        self.entries += set.len();
        self.sets.push(set.join(" "));
    }

    /// Equations (6) to (8): with all of `trigger`, the owner cannot be kept from winning in `moves`
    /// more, one from each of as many new triples.
    fn delay(&mut self, owner: Side, moves: u32, trigger: &[&String]) {
        self.delays += 1;
        for choice in 0..3usize.pow(moves) {
            let pick = |(triple, letter)| {
                format!("{letter}{}.{}", choice / 3usize.pow(triple) % 3 + 1, self.delays)
            };
            let picks: Vec<String> = (0..moves).zip(['x', 'y', 'z', 't']).map(pick).collect();
            let members = trigger.iter().copied().chain(&picks).map(String::as_str);
            self.add(&[OWN[owner]].into_iter().chain(members).collect::<Vec<_>>());
        }
    }

    /// Section C.3: Black chooses the next vertex.
    fn existential(&mut self, u: usize, successors: &BTreeSet<usize>) {
        let (ex, all) = (Side::Black, Side::White);
        let [a, b, e, f, g, h] =
            &["a", "b", "e", "f", "g", "h"].map(|letter| format!("{letter}.{u}"));
        self.delay(ex, 2, &[a, b]);
        self.delay(all, 2, &[b, e]);
        self.delay(all, 2, &[b, g]);
        for v in successors {
            let [c, d, i] = &["c", "d", "i"].map(|letter| format!("{letter}.{u}.{v}"));
            self.delay(ex, 1, &[a, c, d]);
            self.delay(all, 1, &[b, d, e]);
            self.delay(ex, 1, &[c, e, f]);
            self.delay(all, 1, &[d, f, g]);
            self.delay(ex, 1, &[c, g, h]);
            self.delay(all, 2, &[d, i]);
            self.delay(ex, 2, &[i, &format!("a.{v}")]);
        }
    }

    /// Section C.4: White chooses the next vertex.
    fn universal(&mut self, u: usize, successors: &BTreeSet<usize>) {
        let (ex, all) = (Side::Black, Side::White);
        let [a, b, f, g, h, i] =
            &["a", "b", "f", "g", "h", "i"].map(|letter| format!("{letter}.{u}"));
        self.delay(all, 2, &[a, b]);
        self.delay(ex, 2, &[b, g]);
        self.delay(ex, 2, &[b, i]);
        if !successors.is_empty() {
            self.delay(ex, 1, &[f, h, i]);
        }
        for v in successors {
            let [c, d, e, j] = &["c", "d", "e", "j"].map(|letter| format!("{letter}.{u}.{v}"));
            self.delay(all, 1, &[a, c, d]);
            self.delay(ex, 1, &[b, d, e]);
            self.delay(all, 1, &[c, e, f]);
            self.delay(ex, 1, &[b, c, j]);
            self.delay(all, 1, &[d, j, f]);
            self.delay(ex, 1, &[c, f, g]);
            self.delay(ex, 1, &[d, f, g]);
            self.delay(all, 1, &[e, g, h]);
            self.delay(all, 2, &[e, &format!("a.{v}")]);
        }
    }
}

/// The successors of each vertex, all counted from 1.
fn successors(graph: &Graph) -> Vec<BTreeSet<usize>> {
    let mut successors = vec![BTreeSet::new(); graph.names.list.len() + 1];
    for edge in &graph.edges {
        let (from, to) = (usize::from(edge.ends.0) + 1, usize::from(edge.ends.1) + 1);
        successors[from].insert(to);
        successors[to].extend((!edge.is_directed).then_some(from));
    }
    successors
}

/// A `.pg` file in which Black is meant to win exactly when the first player wins Geography within
/// `moves` moves of both players together. The token starts on the graph's source, and whoever
/// cannot move it to a new vertex loses.
///
/// The paper's limit of `9(k + 1) + 6` fits neither plies nor Black's moves. This one is
/// `9(j + 1)/2 + 5` of Black's moves, with `j` the largest odd number up to `moves`. It agrees with
/// Geography on the graphs that were tested, and is not proved.
pub fn geography(graph: &str, options: &Options, moves: usize) -> Result<String, RulesError> {
    let graph = graph::read(graph, options)?;
    let start = usize::from(
        graph
            .source
            .ok_or_else(|| bad("the file names no source to start from; give it with --start"))?,
    ) + 1;
    let (successors, name) = (successors(&graph), |u: usize| &graph.names.list[u - 1]);

    let mut text = "% Short Generalized Geography as Short Maker-Maker.\n".to_owned();
    let mut builder = Builder::default();
    let mut choosers = vec![None; successors.len()];
    choosers[start] = Some(Side::Black);
    let mut waiting = VecDeque::from([(start, Side::Black)]);
    while let Some((u, chooser)) = waiting.pop_front() {
        check_size(builder.vertices.len() + successors[u].len(), builder.entries, 0)?;
        text += &format!("% a.{u} stands for {}\n", name(u));
        match chooser {
            Side::Black => builder.existential(u, &successors[u]),
            Side::White => builder.universal(u, &successors[u]),
        }
        for &v in &successors[u] {
            match choosers[v].replace(!chooser) {
                None => waiting.push_back((v, !chooser)),
                Some(other) if other != chooser => {}
                Some(_) => {
                    return Err(bad(format!(
                        "the graph is not bipartite: {} and {} are on one side",
                        quoted(name(u)),
                        quoted(name(v))
                    )));
                }
            }
        }
    }
    builder.add(&[OWN[Side::White], &format!("a.{start}")]);
    Side::BOTH.into_iter().for_each(|side| builder.delay(side, 4, &[]));
    check_size(builder.vertices.len(), builder.entries, 0)?;

    // No game of Geography has more moves than the graph has vertices.
    let own_moves = 9 * moves.min(graph.names.list.len()).div_ceil(2) + 5;
    let times = |step| {
        (1..2 * own_moves)
            .step_by(step)
            .map(|time| format!("t{time}"))
            .collect::<Vec<_>>()
            .join(" ")
    };
    let (positions, sets) = (Vec::from_iter(builder.vertices).join(" "), builder.sets.join("\n"));
    text += &format!("#times\n{}\n#blackturns\n{}\n#positions\n{positions}\n", times(1), times(2));
    text +=
        &format!("#blackinitials\n{}\n#whiteinitials\n{}\n", OWN[Side::Black], OWN[Side::White]);
    Ok(text + &format!("#blackwins\n{sets}\n#whitewins\n{sets}\n"))
}
