//! Reads a user's text file, whichever program saved it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use bytesize::ByteSize;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::failure::Failure;

/// The file's name for messages.
pub fn name(path: &Path) -> String {
    if is_stdin(path) {
        "stdin".to_owned()
    } else {
        crosscram_protocol::printable(&path.to_string_lossy())
    }
}

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Reads a file, or stdin for `-`, and stops as soon as it is longer than the limit.
pub fn read(path: &Path, limit: ByteSize) -> Result<String, Failure> {
    let bad = |cause: String| Failure::BadInput(format!("{}: {cause}", name(path)));
    let read_start = |source: &mut dyn Read| {
        let mut bytes = Vec::new();
        source.take(limit.0 + 1).read_to_end(&mut bytes).map(|_| bytes)
    };
    let bytes = if is_stdin(path) {
        read_start(&mut io::stdin())
    } else {
        File::open(path).and_then(|mut file| read_start(&mut file))
    };
    let bytes = bytes.map_err(|error| bad(format!("cannot be read: {error}")))?;
    if bytes.len() as u64 > limit.0 {
        return Err(bad(format!("the file is too large; the limit is {limit}")));
    }
    decode(&bytes).map_err(|cause| bad(cause.to_owned()))
}

fn decode(bytes: &[u8]) -> Result<String, &'static str> {
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err("this is a binary workbook or archive; save it as CSV or plain text");
    }
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (detect(bytes), 0));
    let is_binary = |c: char| c.is_control() && !c.is_whitespace() && c != '\x1a';
    encoding
        .decode_without_bom_handling_and_without_replacement(&bytes[mark..])
        .filter(|text| !text.contains(is_binary))
        .map(String::from)
        .ok_or("this is a binary file, or text that is not in UTF-8, UTF-16 or Windows-1252")
}

/// Positions are mostly ASCII, so in UTF-16 most of every other byte is zero.
fn detect(bytes: &[u8]) -> &'static Encoding {
    let mostly_zero = |half: usize| {
        bytes.chunks_exact(2).filter(|pair| pair[half] == 0).count() * 4 > bytes.len()
    };
    if mostly_zero(1) {
        UTF_16LE
    } else if mostly_zero(0) {
        UTF_16BE
    } else if str::from_utf8(bytes).is_ok() {
        UTF_8
    } else {
        WINDOWS_1252
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::decode;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn text_survives_every_encoding(text in "[ -~×é\r\n\t]{1,40}", marked: bool) {
            let saved = if marked { format!("\u{feff}{text}") } else { text.clone() };
            let encodings: [Vec<u8>; 4] = [
                saved.bytes().collect(),
                saved.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                saved.encode_utf16().flat_map(u16::to_be_bytes).collect(),
                text.chars().map(|latin| latin as u8).collect(),
            ];
            for bytes in encodings {
                prop_assert_eq!(decode(&bytes), Ok(text.clone()));
            }
        }

        #[test]
        fn noise_is_refused(bytes in proptest::collection::vec(any::<u8>(), 500..600)) {
            prop_assert!(decode(&bytes).is_err());
        }
    }
}
