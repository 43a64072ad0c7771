//! Hex in the Smart Game Format: the position at the end of the first variation.

use super::{Line, Named, Result, bad, quoted, sizes};
use crate::bits::Vertex;
use crate::board::{Arena, Board};
use crate::grid::{Grid, MAX_SIDE};
use crate::position::Position;
use crate::side::Side;

const DEFAULT_SIZE: usize = 11;

/// One value of a property.
struct Property<'a> {
    /// In upper case.
    name: String,
    /// With the line that it is on.
    value: Line<'a>,
}

/// Where the game starts: at a `(` with a `;` next, and a property after that.
fn start(text: &str) -> Option<usize> {
    let opens = |&at: &usize| {
        let node = text[at + 1..].trim_start().strip_prefix(';');
        let is_name = |c: char| c.is_alphabetic() || c.is_whitespace() || c == ';';
        node.is_some_and(|node| node.trim_start_matches(is_name).starts_with(['[', ')']))
    };
    text.match_indices('(').map(|(at, _)| at).find(opens)
}

pub(crate) fn is_sgf(text: &str) -> bool {
    start(text).is_some()
}

/// The properties of the first variation, which ends at the first `)` outside a value.
fn main_line(text: &str) -> Result<Vec<Property<'_>>> {
    let start = start(text).ok_or_else(|| bad("an SGF file starts with `(;`"))?;
    let (mut properties, mut name, mut is_named) = (Vec::new(), String::new(), false);
    let (mut line, mut value_start, mut is_escaped) =
        (Line { number: 1, text: "", whole: "" }, None, false);
    let line_end = if text.contains('\n') { '\n' } else { '\r' };
    for (at, character) in text.char_indices() {
        line.number += usize::from(character == line_end);
        match (value_start, character) {
            _ if at < start || std::mem::take(&mut is_escaped) => {}
            (Some(_), '\\') => is_escaped = true,
            (Some(from), ']') => {
                properties.push(Property {
                    name: short_name(&name),
                    value: Line { text: text[from..at].trim(), ..line },
                });
                (value_start, is_named) = (None, true);
            }
            (Some(_), _) => {}
            (None, '[') if !name.is_empty() => value_start = Some(at + 1),
            (None, ')') => return Ok(properties),
            (None, '(' | ';') => name.clear(),
            (None, letter) if letter.is_ascii_alphabetic() && name.len() < 32 => {
                if std::mem::take(&mut is_named) {
                    name.clear();
                }
                name.push(letter);
            }
            (None, space) if space.is_whitespace() => {}
            (None, other) => {
                return Err(
                    line.error(format_args!("{} is out of place", quoted(&other.to_string())))
                );
            }
        }
    }
    Err(line.error(if value_start.is_some() {
        "the file ends before a `]`"
    } else {
        "the file ends before its `)`"
    }))
}

/// Old files spell names out, as `AddBlack` for `AB`, and only the capitals count.
fn short_name(name: &str) -> String {
    let capitals: String = name.chars().filter(char::is_ascii_uppercase).collect();
    if name.len() > 2 && !capitals.is_empty() { capitals } else { name.to_ascii_uppercase() }
}

