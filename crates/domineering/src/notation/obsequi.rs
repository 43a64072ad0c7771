//! Obsequi's command, such as `solve rows 8 cols 8 bits 22 b0,1;1,1 V`.

use super::quoted;
use crate::Grid;

const FORM: &str = "Obsequi's command is `solve rows R cols C bits N`, then any filled squares \
                    such as `b0,1;1,1`, then V or H";

/// The board and who starts; `None` if the line is no such command.
pub(super) fn read(line: &str) -> Option<Result<(Grid, Option<&'static str>), String>> {
    let line = line.to_ascii_lowercase();
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["solve", "rows", ref rest @ ..] => Some(read_arguments(rest)),
        _ => None,
    }
}

fn read_arguments(words: &[&str]) -> Result<(Grid, Option<&'static str>), String> {
    let [rows, "cols", columns, rest @ ..] = words else { return Err(FORM.to_owned()) };
    let side = |word: &str| {
        let length = word.parse().ok().filter(|length| (1..=Grid::MAX_SIDE).contains(length));
        length.ok_or_else(|| format!("a side is 1 to {}, not {}", Grid::MAX_SIDE, quoted(word)))
    };
    let mut board = Grid::from_fn(side(rows)?, side(columns)?, |_, _| true);
    let rest = match rest {
        // The size of Obsequi's table, which means nothing here.
        ["bits", bits, rest @ ..] if bits.parse::<u32>().is_ok() => rest,
        _ => rest,
    };
    let (first, squares) = match rest {
        [squares @ .., "v"] => (Some("V"), squares.concat()),
        [squares @ .., "h"] => (Some("H"), squares.concat()),
        _ => (None, rest.concat()),
    };
    if !squares.is_empty() {
        let squares = squares.strip_prefix('b').ok_or(FORM)?;
        for square in squares.split(';').filter(|square| !square.is_empty()) {
            let (row, column) = square.split_once(',').ok_or(FORM)?;
            let (Ok(row), Ok(column)) = (row.parse(), column.parse()) else {
                return Err(FORM.to_owned());
            };
            if row >= board.rows() || column >= board.columns() {
                return Err(format!("{row},{column} is off the board; squares count from 0"));
            }
            board.fill(row, column);
        }
    }
    Ok((board, first))
}
