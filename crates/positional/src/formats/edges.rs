//! Edge lists, as people type them and as programs export them.

use super::graph::{Edge, Graph};
use super::{Line, Result, is_separator, words};

const EXPECTED: &str = "expected two vertices and perhaps a weight; a comment starts with #, and vertices without edges follow `vertices:`";
const HEADINGS: [[&str; 2]; 6] = [
    ["source", "target"],
    ["from", "to"],
    ["node1", "node2"],
    ["node_1", "node_2"],
    ["id1", "id2"],
    ["src", "dst"],
];

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Both,
    Forward,
    Backward,
}

/// Each comes before those that are part of it.
const CONNECTORS: [(&str, Direction); 14] = [
    ("<-->", Direction::Both),
    ("<->", Direction::Both),
    ("<=>", Direction::Both),
    ("↔", Direction::Both),
    ("-->", Direction::Forward),
    ("->", Direction::Forward),
    ("–>", Direction::Forward),
    ("=>", Direction::Forward),
    ("→", Direction::Forward),
    (">", Direction::Forward),
    ("<--", Direction::Backward),
    ("<-", Direction::Backward),
    ("←", Direction::Backward),
    ("--", Direction::Both),
];
const DASHES: [char; 2] = ['-', '–'];

fn is_number(word: &str) -> bool {
    word.parse::<f64>().is_ok()
}

/// Refuses what would read as an edge list, and is far more likely something else.
pub(super) fn refuse_look_alikes<'a>(mut lines: impl Iterator<Item = Line<'a>>) -> Result<()> {
    let Some(first) = lines.next() else { return Ok(()) };
    let row = |line: Line<'a>| line.words().take(4).collect::<Vec<_>>();
    let rows: Vec<_> = [first].into_iter().chain(lines).map(row).collect();
    let is_numeric = |row: &[&str]| row.iter().all(|word| is_number(word));
    let is_bits =
        |row: &Vec<&str>| row.len() == 3 && row.iter().all(|word| ["0", "1"].contains(word));
    let is_prose = rows[0].len() == 2
        && rows[0].iter().all(|word| !is_number(word) && !word.contains(':'))
        && rows[0] != ["s", "t"]
        && Columns::of(&first).is_none();
    let guess = if rows.iter().all(|row| row.len() == 3 && row[0] == "e" && is_numeric(&row[1..])) {
        "DIMACS without its line `p edge VERTICES EDGES`"
    } else if rows.len() == 3 && rows.iter().all(is_bits) {
        "an adjacency matrix"
    } else if is_prose && rows.len() > 1 && rows[1..].iter().all(|row| is_numeric(row)) {
        "a heading, which should start with #"
    } else {
        return Ok(());
    };
    Err(first.error(format_args!("this looks like {guess}; if it is an edge, give --format edges")))
}

pub(super) fn read<'a>(lines: impl Iterator<Item = Line<'a>>) -> Result<Graph> {
    let lines: Vec<_> = lines.collect();
    // Otherwise a dash beside a second word is part of a name.
    let is_label = |line: &&Line| {
        ["vertices", "source", "target"].iter().any(|it| line.labelled(it).is_some())
    };
    let are_dashed = lines.iter().filter(|line| !is_label(line)).all(|line| {
        let mut words = line.words();
        words.next().is_some_and(|it| dashed(it).is_some()) && words.next().is_none_or(is_number)
    });
    let (mut graph, mut columns) = (Graph::default(), None);
    for line in &lines {
        if read_label(line, &mut graph)? {
            continue;
        }
        if let Some(heading) = Columns::of(line).filter(|_| graph.edges.is_empty()) {
            columns = Some(heading);
            continue;
        }
        let ([from, to], direction) = match &columns {
            Some(columns) if columns.divide(line) => (columns.ends(line)?, Direction::Both),
            _ => typed_edge(line, are_dashed)?,
        };
        let ends = (graph.names.add(from, line)?, graph.names.add(to, line)?);
        let ends = if direction == Direction::Backward { (ends.1, ends.0) } else { ends };
        graph.add(Edge { ends, is_directed: direction != Direction::Both }, line)?;
    }
    Ok(graph)
}

