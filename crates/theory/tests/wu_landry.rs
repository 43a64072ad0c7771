//! Each claim in Wu and Landry's "A Study of 2 x n and 3 x n Domineering", checked by exact values.
//! `docs/results.md` lists the findings. The program's own tests check the classes by search too.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use crosscram_domineering::Written;
use crosscram_search::{Control, Resources};
use crosscram_theory::{RatedMove, Valuer};
use crosscram_values::Side::{self, Left, Right};
use crosscram_values::Value;

struct Desk(Valuer);

fn moves(board: &str, after: &str, side: Side) -> Vec<String> {
    Written::read(board, after).unwrap().options(side).map(|option| option.0).collect()
}

impl Desk {
    fn new() -> Self {
        Self(Valuer::new(Resources { threads: 1, memory: 1 << 30 }).unwrap())
    }

    fn value(&mut self, board: &str, after: &str) -> Value {
        self.0.value_of(&Written::read(board, after).unwrap(), &Control::default()).unwrap()
    }

    fn compare(&mut self, board: &str, after: &str, other: &str) -> Option<Ordering> {
        let (one, other) = (self.value(board, after), self.value(other, ""));
        self.0.calculator().compare(one, other).unwrap()
    }

    /// In the paper's letters.
    fn class(&mut self, board: &str) -> char {
        match self.compare(board, "", "(0)") {
            Some(Greater) => 'L',
            Some(Less) => 'R',
            Some(Equal) => 'P',
            None => 'N',
        }
    }

    fn rated(&mut self, board: &str, after: &str, side: Side) -> Vec<RatedMove> {
        self.0.rate_moves(&Written::read(board, after).unwrap(), side, &Control::default()).unwrap()
    }

    /// Whether the last of the moves, which is this player's, wins.
    fn wins(&mut self, board: &str, moves: &str, side: Side) -> bool {
        let value = self.value(board, moves);
        !self.0.calculator().forms().wins_first(value, !side).unwrap()
    }

    /// The opponent's moves after `start` to which no reply of those named reaches the target.
    fn unanswered(
        &mut self,
        board: &str,
        start: &str,
        side: Side,
        is_named: fn(&str) -> bool,
        target: &str,
    ) -> Vec<String> {
        let mut attacks = moves(board, start, !side);
        attacks.retain(|attack| {
            let line = format!("{start},{attack}");
            let mut replies = moves(board, &line, side).into_iter().filter(|reply| is_named(reply));
            !replies.any(|reply| {
                let order = self.compare(board, &format!("{line},{reply}"), target);
                order == Some(Equal) || order == Some(if side == Left { Greater } else { Less })
            })
        });
        attacks
    }
}

fn is_in_row_b(name: &str) -> bool {
    name.starts_with('b')
}

#[test]
fn three_rows() {
    let mut desk = Desk::new();
    assert_eq!((1..=9).map(|n| desk.class(&format!("3x{n}"))).collect::<String>(), "LNNRRRRRR");
    assert_eq!([Left, Right].map(|side| moves("3x1", "", side).len()), [2, 0]);
    assert!(desk.rated("3x2", "", Left).iter().all(|rated| rated.wins));
    for (board, name, side) in [
        ("3x2", "b1b2", Right),
        ("3x3", "a2b2", Left),
        ("3x3", "b2c2", Left),
        ("3x3", "b1b2", Right),
        ("3x3", "b2b3", Right),
        ("3x4", "b3b4", Right),
        ("3x6", "b3b4", Right),
        ("3x7", "b1b2", Right),
    ] {
        assert!(desk.wins(board, name, side), "{board} {name}");
    }
    assert!(
        desk.rated("3x5", "", Right).iter().all(|rated| rated.wins || !is_in_row_b(&rated.name))
    );
    for board in ["3x4", "3x5", "3x7"] {
        assert_eq!(desk.unanswered(board, "", Right, is_in_row_b, "(0)"), [""; 0], "{board}");
    }
    assert_eq!(desk.unanswered("3x6", "b3b4", Right, is_in_row_b, "(0)"), [""; 0]);
    assert_eq!(desk.class("3x3 + 3x3"), 'P');
    assert_eq!(desk.compare("3x6", "", "3x3 + 3x3"), Some(Less));
    assert!(matches!(desk.compare("3x7", "", "3x3 + 3x4"), Some(Less | Equal)));
}

