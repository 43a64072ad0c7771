//! Graphs: DIMACS, edge lists and graph6.

use std::collections::HashMap;

use crosscram_shannon::Switching;

use super::{Line, Named, Names, Result, bad, lines, quoted};
use crate::bits::Vertex;
use crate::board::{Arena, Board, MAX_VERTICES, Network};
use crate::options::{Format, Options};
use crate::position::Position;

const COMMENT_MARKS: &[&str] = &["#", "%", "//"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Edge {
    pub ends: (Vertex, Vertex),
    /// Only Geography heeds this.
    pub is_directed: bool,
}

#[derive(Default)]
pub(crate) struct Graph {
    pub names: Names,
    pub edges: Vec<Edge>,
    pub source: Option<Vertex>,
    pub target: Option<Vertex>,
}

/// Reads a graph. Terminals in the options replace those of the file.
pub(crate) fn read(text: &str, options: &Options) -> Result<Graph> {
    let lines = || lines(text, COMMENT_MARKS);
    let first = lines().next().ok_or_else(|| bad("the file has no edges and no vertices"))?;
    let is_dimacs = || lines().any(|line| problem_line(&line).is_some());
    let is_graph6 = || {
        lines().all(|line| line.words().count() == 1) && !first.text.contains(['-', '>'])
            || first.text.starts_with(">>")
    };
    let mut graph = match options.format {
        Some(Format::Dimacs) => dimacs(lines()),
        Some(Format::Graph6) => graph6(first, lines().nth(1)),
        Some(Format::Edges) => edge_list(lines()),
        None if is_dimacs() => dimacs(lines()),
        None if is_graph6() => graph6(first, lines().nth(1)),
        None => edge_list(lines()),
        Some(other) => Err(bad(format!(
            "{} is a format for hypergraphs; this needs edges, dimacs or graph6",
            other.name()
        ))),
    }?;
    let find = |name: &Option<String>, role: &str| {
        let find = |name: &String| {
            graph.names.get(name).ok_or_else(|| {
                bad(format!("the {role} {} is not a vertex of the graph", quoted(name)))
            })
        };
        name.as_ref().map(find).transpose()
    };
    let (source, target) = (find(&options.source, "source")?, find(&options.target, "target")?);
    (graph.source, graph.target) = (source.or(graph.source), target.or(graph.target));
    Ok(graph)
}

/// The word for the number of vertices, if this is the `p` line of a DIMACS file.
fn problem_line<'a>(line: &Line<'a>) -> Option<&'a str> {
    let mut words = line.words();
    let is_kind =
        |kind: &str| ["edge", "edges", "col", "max", "sp"].contains(&kind.to_lowercase().as_str());
    let is_header = words.next()?.eq_ignore_ascii_case("p") && is_kind(words.next()?);
    words.next().filter(|_| is_header)
}

fn dimacs<'a>(lines: impl Iterator<Item = Line<'a>>) -> Result<Graph> {
    let (mut graph, mut vertices) = (Graph::default(), None);
    // An edge that is listed once in each direction is one edge.
    let mut unmatched = HashMap::<(Vertex, Vertex), usize>::new();
    for line in lines.filter(|line| !line.text.starts_with(['c', 'C'])) {
        if let Some(count) = problem_line(&line) {
            let count = line.number(count, "the number of vertices", MAX_VERTICES)?;
            if vertices.replace(count).is_some() {
                return Err(line.error("this is a second `p` line"));
            }
            continue;
        }
        let count = vertices.ok_or_else(|| {
            line.error("expected `p edge VERTICES EDGES`, or a comment that starts with `c`")
        })?;
        let text = line.text.to_lowercase();
        match super::words(&text).take(3).collect::<Vec<_>>()[..] {
            [kind @ ("e" | "a"), from, to] => {
                let ends = (line.vertex(from, count)?, line.vertex(to, count)?);
                match unmatched
                    .get_mut(&(ends.1, ends.0))
                    .filter(|waiting| kind == "e" && **waiting > 0)
                {
                    Some(waiting) => *waiting -= 1,
                    None => {
                        *unmatched.entry(ends).or_default() += 1;
                        graph.add(Edge { ends, is_directed: kind == "a" }, &line)?;
                    }
                }
            }
            ["n", vertex, "s"] => graph.source = Some(line.vertex(vertex, count)?),
            ["n", vertex, "t"] => graph.target = Some(line.vertex(vertex, count)?),
            ["n", _, _] => {}
            _ => return Err(line.error("expected an edge, such as `e 1 2`")),
        }
    }
    let count = vertices.ok_or_else(|| bad("the line `p edge VERTICES EDGES` is missing"))?;
    Ok(Graph { names: Names::numbered(1..=count), ..graph })
}

