//! Keys are a stored format, and arrive from other processes.

use std::sync::Arc;

use crosscram_search::{Key, Request, Rules};
use fastrand::Rng;

use super::random;
use crate::{Positional, Variant};

#[test]
fn a_key_opens_as_its_position_or_a_mirror_image() {
    let mut rng = Rng::with_seed(1);
    for &variant in Variant::ALL.iter().cycle().take(900) {
        let (rules, position) = (Positional::new(variant), random::position(&mut rng, variant, 12));
        let key = rules.instances.add(Arc::clone(&position.arena)).unwrap().key(position.clone());
        let symmetries = position.board().key_symmetries();
        assert_eq!(rules.instances.open(&key).unwrap().1, position.canonical(&symmetries));
    }
}

#[test]
fn a_damaged_key_is_refused_or_is_another_position() {
    let (mut rng, mut refused) = (Rng::with_seed(2), 0);
    for &variant in Variant::ALL.iter().cycle().take(9000) {
        let (rules, position) = (Positional::new(variant), random::position(&mut rng, variant, 12));
        let key = rules.instances.add(Arc::clone(&position.arena)).unwrap().key(position.clone());
        let mut bytes = key.as_bytes().to_vec();
        let at = rng.usize(..bytes.len());
        bytes[at] ^= 1 << rng.u8(..8);
        let Ok(damaged) = Key::from_bytes(&bytes) else { continue };
        match rules.instances.open(&damaged) {
            Ok((_, other)) => {
                assert_ne!(other, rules.instances.open(&key).unwrap().1);
                for edge in &rules.expand(&damaged).unwrap().groups[0].edges {
                    rules.validate(&edge.child).unwrap();
                }
            }
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 3000, "{refused}");
}

fn root(rules: &Positional, position: &str, after: &str) -> Key {
    let request = Request { position: position.into(), after: after.into(), first: None };
    rules.parse(&request).unwrap().roots.remove(0).key
}

#[test]
fn stored_keys_keep_their_bytes() {
    let cases = [
        (Variant::Hex, "3x2", "c2"),
        (Variant::Connect, "@options within=2\n4,3,3,2,1", "b2"),
        (Variant::GeneralizedHex, "s a\na b\nb t", ""),
        (Variant::MakerBreaker, "a b\nb c", "b"),
        (Variant::MakerMaker, "@options goal=draw\na b\nb c", ""),
        (Variant::EnforcerAvoider, "a b\nb c", ""),
        (
            Variant::Pg,
            "#positions a b\n#blackwins a b\n#times 1 2\n#blackturns 1 2\n#firstmoves b",
            "",
        ),
        (Variant::BridgIt, "2", "b2"),
        (Variant::Shannon, "source: a\ntarget: b\na b\na b", ""),
    ];
    let keys = cases.map(|(variant, position, after)| {
        format!("{:?}", root(&Positional::new(variant), position, after))
    });
    assert_eq!(keys.join("\n"), include_str!("stored-keys.txt").trim_end());
}

#[test]
fn a_large_board_travels_by_its_id() {
    let text: String = (0..1000).map(|set| format!("v{set} v{} v{}\n", set + 1, set + 7)).collect();
    let (sender, receiver) =
        (Positional::new(Variant::MakerBreaker), Positional::new(Variant::MakerBreaker));
    let key = root(&sender, &text, "v3");
    let (id, mut content) =
        (key.fields().instance, sender.instance(key.fields().instance).unwrap());
    assert!(key.as_bytes().len() < 64 && receiver.validate(&key).is_err());

    content[1] ^= 1;
    assert!(receiver.learn_instance(id, &content).is_err());
    content[1] ^= 1;
    receiver.learn_instance(id, &content).unwrap();
    assert_eq!(receiver.expand(&key), sender.expand(&key));
}
