//! Verdicts, expansions and questions, kept in RocksDB.
//!
//! A [`Store`] gathers writes and makes them durable together in [`Store::commit`]. The format is
//! described in `docs/store.md`.

mod backend;
mod error;
mod folder;
mod inspector;
mod meta;
mod mounts;
mod question;
mod reader;
mod records;
mod store;

pub use error::{OpenError, StoreError};
pub use folder::address_file;
pub use inspector::{Inspector, Stats};
pub use question::{Ending, QuestionRecord};
pub use reader::Reader;
pub use store::{Author, Contradiction, Durability, Recorded, Store};

/// The newest format that this release reads, and the one that it writes.
pub const FORMAT: u32 = 1;
