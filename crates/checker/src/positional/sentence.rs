//! A statement in words. It spells out the whole game, so that nothing is taken on trust.

use std::collections::HashSet;

use super::board::{Board, Goal, Shape};
use super::position::Position;
use super::{list, other};
use crate::reader::Body;
use crate::{Rejection, require};

const PLAYERS: [&str; 2] = ["Black", "White"];

/// The user's names. They may not hold what separates the parts of the sentence.
fn read_names(body: &mut Body, count: usize) -> Result<Vec<String>, Rejection> {
    let names = list(body, |body| {
        let length = body.below(257, "the length of a name")?;
        Ok(String::from_utf8_lossy(body.bytes(length)?).into_owned())
    })?;
    let is_plain = |name: &String| {
        !name.is_empty()
            && !name.contains(|c: char| c.is_whitespace() || c.is_control() || ",;".contains(c))
    };
    let are_distinct = names.iter().collect::<HashSet<_>>().len() == count;
    require(
        names.len() == count && are_distinct && names.iter().all(is_plain),
        || "its names are unfit",
    )?;
    // Reversed text, and the like, is shown by its code.
    Ok(names.iter().map(|name| name.escape_debug().to_string().replace("\\'", "'")).collect())
}

fn cell(column: usize, row: usize) -> String {
    let letter = |index: usize| char::from(b'a' + index as u8);
    let first = (column / 26).checked_sub(1).map(letter);
    format!("{}{}{}", String::from_iter(first), letter(column % 26), row + 1)
}

fn named(places: impl IntoIterator<Item = usize>, names: &[String]) -> String {
    let names: Vec<&str> = places.into_iter().map(|place| names[place].as_str()).collect();
    format!("{{ {} }}", names.join(", ")).replace("{  }", "{ }")
}

fn family(sets: &[Vec<usize>], names: &[String]) -> String {
    if sets.is_empty() {
        "none".into()
    } else {
        sets.iter().map(|set| named(set.iter().copied(), names)).collect::<Vec<_>>().join(", ")
    }
}

/// The game, and the names of its places.
fn game(board: &Board, body: &mut Body) -> Result<(String, Vec<String>), Rejection> {
    let cells = |columns, step| {
        (0..board.places)
            .map(|place| cell(step * place % columns, step * place / columns))
            .collect()
    };
    Ok(match (board.shape, &board.goal, &board.switching) {
        (Shape::Hex { columns, rows }, ..) => (
            format!("Hex on {columns} columns and {rows} rows, where Black joins top and bottom"),
            cells(columns, 1),
        ),
        (Shape::Connect { columns, rows, length }, ..) => {
            (format!("{length} in a row on {columns} columns and {rows} rows"), cells(columns, 1))
        }
        (Shape::BridgIt { size }, ..) => (
            format!("Bridg-it of size {size}, where Black (Short) joins top and bottom"),
            cells(2 * size - 1, 2),
        ),
        (_, Goal::Join(graphs), Some((nodes, edges))) => {
            let names = read_names(body, *nodes)?;
            let edge = |(place, &(a, b))| format!("#{} {}", place + 1, named([a, b], &names));
            let aim = graphs[0].terminals.map_or("all vertices".into(), |(a, b)| {
                named([a, b].map(|node| node - board.places), &names)
            });
            let (vertices, edges) = (
                named(0..*nodes, &names),
                edges.iter().enumerate().map(edge).collect::<Vec<_>>().join(", "),
            );
            let places = (1..=board.places).map(|number| format!("#{number}")).collect();
            (
                format!(
                    "the switching game on the vertices {vertices} and the edges {edges}; Black (Short) joins {aim}"
                ),
                places,
            )
        }
        (_, goal, _) => {
            let names = read_names(body, board.places)?;
            let rules = match goal {
                Goal::Complete([black, white]) if black == white => format!(
                    "either player wins by being first to hold one of these sets: {}",
                    family(black, &names)
                ),
                Goal::Complete([black, white]) => {
                    format!(
                        "the first to hold a set of their own wins; Black's sets: {}; White's sets: {}",
                        family(black, &names),
                        family(white, &names)
                    )
                }
                Goal::Avoid(sets) => format!(
                    "Black (Enforcer) wins if White (Avoider) comes to hold one of these sets: {}",
                    family(sets, &names)
                ),
                Goal::Join(graphs) => {
                    let (neighbours, places) = (&graphs[0].neighbours, board.places);
                    let edges: Vec<_> = (0..places)
                        .flat_map(|a| {
                            neighbours[a].iter().filter(move |&&b| b < a).map(move |&b| vec![b, a])
                        })
                        .collect();
                    let [from, to] = [0, 1].map(|end| {
                        named(
                            neighbours[places + end].iter().copied().filter(|&node| node < places),
                            &names,
                        )
                    });
                    let joined = if neighbours[places].contains(&(places + 1)) {
                        "an empty path, or "
                    } else {
                        ""
                    };
                    format!(
                        "Black (Short) wins by {joined}a path of her own from {from} to {to}; the edges: {}",
                        family(&edges, &names)
                    )
                }
            };
            (format!("the game on {}; {rules}", named(0..board.places, &names)), names)
        }
    })
}

fn turns(Position { board, phase, .. }: &Position) -> String {
    let players =
        |sides: &[usize]| sides.iter().map(|&side| PLAYERS[side]).collect::<Vec<_>>().join(", ");
    format!(
        "stones are placed by {}, and then again and again by {}",
        players(&board.order[*phase..]),
        players(&board.order[board.cycle_start..])
    )
}

pub(super) fn write(
    body: &mut Body,
    position: &Position,
    first_move: Option<usize>,
) -> Result<String, Rejection> {
    let (game, names) = game(position.board, body)?;
    let mut parts = vec![format!("In {game}")];
    for side in [0, 1].into_iter().filter(|&side| position.owners.contains(&Some(side))) {
        let stones = (0..names.len()).filter(|&place| position.owners[place] == Some(side));
        parts.push(format!("{} has {}", PLAYERS[side], named(stones, &names)));
    }
    parts.push(if position.alternates() {
        format!("{} is to move", PLAYERS[position.mover()])
    } else {
        turns(position)
    });
    if position.is_opening {
        parts.push(format!(
            "the first stone must be in {}",
            named(position.board.openings.iter().copied(), &names)
        ));
    }
    let (attacker, defender) = (PLAYERS[position.attacker], PLAYERS[other(position.attacker)]);
    let counted = if matches!(position.board.goal, Goal::Avoid(_)) { defender } else { attacker };
    let limit = position
        .limit
        .map_or(String::new(), |limit| format!(" within {limit} of {counted}'s stones"));
    let how = first_move.map_or(String::new(), |place| format!(", starting with {}", names[place]));
    let result = match position.is_defenders() {
        true => format!("{defender} can keep {attacker} from winning"),
        false => format!("{attacker} can force a win"),
    };
    Ok(format!("{}: {result}{limit}{how}.", parts.join("; ")))
}
