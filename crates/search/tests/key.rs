//! The stored form of a key.

use crosscram_search::{Key, KeyError, KeyFields};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[test]
fn the_bytes_are_frozen() {
    let fields = KeyFields {
        game: 1,
        encoding: 2,
        goal: 3,
        mover: 4,
        move_limit: None,
        rows: 5,
        columns: 262,
        instance: b"",
        shape: &[0xab, 0xcd],
        offset: b"1",
    };
    let hex = format!("{:?}", Key::new(&fields).unwrap());
    assert_eq!(hex, "01020304ffff0005010600000002abcd000131");
}

#[test]
fn fields_that_do_not_fit_are_refused() {
    let long = KeyFields { shape: &[0; Key::MAX_BYTES], ..KeyFields::default() };
    assert_eq!(Key::new(&long), Err(KeyError::TooLong));
    let endless = KeyFields { move_limit: Some(u16::MAX), ..KeyFields::default() };
    assert_eq!(Key::new(&endless), Err(KeyError::MoveLimit));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn fields_round_trip_and_other_lengths_are_refused(
        [game, encoding, goal, mover] in any::<[u8; 4]>(),
        [rows, columns] in any::<[u16; 2]>(),
        move_limit in proptest::option::of(0..u16::MAX),
        parts in vec(vec(any::<u8>(), 0..40), 3),
    ) {
        let (instance, shape, offset) = (&*parts[0], &*parts[1], &*parts[2]);
        let fields =
            KeyFields { game, encoding, goal, mover, move_limit, rows, columns, instance, shape, offset };
        let key = Key::new(&fields).unwrap();
        prop_assert_eq!(key.fields(), fields);
        let bytes = key.as_bytes();
        for length in 0..bytes.len() {
            prop_assert_eq!(Key::from_bytes(&bytes[..length]), Err(KeyError::Malformed));
        }
        prop_assert_eq!(Key::from_bytes(&[bytes, &[0]].concat()), Err(KeyError::Malformed));
    }
}