/// Returns whether the line names vertices or a terminal, and no edge.
fn read_label(line: &Line<'_>, graph: &mut Graph) -> Result<bool> {
    if let Some(list) = line.labelled("vertices") {
        list.words().try_for_each(|name| graph.names.add(name, line).map(drop))?;
        return Ok(true);
    }
    for (label, terminal) in [("source", &mut graph.source), ("target", &mut graph.target)] {
        let Some(rest) = line.labelled(label) else { continue };
        let [name] = rest.words().take(2).collect::<Vec<_>>()[..] else {
            return Err(line.error("expected the name of one vertex"));
        };
        *terminal = Some(graph.names.add(name, line)?);
        return Ok(true);
    }
    Ok(false)
}

/// The ends of `a-b`.
fn dashed(word: &str) -> Option<[&str; 2]> {
    word.split(DASHES).filter(|end| !end.is_empty()).take(3).collect::<Vec<_>>().try_into().ok()
}

fn typed_edge<'a>(line: &Line<'a>, is_dashed: bool) -> Result<([&'a str; 2], Direction)> {
    // NetworkX ends each line with the edge's attributes in braces.
    let attributes = line.text.split_once(" {").filter(|it| it.1 == "}" || it.1.contains(':'));
    let text = attributes.map_or(line.text, |(edge, _)| edge);
    Line { text, ..*line }.check_names()?;
    let connector = |text: &'a str| {
        CONNECTORS.iter().find_map(|&(mark, direction)| Some((text.split_once(mark)?, direction)))
    };
    let ((before, after), direction) = connector(text).unwrap_or(((text, ""), Direction::Both));
    let names =
        [before, after].into_iter().flat_map(|text| text.split(['(', ')', '[', ']', '{', '}']));
    let (dashes, names): (Vec<_>, Vec<_>) =
        names.flat_map(words).take(8).partition(|word| word.trim_matches(DASHES).is_empty());
    let is_chain = connector(before).or(connector(after)).is_some()
        || dashes.len() + usize::from(!after.is_empty()) > 1;
    let ends = match names[..] {
        _ if is_chain => return Err(line.error("each edge takes a line of its own")),
        [joined] => dashed(joined),
        [joined, _] if is_dashed && after.is_empty() => dashed(joined),
        [from, to] => Some([from, to]),
        [from, to, weight] if is_number(weight) => Some([from, to]),
        _ => None,
    };
    Ok((ends.ok_or_else(|| line.error(EXPECTED))?, direction))
}

/// Where a table's heading puts the ends of each edge.
struct Columns {
    delimiter: char,
    count: usize,
    ends: [usize; 2],
}

impl Columns {
    fn of(line: &Line<'_>) -> Option<Self> {
        let delimiter =
            ['\t', ';', ','].into_iter().find(|&it| line.text.contains(it)).unwrap_or(' ');
        let cells = cells(line, delimiter);
        let find = |name: &str| cells.iter().position(|cell| cell.eq_ignore_ascii_case(name));
        let ends = HEADINGS.iter().find_map(|[from, to]| Some([find(from)?, find(to)?]))?;
        Some(Self { delimiter, count: cells.len(), ends })
    }

    /// Whether the line is a row of this table, and there is more to it than a plain edge.
    fn divide(&self, line: &Line<'_>) -> bool {
        let is_plain = self.ends == [0, 1] && (self.count == 2 || self.delimiter == ' ');
        !is_plain && line.text.contains(self.delimiter)
    }

    fn ends<'a>(&self, line: &Line<'a>) -> Result<[&'a str; 2]> {
        let cells = cells(line, self.delimiter);
        // A delimiter within quotes would shift the columns after it.
        let is_aligned = self.ends.iter().all(|&end| end < 2) || cells.len() == self.count;
        let name =
            |end: usize| cells.get(end).filter(|cell| is_aligned && words(cell).count() == 1);
        match self.ends.map(name) {
            [Some(from), Some(to)] => Ok([from, to]),
            _ => Err(line
                .error("expected the heading's columns, with a name without spaces for each end")),
        }
    }
}

fn cells<'a>(line: &Line<'a>, delimiter: char) -> Vec<&'a str> {
    match delimiter {
        ' ' => line.words().collect(),
        _ => line.whole.split(delimiter).map(|cell| cell.trim_matches(is_separator)).collect(),
    }
}