#[test]
fn the_arguments_about_two_rows() {
    let mut desk = Desk::new();
    assert!(desk.wins("2x4", "a2a3", Right));
    assert_eq!(moves("2x4", "a2a3", Left), ["a1b1", "a4b4"]);
    for middle in ["a2b2", "a3b3"] {
        assert!(desk.rated("2x4", middle, Right).iter().all(|rated| rated.wins));
    }
    assert_eq!(desk.compare("2x4", "a1b1", "2x3"), Some(Equal));
    // Facts 2 and 3: he starts in the board that is left over beside the blocks of four.
    for columns in (2..=19).filter(|columns| columns % 4 >= 2) {
        assert!(desk.wins(&format!("2x{columns}"), "a1a2", Right), "2x{columns}");
    }
    assert_eq!(
        desk.unanswered("2x9", "", Left, |name| ["a2b2", "a8b8"].contains(&name), "(0)"),
        [""; 0]
    );

    let second_columns = |name: &str| ["a2b2", "a12b12"].contains(&name);
    assert_eq!(desk.unanswered("2x13", "", Left, second_columns, "(0)"), [""; 0]);
    // The paper has G >= 2x9. The reverse holds, though Left does win G.
    assert_eq!(desk.compare("2x13", "a10a11,a2b2", "2x9"), Some(Less));
    assert_eq!(desk.compare("2x13", "a10a11,a2b2", "(0)"), Some(Greater));
    assert_eq!(desk.unanswered("2x13", "", Left, second_columns, "2x9"), moves("2x13", "", Right));
    // The text has Left move to b1b2, which is a move of Right's.
    assert!(!moves("2x13", "a10a11", Left).contains(&"b1b2".to_owned()));

    let as_printed =
        desk.unanswered("2x18", "a2b2", Left, |name| ["a3b3", "a18b18"].contains(&name), "2x13");
    assert_eq!(as_printed, moves("2x18", "a2b2", Right));
    assert_eq!(
        desk.unanswered("2x18", "a2b2", Left, |name| ["a4b4", "a17b17"].contains(&name), "2x13"),
        [""; 0]
    );

    assert!(!desk.wins("2x19", "a9b9", Left));
    assert_eq!(desk.compare("2x19", "a10b10", "2x9 + 2x9"), Some(Equal));
}

#[test]
fn the_classes_and_moves_on_two_rows_and_the_open_board() {
    let mut desk = Desk::new();
    let classes: String = (1..=31).map(|n| desk.class(&format!("2x{n}"))).collect();
    assert_eq!(classes, ["LNNRLNNRLNNRPNNRRNNRRRNRRRN", "RRRR"].concat());
    for (columns, name) in [
        (9, "a2b2"),
        (10, "a2b2"),
        (11, "a2b2"),
        (14, "a1b1"),
        (15, "a2b2"),
        (18, "a2b2"),
        (19, "a10b10"),
        (23, "a10b10"),
        (27, "a14b14"),
    ] {
        assert!(desk.wins(&format!("2x{columns}"), name, Left), "2x{columns} {name}");
    }
    assert!(desk.wins("2x26", "a13a14", Right));
    assert_eq!(desk.compare("2x26", "a13a14", "2x12 + 2x12"), Some(Less));
    assert_eq!(desk.compare("2x26", "", "2x13 + 2x13"), Some(Less));
    assert_eq!(desk.class("2x22 + 2x13"), 'R');

    let sensible = desk.rated("2x31", "", Left).into_iter().filter(|rated| rated.is_sensible);
    assert_eq!(sensible.map(|rated| rated.name).collect::<Vec<_>>(), ["a2b2", "a30b30"]);
    assert_eq!(desk.compare("2x31", "a4b4", "2x1 + 2x29"), Some(Less));
}

#[test]
fn the_lengths_that_fours_and_thirteens_leave_over() {
    let is_covered =
        |n: &usize| (0..=n / 13).any(|y| n - 13 * y > 0 && (n - 13 * y).is_multiple_of(4));
    let left_over: Vec<usize> = (14..=100).filter(|n| !is_covered(n)).collect();
    // The paper treats 39 apart, as three boards of 13.
    assert_eq!(left_over, [14, 15, 18, 19, 22, 23, 26, 27, 31, 35, 39]);
}

/// Bahri and Kruskal's thresholds for 3 and 9 rows are beyond any strategy that keeps to their blocks.
#[test]
fn the_sums_of_blocks_at_bahri_and_kruskals_thresholds() {
    let mut desk = Desk::new();
    let mut class =
        |rows, blocks| desk.class(&format!("{rows}x1{}", format!("+{rows}x2").repeat(blocks)));
    assert_eq!([class(3, 2), class(3, 3), class(3, 4)], ['R', 'N', 'R']);
    assert!(matches!(class(9, 10), 'L' | 'N'));
}
