//! A check in shares, which may run on different machines, and the step that joins them.
//!
//! Nearly all of the work is in the cuts, and a step's cuts can be checked without any other step.
//! So each share checks a stretch of the steps, and the join checks all that is not a cut.

use std::fmt;
use std::io::{self, Read, Seek};
use std::str::FromStr;

use sha2::{Digest, Sha256};

use crate::reader::Reader;
use crate::{Proved, Rejection, Scope, check, require};

/// One of several stretches of a certificate's records, of equal length. It is written `2/8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Share {
    /// From 1.
    number: u16,
    count: u16,
}

/// A line of text which says that a share of a file has passed. Anybody can write such a line, so
/// it is worth as much as the word of whoever hands it over.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Receipt {
    share: Share,
    /// The file's SHA-256.
    digest: String,
}

/// Checks one share of a certificate, with the same limits as [`verify`](crate::verify). That
/// proves nothing until the receipts of all shares are [joined](join).
pub fn verify_share(
    mut file: impl Read + Seek,
    share: Share,
    threads: usize,
    memory: u64,
) -> Result<Receipt, Rejection> {
    let rewind = |file: &mut dyn Seek| {
        file.rewind()
            .map_err(|error| Rejection::Undecided(format!("it cannot be read twice: {error}")))
    };
    rewind(&mut file)?;
    let (mut reader, mut records) = (Reader::open(&mut file)?, 0u64);
    while reader.next()?.is_some() {
        records += 1;
    }
    rewind(&mut file)?;

    // Receipts of different releases must tile the file, so these ends may never change.
    let end =
        |number| 1 + (u128::from(records) * u128::from(number) / u128::from(share.count)) as u64;
    let scope = Scope::Share(end(share.number - 1)..end(share.number));
    let (read, digest) = check_and_hash(file, &scope, threads, memory)?;
    let is_same = read.statements.len() as u64 + read.steps == records;
    require(is_same, || "it changed while it was read")?;
    Ok(Receipt { share, digest })
}

/// Checks a certificate but for its cuts, for which it takes the word of one receipt for each share.
pub fn join(
    file: impl Read,
    receipts: &[Receipt],
    threads: usize,
    memory: u64,
) -> Result<Proved, Rejection> {
    let insist = |holds: bool, cause: &dyn Fn() -> String| {
        if holds { Ok(()) } else { Err(Rejection::Undecided(cause())) }
    };
    insist(!receipts.is_empty(), &|| "there is no receipt".into())?;
    let first = receipts[0].share;
    let mut is_there = vec![false; first.count.into()];
    for Receipt { share, .. } in receipts {
        insist(share.count == first.count, &|| format!("shares {first} and {share} do not match"))?;
        let is_repeated = std::mem::replace(&mut is_there[usize::from(share.number - 1)], true);
        insist(!is_repeated, &|| format!("share {share} has two receipts"))?;
    }
    for (number, is_there) in (1..=first.count).zip(is_there) {
        insist(is_there, &|| format!("share {} has no receipt", Share { number, ..first }))?;
    }
    let (proved, own) = check_and_hash(file, &Scope::Join, threads, memory)?;
    for Receipt { share, digest } in receipts {
        insist(*digest == own, &|| format!("the receipt of share {share} is for another file"))?;
    }
    Ok(proved)
}

/// The digest is of the very bytes that were checked. A check that passes has read them all.
fn check_and_hash(
    file: impl Read,
    scope: &Scope,
    threads: usize,
    memory: u64,
) -> Result<(Proved, String), Rejection> {
    let mut file = Hashed(file, Sha256::new());
    let proved = check(&mut file, scope, threads, memory)?;
    Ok((proved, format!("{:x}", file.1.finalize())))
}

struct Hashed<R>(R, Sha256);

impl<R: Read> Read for Hashed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&count| self.1.update(&buffer[..count]))
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

impl FromStr for Share {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let read = |(number, count): (&str, &str)| {
            Some(Self { number: number.parse().ok()?, count: count.parse().ok()? })
        };
        let share =
            text.split_once('/').and_then(read).filter(|it| (1..=it.count).contains(&it.number));
        share.ok_or_else(|| {
            "a share is written as 2/8 for the second of eight, of at most 65535".into()
        })
    }
}

impl fmt::Display for Receipt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Passed: share {} of SHA-256 {}", self.share, self.digest)
    }
}

impl FromStr for Receipt {
    type Err = String;

    fn from_str(line: &str) -> Result<Self, String> {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["Passed:", "share", share, "of", "SHA-256", digest]
                if digest.len() == 64 && digest.bytes().all(|byte| byte.is_ascii_hexdigit()) =>
            {
                Ok(Self { share: share.parse()?, digest: digest.to_ascii_lowercase() })
            }
            _ => Err("it is not the receipt of a share".into()),
        }
    }
}
