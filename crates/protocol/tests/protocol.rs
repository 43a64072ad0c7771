//! Messages survive the trip, and bad ones are refused.

use crosscram_protocol::{
    ClientError, ConnectOptions, Connection, Token, check_worker_name, decode_groups,
    encode_groups, printable, v1,
};
use crosscram_search::{Key, KeyFields, Verdict};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use prost::Message;

fn edge() -> impl Strategy<Value = v1::Edge> {
    (vec(any::<u8>(), 0..9), any::<(bool, Option<u32>)>(), 1f32..1e30, 1f32..1e30).prop_map(
        |(shape, (negated, via), to_prove, to_refute)| {
            let key = Key::new(&KeyFields { shape: &shape, ..KeyFields::default() }).unwrap();
            v1::Edge { child: key.as_bytes().to_vec(), negated, via, to_prove, to_refute }
        },
    )
}

fn groups() -> impl Strategy<Value = Vec<v1::Group>> {
    let group = (any::<bool>(), option::of(any::<bool>()), vec(edge(), 1..4))
        .prop_map(|(all, sufficient_for, edges)| v1::Group { all, sufficient_for, edges });
    vec(group, 1..4).prop_map(|mut groups| {
        groups[0].sufficient_for = None;
        groups
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn expansions_round_trip(groups in groups()) {
        prop_assert_eq!(encode_groups(&decode_groups(&groups).unwrap()), groups);
    }

    #[test]
    fn a_damaged_expansion_is_refused_or_read_as_sent(groups in groups(), at: usize, byte: u8) {
        let mut bytes = v1::Unfinished { groups, settled: vec![] }.encode_to_vec();
        let at = at % bytes.len();
        bytes[at] = byte;
        if let Ok(message) = v1::Unfinished::decode(&*bytes)
            && let Ok(expansion) = decode_groups(&message.groups)
        {
            prop_assert_eq!(encode_groups(&expansion), message.groups);
        }
    }

    #[test]
    fn verdicts_round_trip_if_sound(holds: bool, via: Option<u32>, reason in -1..6, cost: u64) {
        let sent = v1::Verdict { holds, winning_move: via, reason, cost };
        let sound = (1..=3).contains(&reason) && (holds || via.is_none());
        let returned = Verdict::try_from(sent).ok().map(v1::Verdict::from);
        prop_assert_eq!(returned, sound.then_some(sent));
    }

    #[test]
    fn printable_text_has_no_control_characters(text in vec(any::<char>(), 0..40)) {
        prop_assert!(!printable(&String::from_iter(text)).contains(char::is_control));
    }

    #[test]
    fn tokens_read_alike_however_they_were_saved(secret in "[!-~]{16,40}") {
        let windows = format!("\u{feff}{secret} \r\n");
        for saved in [
            format!("{secret}\n").into_bytes(),
            windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            windows.into_bytes(),
        ] {
            let token = Token::parse(&saved).unwrap();
            prop_assert!(token.matches(secret.as_bytes()));
            prop_assert!(!token.matches(&secret.as_bytes()[1..]));
            let shown = format!("{token:?}");
            prop_assert!(!shown.contains(&secret));
        }
    }
}

#[test]
fn unsound_expansions_are_refused() {
    assert!(decode_groups(&[]).is_err());
    let child = Key::new(&KeyFields::default()).unwrap().as_bytes().to_vec();
    for to_prove in [0.0, f32::NAN, f32::INFINITY] {
        let edge =
            v1::Edge { child: child.clone(), to_prove, to_refute: 1.0, ..Default::default() };
        assert!(decode_groups(&[v1::Group { edges: vec![edge], ..Default::default() }]).is_err());
    }
}

#[test]
fn weak_tokens_and_unfit_names_are_refused() {
    for text in ["", "short", "two words, each long enough", "0123456789abcdef\n0123456789abcdef"] {
        assert!(Token::parse(text.as_bytes()).is_none(), "{text}");
    }
    for name in ["", "-x", "a b", "a\n", "<b>", &"n".repeat(65)] {
        assert!(check_worker_name(name).is_err(), "{name}");
    }
    assert!(check_worker_name("node-3.lab:4417").is_ok());
}

#[test]
fn addresses_are_checked_before_any_connection() {
    let open = |address| Connection::open(&ConnectOptions::new(address)).map(drop);
    for good in ["http://127.0.0.1:7410", "127.0.0.1:7410", "http://[::1]:7410/", "file:later"] {
        assert_eq!(open(good), Ok(()), "{good}");
    }
    for bad in ["", "7410", "ftp://localhost:1", "http://", "localhost:99999", "localhost:1/x"] {
        assert!(matches!(open(bad), Err(ClientError::BadInput(_))), "{bad}");
    }
}

#[test]
fn an_answer_in_tls_to_a_plain_call_suggests_https() {
    let connection = Connection::open(&ConnectOptions::new("127.0.0.1:7410")).unwrap();
    let explain = |why| connection.explain(&tonic::Status::unavailable(why)).to_string();
    assert!(explain("connection error detected: frame with invalid size").ends_with("https://"));
    assert!(explain("connection refused").ends_with("connection refused"));
}
