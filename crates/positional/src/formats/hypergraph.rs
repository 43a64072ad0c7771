//! Hypergraphs: one set a line, and hMETIS.

use super::{Line, MAX_ENTRIES, Names, Result, bad, lines, words};
use crate::board::{MAX_VERTICES, Sets, normalised};
use crate::options::Format;

pub(crate) struct Hypergraph {
    pub names: Names,
    pub sets: Sets,
}

pub(crate) fn read(text: &str, format: Option<Format>) -> Result<Hypergraph> {
    let lines = || lines(text, &["#", "%", "//"]);
    let Some(first) = lines().next() else {
        return Err(bad("the file has no sets and no vertices"));
    };
    match format {
        Some(Format::Hmetis) => hmetis(lines()),
        None if hmetis(lines()).is_ok() => {
            Err(first.error("this could be a set or an hMETIS header; say which with --format sets or --format hmetis"))
        }
        None | Some(Format::Sets) => sets(lines()),
        Some(other) => Err(bad(format!("{} is a format for graphs; this game needs sets or hmetis", other.name()))),
    }
}

fn sets<'a>(lines: impl Iterator<Item = Line<'a>>) -> Result<Hypergraph> {
    let (mut names, mut sets, mut entries) = (Names::default(), Sets::new(), 0);
    for line in lines {
        if let Some(list) = line.labelled("vertices") {
            list.words().try_for_each(|name| names.add(name, &line).map(drop))?;
            continue;
        }
        if ["{}", "[]", "()"].iter().any(|empty| line.text.replace(' ', "").contains(empty)) {
            return Err(line.error("a set is empty"));
        }
        // Brackets may stand around a set, and then a line may hold several.
        for set in line.text.split(['{', '}', '[', ']', '(', ')']) {
            let set: Vec<_> =
                words(set).map(|name| names.add(name, &line)).collect::<Result<_>>()?;
            entries += set.len();
            line.check_entries(entries, "vertices in all the sets together")?;
            sets.extend(Some(set).filter(|set| !set.is_empty()));
        }
    }
    Ok(Hypergraph { names, sets: normalised(sets) })
}

fn hmetis<'a>(mut lines: impl Iterator<Item = Line<'a>>) -> Result<Hypergraph> {
    let header = lines.next().expect("the file has a line");
    let (edges, vertices, weights) = match header.words().take(4).collect::<Vec<_>>()[..] {
        [edges, vertices] => (edges, vertices, "0"),
        [edges, vertices, weights] => (edges, vertices, weights),
        _ => return Err(header.error(
            "expected the number of sets, the number of vertices, and perhaps a code for weights",
        )),
    };
    let edges = header.number(edges, "the number of sets", MAX_ENTRIES)?;
    let vertices = header.number(vertices, "the number of vertices", MAX_VERTICES)?;
    let weights = header.number(weights, "the code for weights", 11)?;
    if ![0, 1, 10, 11].contains(&weights) {
        return Err(header.error("the code for weights is 0, 1, 10 or 11"));
    }

    let (mut sets, mut entries) = (Sets::new(), 0);
    for line in lines.by_ref().take(edges) {
        let members = line.words().skip(weights % 10);
        let set: Vec<_> = members.map(|word| line.vertex(word, vertices)).collect::<Result<_>>()?;
        if set.is_empty() {
            return Err(line.error("the set has a weight and no vertices"));
        }
        entries += set.len();
        line.check_entries(entries, "vertices in all the sets together")?;
        sets.push(set);
    }
    if sets.len() < edges {
        return Err(header.error(format_args!(
            "the header announces {edges} sets, and the file has {}",
            sets.len()
        )));
    }
    let vertex_weights = if weights >= 10 { vertices } else { 0 };
    if lines.by_ref().take(vertex_weights).filter(|line| line.words().count() == 1).count()
        < vertex_weights
    {
        return Err(header.error(
            "the header announces a weight for each vertex, one a line, and some are missing",
        ));
    }
    match lines.next() {
        Some(line) => {
            Err(line.error(format_args!("the header announces {edges} sets, and this is one more")))
        }
        None => Ok(Hypergraph { names: Names::numbered(1..=vertices), sets: normalised(sets) }),
    }
}
