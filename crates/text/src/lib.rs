//! Text as editors and spreadsheets save it. This is the one place where bytes become text.

/// The text in a file, without its byte order mark; `None` if the file is binary or damaged.
#[cfg(feature = "decode")]
pub fn decode(bytes: &[u8]) -> Option<String> {
    let (encoding, least_confidence, is_strict) = (None, 0.0, true);
    let decoded = disarm::api::decode_to_utf8(bytes, encoding, least_confidence, is_strict).ok()?;
    // Ctrl-Z ends the files of some old programs.
    let is_binary = |c: char| c.is_control() && !c.is_whitespace() && c != '\x1a';
    Some(decoded.text).filter(|text| !text.contains(is_binary))
}

/// The lines of a text, whichever way they end.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'))
}

/// Whether the character is a space of no width. Pasting text and joining files leave them
/// anywhere, and nobody can see them, so parsers take them for padding.
pub fn is_invisible(character: char) -> bool {
    matches!(character, '\u{feff}' | '\u{200b}')
}

#[cfg(all(test, feature = "decode"))]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::decode;

    #[test]
    fn windows_1252_is_read() {
        for text in ["2×4", "8×8\r\n9×9\r\n", "2x3 + (½)", "# Größe\r\n2×4", "é b\r\ná c\r\n"]
        {
            let bytes: Vec<u8> = text.chars().map(|latin| latin as u8).collect();
            assert_eq!(decode(&bytes).as_deref(), Some(text));
        }
        assert_eq!(decode(b"\x932x13 \x96 2x9\x94").as_deref(), Some("“2x13 – 2x9”"));
    }

    #[test]
    fn lines_may_end_in_any_way() {
        let found: Vec<_> = super::lines("a\nb\r\nc\rd\r\r\n\ne\r").collect();
        assert_eq!(found, ["a", "b", "c", "d", "", "e"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn text_survives_every_form_of_unicode(text in "[ -~×é\r\n\t]{2,40}", marked: bool) {
            let saved = if marked { format!("\u{feff}{text}") } else { text.clone() };
            let encodings: [Vec<u8>; 3] = [
                saved.bytes().collect(),
                saved.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                saved.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            ];
            for bytes in encodings {
                prop_assert_eq!(decode(&bytes), Some(text.clone()));
            }
        }

        #[test]
        fn noise_is_refused(bytes in proptest::collection::vec(any::<u8>(), 500..600)) {
            prop_assert_eq!(decode(&bytes), None);
        }
    }
}