fn is_column_header(words: &[&str]) -> bool {
    let pairs = [["source", "target"], ["from", "to"], ["node1", "node2"], ["src", "dst"]];
    let names = |pair: &[&str; 2]| {
        words.len() > 1 && pair.iter().zip(words).all(|(a, b)| a.eq_ignore_ascii_case(b))
    };
    pairs.iter().any(names)
}

fn edge_list<'a>(lines: impl Iterator<Item = Line<'a>>) -> Result<Graph> {
    let mut graph = Graph::default();
    for line in lines {
        if let Some(list) = line.labelled("vertices") {
            list.words().try_for_each(|name| graph.names.add(name, &line).map(drop))?;
            continue;
        }
        let terminals = [("source", &mut graph.source), ("target", &mut graph.target)];
        if let Some((rest, terminal)) = terminals
            .into_iter()
            .find_map(|(label, terminal)| Some((line.labelled(label)?, terminal)))
        {
            let [name] = rest.words().take(2).collect::<Vec<_>>()[..] else {
                return Err(line.error("expected the name of one vertex"));
            };
            *terminal = Some(graph.names.add(name, &line)?);
            continue;
        }
        // NetworkX ends each line with the edge's attributes in braces.
        let text = line.text.split_once(" {").map_or(line.text, |(edge, _)| edge);
        let is_directed = text.contains('>');
        let text = text
            .replace("->", " ")
            .replace("--", " ")
            .replace(['>', '(', ')', '[', ']', '{', '}'], " ");
        let mut words: Vec<&str> =
            super::words(&text).filter(|&word| word != "-").take(4).collect();
        if let [joined] = words[..] {
            words = joined.split('-').filter(|word| !word.is_empty()).take(4).collect();
        }
        let is_weighted = words.len() == 3 && words[2].parse::<f64>().is_ok();
        match words[..] {
            _ if graph.edges.is_empty() && is_column_header(&words) => {}
            [from, to, ..] if words.len() == 2 || is_weighted => {
                let ends = (graph.names.add(from, &line)?, graph.names.add(to, &line)?);
                graph.add(Edge { ends, is_directed }, &line)?;
            }
            _ => return Err(line.error("expected two vertices and perhaps a weight; a comment starts with #, and vertices without edges follow `vertices:`")),
        }
    }
    Ok(graph)
}

fn graph6(line: Line<'_>, next: Option<Line<'_>>) -> Result<Graph> {
    let text = line.text.strip_prefix(">>graph6<<").unwrap_or(line.text);
    if text.starts_with([':', '&', '>']) {
        return Err(line.error("this is sparse6 or digraph6; convert it to graph6"));
    }
    let sextet = |byte: u8| (63..127).contains(&byte).then(|| usize::from(byte - 63));
    let sextets: Vec<usize> = text.bytes().map(sextet).collect::<Option<_>>().ok_or_else(|| {
        line.error("expected two vertices, or graph6, which has only the characters from ? to ~")
    })?;
    let (count, bits) = match sextets[..] {
        [63, a, b, c, ref bits @ ..] => (a << 12 | b << 6 | c, bits),
        [count, ref bits @ ..] if count < 63 => (count, bits),
        _ => return Err(line.error("the graph6 text is cut short")),
    };
    if count > MAX_VERTICES {
        return Err(line.error(format_args!("there are more than {MAX_VERTICES} vertices")));
    }
    let length = (count * count.saturating_sub(1) / 2).div_ceil(6);
    if bits.len() != length {
        return Err(line.error(format_args!(
            "as graph6 this has {count} vertices, whose edges take {length} characters and not {}",
            bits.len()
        )));
    }
    if let Some(next) = next {
        return Err(next.error("this is a second graph; give one in a file"));
    }
    let mut graph = Graph { names: Names::numbered(0..count), ..Graph::default() };
    let pairs = (0..count as Vertex).flat_map(|high| (0..high).map(move |low| (low, high)));
    for (_, ends) in pairs.enumerate().filter(|(at, _)| bits[at / 6] >> (5 - at % 6) & 1 == 1) {
        graph.add(Edge { ends, is_directed: false }, &line)?;
    }
    Ok(graph)
}

impl Graph {
    fn add(&mut self, edge: Edge, line: &Line<'_>) -> Result<()> {
        self.edges.push(edge);
        line.check_entries(self.edges.len(), "edges")
    }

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
pub(super) fn between(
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
