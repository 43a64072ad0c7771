//! Leases carry their own terms and a signature, so they stay good across a restart.

use crosscram_search::Key;
use prost::Message;
use ring::hmac;

const SIGNATURE_BYTES: usize = 32;

/// What was lent, and to whom.
#[derive(Clone, PartialEq, Eq, Message)]
pub(crate) struct Lease {
    /// When the coordinator that gave it started, in microseconds.
    #[prost(uint64, tag = "1")]
    pub(crate) run: u64,
    #[prost(uint64, tag = "2")]
    pub(crate) job: u64,
    #[prost(uint64, tag = "3")]
    pub(crate) question: u64,
    #[prost(fixed64, tag = "4")]
    pub(crate) session: u64,
    #[prost(uint64, tag = "5")]
    pub(crate) epoch: u64,
    #[prost(bytes = "vec", tag = "6")]
    pub(crate) key: Vec<u8>,
    #[prost(bool, tag = "7")]
    pub(crate) needs_move: bool,
    #[prost(bool, tag = "8")]
    pub(crate) is_recheck: bool,
    /// Plies below the root.
    #[prost(uint32, tag = "9")]
    pub(crate) depth: u32,
    /// Whether it is for part of a certificate. The key is then that of the first fact.
    #[prost(bool, tag = "10")]
    pub(crate) is_part: bool,
}

impl Lease {
    pub(crate) fn position(&self) -> Key {
        Key::from_bytes(&self.key).expect("only keys are signed")
    }
}

pub(crate) struct Notary(hmac::Key);

impl Notary {
    pub(crate) fn new(secret: &[u8]) -> Self {
        Self(hmac::Key::new(hmac::HMAC_SHA256, secret))
    }

    pub(crate) fn sign(&self, lease: &Lease) -> Vec<u8> {
        let terms = lease.encode_to_vec();
        [hmac::sign(&self.0, &terms).as_ref(), &terms].concat()
    }

    pub(crate) fn read(&self, signed: &[u8]) -> Option<Lease> {
        let (signature, terms) = signed.split_at_checked(SIGNATURE_BYTES)?;
        hmac::verify(&self.0, terms, signature).ok()?;
        Lease::decode(terms).ok()
    }
}
