//! Files that are no certificates, or that would take too much to check.

use std::io::{self, Read};

use crosscram_checker::{Rejection, verify};
use fastrand::Rng;

use crate::model::{Answer, Board, Certificate, HEADER, Step, check, compressed, record};

fn valid() -> Certificate {
    Certificate::proving(Board::full(3, 4), true, &mut Rng::with_seed(7))
}

#[test]
fn a_file_that_is_cut_off_anywhere_is_rejected() {
    let content = valid().bytes();
    let file = compressed(&content);
    assert!(check(&file).is_ok());
    assert!((0..file.len()).all(|end| check(&file[..end]).is_err()));
    assert!((0..content.len()).all(|end| check(&compressed(&content[..end])).is_err()));
    let cause = check(&file[..file.len() - 1]).unwrap_err().to_string();
    assert!(cause.ends_with("the file is cut short"), "{cause}");
}

#[test]
fn random_bytes_are_rejected_at_every_level() {
    let mut rng = Rng::with_seed(8);
    for _ in 0..300 {
        let noise: Vec<u8> = (0..rng.usize(..200)).map(|_| rng.u8(..) >> rng.u8(..8)).collect();
        let cause = check(&noise).unwrap_err().to_string();
        assert_eq!(cause, "it does not begin as a certificate does");
        assert!(check(&compressed(&[HEADER, &noise].concat())).is_err());
        assert!(check(&compressed(&[HEADER, &record(1, &noise)].concat())).is_err());
    }
}

#[test]
fn changed_bytes_never_change_the_winner() {
    let (mut rng, content) = (Rng::with_seed(9), valid().bytes());
    let truth = valid().check().unwrap().statements;
    let first_step = Certificate { steps: Vec::new(), ..valid() }.bytes().len();
    let mut rejected = 0;
    for _ in 0..1000 {
        let mut content = content.clone();
        let place = rng.usize(first_step..content.len());
        content[place] ^= 1 << rng.u8(..8);
        match check(&compressed(&content)) {
            Ok(proved) => assert_eq!(proved.statements, truth),
            Err(_) => rejected += 1,
        }
    }
    assert!(rejected > 500, "{rejected}");
}

#[test]
fn a_later_format_is_named_as_such() {
    let cause = check(&compressed(b"crosscram certificate 2\n")).unwrap_err().to_string();
    assert_eq!(cause, "its format is that of a later release");
    let cause = check(&compressed(&[valid().bytes(), record(99, &[])].concat())).unwrap_err();
    assert!(cause.to_string().ends_with("or from a later release"), "{cause}");
}

/// The same compressed bytes, again and again.
struct Endless(Vec<u8>, usize);

impl Read for Endless {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = (&self.0[self.1..]).read(buffer)?;
        self.1 = (self.1 + count) % self.0.len();
        Ok(count)
    }
}

#[test]
fn a_file_that_unpacks_without_end_is_rejected() {
    let content = valid().bytes();
    let statement = Certificate { steps: Vec::new(), ..valid() }.bytes();
    let bomb = |start: &[u8], repeated: &[u8]| {
        let (start, rest) = (compressed(start), Endless(compressed(&repeated.repeat(1000)), 0));
        verify(start.chain(rest), 2, 1 << 20).unwrap_err().to_string()
    };
    assert_eq!(bomb(&[], &[0]), "it does not begin as a certificate does");
    assert!(bomb(&content, &[0]).contains("kind 0 is out of place"));
    assert!(bomb(&content, &[0xff]).contains("longer than nine bytes"));
    assert!(bomb(&content, &[3, 0xff, 0xff, 0xff, 0x7f]).contains("longer than 16 MiB"));
    assert!(bomb(&statement, &content[statement.len()..]).contains("proves the same claim"));
    assert!(bomb(HEADER, &statement[HEADER.len()..]).contains("more memory"));
}

#[test]
fn a_piece_that_is_too_large_to_value_meets_a_limit() {
    let whole = |board| {
        let answers = vec![(0, Answer::Cut { changes: 0 })];
        let step = Step { board, her_turn: true, seams: 0, answers };
        verify(&compressed(&Certificate::of_step(step).bytes())[..], 1, 1 << 20).unwrap_err()
    };
    assert_eq!(whole(Board::full(7, 7)), Rejection::OutOfMemory);
    assert!(whole(Board::full(7, 9)).to_string().ends_with("a piece of the cut is too large"));
}
