//! The table may forget, but it never answers for another position.

use std::collections::HashMap;

use crosscram_search::{Control, Entry, Table};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), ..Config::default() })]

    #[test]
    fn agrees_with_a_map_before_and_after_growing(
        writes in prop::collection::vec((0..3u16, [0..4u64, 0..4], any::<u32>()), 1..200),
        bytes in 0..4096usize,
    ) {
        let mut table = Table::new(bytes, 2).unwrap();
        let mut map = HashMap::new();
        for (tag, key, payload) in writes {
            let entry = Entry { payload, priority: 1 + payload as u16 % 9 };
            table.update(tag, &key, |_| entry);
            map.insert((tag, key), entry);
            prop_assert_eq!(table.get(tag, &key), Some(entry));
        }
        let kept: Vec<_> = map.keys().map(|(tag, key)| table.get(*tag, key)).collect();
        table.resize(1 << 18, 3).unwrap();
        for (((tag, key), entry), kept) in map.iter().zip(kept) {
            prop_assert!(kept.is_none() || kept == Some(*entry));
            prop_assert_eq!(table.get(*tag, key), kept);
            prop_assert_eq!(table.get(*tag, &[key[0], key[1], 0]), kept);
            prop_assert_eq!(table.get(*tag, &[key[0], key[1], 1]), None);
        }
    }
}

#[test]
fn a_full_bucket_keeps_its_most_valuable_entries() {
    let table = Table::new(0, 1).unwrap();
    table.update(0, &[0], |_| Entry { payload: 7, priority: 9 });
    for key in 1..100 {
        table.update(0, &[key], |_| Entry { payload: 0, priority: 1 });
    }
    assert_eq!(table.get(0, &[0]), Some(Entry { payload: 7, priority: 9 }));
}

#[test]
fn threads_that_fight_over_one_bucket_read_no_torn_entry() {
    let table = Table::new(0, 2).unwrap();
    let fight = |seed: u64| {
        let mut hits = 0;
        for step in 0..200_000u64 {
            let [written, read] = [step * seed % 11, step % 11];
            table.update(0, &[written, !written], |_| Entry {
                payload: written as u32,
                priority: 1,
            });
            assert_eq!(table.get(0, &[written, !(written + 1)]), None);
            if let Some(entry) = table.get(0, &[read, !read]) {
                assert_eq!(u64::from(entry.payload), read);
                hits += 1;
            }
        }
        assert!(hits > 0);
    };
    std::thread::scope(|scope| {
        for seed in [3, 5, 7] {
            scope.spawn(move || fight(seed));
        }
    });
}

#[test]
fn a_resize_shows_progress_and_loses_nothing_when_stopped() {
    let (mut table, entry) = (Table::new(1 << 20, 1).unwrap(), Entry { payload: 7, priority: 1 });
    table.update(0, &[5], |_| entry);
    let control = Control::default();
    assert_eq!(table.resize_unless_stopped(2 << 20, 1, &control), Ok(true));
    assert!(control.progress() > 10);
    control.stop();
    assert_eq!(table.resize_unless_stopped(4 << 20, 2, &control), Ok(false));
    assert_eq!((table.key_words(), table.get(0, &[5])), (1, Some(entry)));
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), cases: 64, ..Config::default() })]

    #[test]
    fn widening_forgets_only_where_a_bucket_is_full(
        bytes in 0..100_000usize,
        load in 0.0..1.0,
        words in 2..6usize,
    ) {
        let entry = |key: u64| Entry { payload: key as u32, priority: 1 + key as u16 % 9 };
        let (mut table, keys) = (Table::new(bytes, 1).unwrap(), 1..(bytes as f64 / 18.0 * load) as u64);
        keys.clone().for_each(|key| table.update(3, &[key], |_| entry(key)));
        let mut copy = Table::new(bytes, words).unwrap();
        for key in keys.clone().filter(|&key| table.get(3, &[key]).is_some()) {
            copy.update(3, &[key], |_| entry(key));
        }

        table.widen(words, &Control::default()).unwrap();
        prop_assert_eq!((table.key_words(), table.load()), (words, copy.load()));
        let count = |table: &Table| keys.clone().filter(|&key| table.get(3, &[key]).is_some()).count();
        prop_assert_eq!(count(&table), count(&copy));
        for key in keys {
            prop_assert!(table.get(3, &[key]).is_none_or(|found| found == entry(key)));
            prop_assert_eq!(table.get(3, &[key, 1]), None);
        }
        copy.widen(1, &Control::default()).unwrap();
        prop_assert_eq!(copy.key_words(), words);
    }
}
