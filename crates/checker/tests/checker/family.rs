//! Statements about every width.

use crate::model::{check, compressed, record};

const HERS: u8 = 0;
const HIS: u8 = 1;
const FIRST: u8 = 0;
const SECOND: u8 = 1;

/// Every win on three rows that joining boards does not give, by its winner, turn and width.
const WINS: [[u8; 3]; 9] = [
    [HERS, FIRST, 1],
    [HERS, SECOND, 1],
    [HERS, FIRST, 2],
    [HERS, FIRST, 3],
    [HIS, FIRST, 2],
    [HIS, FIRST, 3],
    [HIS, FIRST, 4],
    [HIS, SECOND, 4],
    [HIS, FIRST, 5],
];

/// The sentence or the rejection, where each board is one strip.
fn verdict(widest: u8, period: u8, wins: &[[u8; 3]], more: &[u8]) -> String {
    let mut body = vec![3, widest, period];
    for &[winner, turn, width] in wins {
        body.extend([winner, turn, width, 1, if winner == HERS { 3 } else { width }]);
    }
    body.extend(more);
    let file = [&b"crosscram certificate 1\n"[..], &record(4, &body)].concat();
    check(&compressed(&file))
        .map_or_else(|cause| cause.to_string(), |mut it| it.statements.remove(0))
}

#[test]
fn the_sentence_says_only_what_follows() {
    let (five, seven) = ([HIS, SECOND, 5, 1, 5], [HIS, SECOND, 7, 2, 5, 2]);
    let expected = "In Domineering on 3 x n, Horizontal wins whoever starts for every n from 8 on; \
                    Horizontal wins whoever starts for n = 4, 5, 6; \
                    Vertical wins whoever starts for n = 1; the first player wins for n = 2, 3.";
    assert_eq!(verdict(11, 4, &WINS, &five), expected);
    assert!(verdict(7, 4, &WINS, &[&five[..], &seven].concat()).contains("every n from 4 on"));

    // Without 3x5, the odd widths are not reached.
    let partial = verdict(11, 4, &WINS, &[]);
    assert!(
        partial.contains("n = 4 + 4k; Horizontal wins whoever starts for n = 6 + 4k; V"),
        "{partial}"
    );
}

#[test]
fn false_wins_and_false_periods_are_rejected() {
    for [winner, turn, width] in WINS {
        let cause = verdict(11, 4, &[[1 - winner, 1 - turn, width]], &[]);
        assert!(cause.contains("does not win the sum"), "{cause}");
    }
    assert!(verdict(11, 2, &WINS, &[]).contains("not shown to win 3x2 moving second"));
    assert!(verdict(3, 4, &[], &[]).contains("out of range"));
    assert!(verdict(11, 4, &WINS, &[HIS, SECOND, 5, 1, 4]).contains("do not make up the board"));
    assert!(verdict(11, 4, &WINS, &[HIS, SECOND, 5, 0]).contains("has no step"));
}
