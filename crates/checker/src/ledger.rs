//! Which claims are relied on, and which have their step.

use std::collections::hash_map::Entry;

use foldhash::HashMap;

use crate::budget::Budget;
use crate::{Rejection, require};

/// A claim in its game's canonical bytes. The first byte is a record kind of that game.
pub(crate) type Claim = Box<[u8]>;

/// What an entry takes beside its claim's bytes, at worst: while the map moves to a larger one.
const ENTRY_BYTES: usize = 136;

/// Each names a record: the first that needs the claim, or the one that proves it.
#[derive(Clone, Copy)]
enum Standing {
    Needed(u64),
    Proved(u64),
}

pub(crate) struct Ledger {
    claims: HashMap<Claim, Standing>,
    budget: Budget,
}

impl Ledger {
    pub(crate) fn new(budget: Budget) -> Self {
        Self { claims: HashMap::default(), budget }
    }

    pub(crate) fn need(&mut self, claims: Vec<Claim>, record: u64) -> Result<(), Rejection> {
        for claim in claims {
            if let Standing::Needed(first) = self.standing(claim, record)? {
                *first = record.min(*first);
            }
        }
        Ok(())
    }

    pub(crate) fn prove(&mut self, claim: Claim, record: u64) -> Result<(), Rejection> {
        let standing = self.standing(claim, record)?;
        if let Standing::Proved(other) = *standing {
            require(other == record, || format!("record {other} proves the same claim"))?;
        }
        *standing = Standing::Proved(record);
        Ok(())
    }

    fn standing(&mut self, claim: Claim, record: u64) -> Result<&mut Standing, Rejection> {
        Ok(match self.claims.entry(claim) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                self.budget.take(ENTRY_BYTES + entry.key().len())?;
                entry.insert(Standing::Needed(record))
            }
        })
    }

    pub(crate) fn first_unproved(&self) -> Option<(u64, &Claim)> {
        let unproved = self.claims.iter().filter_map(|(claim, standing)| match *standing {
            Standing::Needed(record) => Some((record, claim)),
            Standing::Proved(_) => None,
        });
        unproved.min()
    }
}