fn grid(properties: &[Property<'_>]) -> Result<Grid> {
    let find = |name: &str| {
        properties.iter().find(|property| property.name == name).map(|found| found.value)
    };
    if let Some(game) = find("GM").filter(|game| game.text != "11") {
        return Err(
            game.error(format_args!("this is game {}, and Hex is GM[11]", quoted(game.text)))
        );
    }
    let Some(size) = find("SZ") else { return sizes::grid(DEFAULT_SIZE, DEFAULT_SIZE) };
    let (columns, rows) = size.text.split_once(':').unwrap_or((size.text, size.text));
    let side = |word: &str| size.number(word.trim(), "a board size", MAX_SIDE.into());
    sizes::grid(side(columns)?, side(rows)?).map_err(|cause| size.error(cause))
}

/// A cell as `c5`, or as two letters in the manner of Go.
fn cell(grid: Grid, value: &Line<'_>) -> Result<Vertex> {
    let text: String = value.text.to_lowercase().split_whitespace().collect();
    let letters =
        text.bytes().take_while(u8::is_ascii_lowercase).map(|letter| i32::from(letter - b'a'));
    let place = match letters.take(3).collect::<Vec<_>>()[..] {
        [column, row] if text.len() == 2 => Some((column, row + 1)),
        [column] => text[1..].parse().ok().map(|row| (column, row)),
        [high, low] => text[2..].parse().ok().map(|row| (26 * (high + 1) + low, row)),
        _ => None,
    };
    let cell = place.and_then(|(column, row): (i32, i32)| grid.cell(column, row.checked_sub(1)?));
    cell.ok_or_else(|| {
        value.error(format_args!(
            "{} is not a cell of the {}x{} board",
            quoted(value.text),
            grid.columns,
            grid.rows
        ))
    })
}

fn side(letter: &str) -> Option<Side> {
    match letter.to_uppercase().as_str() {
        "B" | "BLACK" | "1" => Some(Side::Black),
        "W" | "WHITE" | "2" => Some(Side::White),
        _ => None,
    }
}

/// Reflects the stones in the long diagonal and changes their colours.
fn swap_pieces(owners: &mut Vec<Option<Side>>, grid: Grid, at: &Line<'_>) -> Result<()> {
    if grid.columns != grid.rows {
        return Err(at.error("pieces can be swapped only on a square board"));
    }
    let reflected =
        |cell| owners[usize::from(cell % grid.columns * grid.columns + cell / grid.columns)];
    *owners = (0..grid.cells()).map(|cell| reflected(cell).map(|side: Side| !side)).collect();
    Ok(())
}

pub(crate) fn read(text: &str) -> Result<Named> {
    let properties = main_line(text)?;
    let grid = grid(&properties)?;
    let (mut owners, mut mover, mut has_swapped) = (vec![None; grid.cells().into()], None, false);
    for (index, Property { name, value }) in properties.iter().enumerate() {
        let player = side(name);
        match (name.as_str(), value.text.to_lowercase().as_str()) {
            ("PL", colour) => {
                mover = Some(side(colour).ok_or_else(|| value.error("PL is B or W"))?)
            }
            ("AB" | "AW" | "AE", "") => {}
            ("AB" | "AW" | "AE", _) => owners[usize::from(cell(grid, value)?)] = side(&name[1..]),
            _ if player.is_none() => {}
            (_, "resign" | "forfeit" | "swap-sides") => mover = player,
            // Programs disagree on these two words. Who moves next shows which was meant.
            (_, word @ ("swap" | "swap-pieces")) => {
                if std::mem::replace(&mut has_swapped, true) {
                    return Err(value.error("this is a second swap"));
                }
                let next = properties[index + 1..].iter().find_map(|later| side(&later.name));
                mover = player;
                if next.map_or(word == "swap-pieces", |next| Some(next) != player) {
                    swap_pieces(&mut owners, grid, value)?;
                    mover = player.map(|side| !side);
                }
            }
            _ => {
                if std::mem::replace(&mut owners[usize::from(cell(grid, value)?)], player).is_some()
                {
                    return Err(
                        value.error(format_args!("{} is taken already", quoted(value.text)))
                    );
                }
                mover = player.map(|side| !side);
            }
        }
    }
    let mut position = Position::start(Arena::alternating(Board::Hex(grid)), 0);
    for (cell, owner) in (0..).zip(owners) {
        owner.into_iter().for_each(|side| position.place(side, cell));
    }
    let black_leads = position.stones[Side::Black].len() > position.stones[Side::White].len();
    position.clock.phase = mover.map_or(black_leads.into(), |mover| mover as u16);
    Ok(Named::on_grid(position, grid))
}
