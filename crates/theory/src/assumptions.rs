//! Results from the literature, as a user lists them.

use crosscram_domineering::Written;
use crosscram_values::Side;

use crate::outcomes::CLASSES;
use crate::{Claim, Size, Turn};

const LONGEST_SIDE: usize = 1000;
const SPREADSHEET_ERRORS: [&str; 6] = ["#ref!", "#n/a", "#value!", "#name?", "#div/0!", "#num!"];
const FORM: &str = "expected a board and its class, such as `9x9 N` or `6 15 N|V`";

/// The claims in a list, each with the number of its line.
///
/// A line is `9x9 N` or `9 9 N`, and whatever follows is ignored. `N|V` means either, and `?` says
/// nothing. Lines above the first board are headings; one that names the columns `rows`, `cols` and
/// `outcome` gives their order.
pub fn read_assumptions(text: &str) -> Result<Vec<(usize, Claim)>, String> {
    let (mut claims, mut order, mut is_empty) = (Vec::new(), None, true);
    for (number, line) in (1..).zip(crosscram_text::lines(text)) {
        let fields = fields(line);
        let Some(start) = fields.iter().find(|field| !field.is_empty()) else { continue };
        let has_class = fields.iter().any(|field| is_class(field));
        let is_comment =
            start.starts_with(['#', '%', '`']) && !SPREADSHEET_ERRORS.contains(&start.as_str());
        let is_title = !has_class && !start.starts_with(|c: char| c.is_ascii_digit());
        if is_comment || is_empty && (heading(&fields).is_some() || is_title && order.is_none()) {
            order = heading(&fields).or(order);
            continue;
        }
        let (size, label) =
            entry(&fields, order).ok_or_else(|| format!("line {number}: {FORM}"))?;
        if size.rows.max(size.columns) > LONGEST_SIDE {
            return Err(format!(
                "line {number}: an assumed board has sides of at most {LONGEST_SIDE}"
            ));
        }
        let winners = winners(&label).ok_or_else(|| format!("line {number}: {FORM}"))?;
        for (half, turn) in [Turn::Second, Turn::First].into_iter().enumerate() {
            let (claim, winner) = (Claim { size, turn }, winners[0][half]);
            if winners.iter().all(|class| class[half] == winner) {
                claims.push((number, if winner == Side::Right { claim } else { claim.denial() }));
            }
        }
        is_empty = false;
    }
    if is_empty { Err(format!("there is no result in the file: {FORM}")) } else { Ok(claims) }
}

/// The cells of a spreadsheet's row, or else the words, in lower case.
fn fields(line: &str) -> Vec<String> {
    let is_padding =
        |c: char| c.is_whitespace() || crosscram_text::is_invisible(c) || "\"'\x1a".contains(c);
    let delimiter = ['\t', ';', ','].into_iter().find(|&delimiter| {
        let first = line.split(delimiter).next().unwrap_or_default();
        line.contains(delimiter) && !first.trim().contains(' ')
    });
    let fields: Vec<&str> = match delimiter {
        Some(delimiter) => line.split(delimiter).collect(),
        None => {
            let words = line.split_whitespace().filter(|word| !["x", "×"].contains(word));
            words.map(|word| word.trim_end_matches([',', ';', ':'])).collect()
        }
    };
    fields.into_iter().map(|field| field.trim_matches(is_padding).to_lowercase()).collect()
}

fn heading(fields: &[String]) -> Option<[usize; 3]> {
    let find = |names: &[&str]| fields.iter().position(|field| names.contains(&field.as_str()));
    let by_name =
        || Some([find(&["rows"])?, find(&["cols", "columns"])?, find(&["outcome", "class"])?]);
    let is_height = |name: &str| ["rows", "row", "height"].contains(&name);
    let is_width = |name: &str| ["cols", "col", "columns", "column", "width"].contains(&name);
    let names = fields.iter().map(|field| field.trim_start_matches(['#', ' ']));
    by_name().or(match names.skip_while(|name| name.is_empty()).take(2).collect::<Vec<_>>()[..] {
        [first, second] if is_width(first) && is_height(second) => Some([1, 0, 2]),
        _ => None,
    })
}

fn entry(fields: &[String], order: Option<[usize; 3]>) -> Option<(Size, String)> {
    let is_whole = matches!(fields, [size, label, ..] if Written::read_size(size).is_some() && is_class(label));
    let filled: Vec<&String> = match order.filter(|_| !is_whole) {
        Some(order) => order.iter().map(|&at| fields.get(at)).collect::<Option<_>>()?,
        None => fields.iter().skip_while(|field| field.is_empty()).collect(),
    };
    let (size, label) = match filled[..] {
        [size, label, ..] if Written::read_size(size).is_some() => (size.clone(), label),
        [rows, columns, label, ..] => {
            let [rows, columns] =
                [rows, columns].map(|side| side.strip_suffix(".0").unwrap_or(side));
            (format!("{rows}x{columns}"), label)
        }
        _ => return None,
    };
    // A label that goes on in the next word, as in `N | V`, must not be read as `N`.
    let after = filled.iter().skip_while(|field| **field != label).nth(1);
    if after.is_some_and(|next| next.starts_with(['|', '/']) || *next == "or" || is_class(next)) {
        return None;
    }
    let (rows, columns) = Written::read_size(&size)?;
    Some((Size { rows, columns }, label.clone()))
}

fn is_class(field: &str) -> bool {
    winners(field).is_some()
}

/// The winners in each class that a label allows.
fn winners(label: &str) -> Option<Vec<[Side; 2]>> {
    let class = |letter: &str| {
        let letter = match letter.trim() {
            "l" => "v",
            "r" => "h",
            other => other,
        };
        CLASSES.iter().find(|class| class.0.eq_ignore_ascii_case(letter)).map(|class| class.1)
    };
    if label == "?" {
        Some(CLASSES.map(|class| class.1).to_vec())
    } else {
        label.split('|').map(class).collect()
    }
}
