//! Quick reads of single verdicts, which run beside the store's writer.

use std::sync::Arc;

use crosscram_search::Key;

use crate::backend::Backend;
use crate::meta::Meta;
use crate::records::{VerdictRecord, address, decode, kind};
use crate::{Inspector, StoreError};

/// Sees the verdicts that a [`Store`](crate::Store) has committed, from any thread, and keeps it
/// open. Clones are cheap.
#[derive(Clone)]
pub struct Reader {
    pub(crate) backend: Arc<Backend>,
    pub(crate) meta: Arc<Meta>,
}

impl Reader {
    /// Whether a position holds, if that is known.
    pub fn holds(&self, key: &Key) -> Result<Option<bool>, StoreError> {
        let bytes = self.backend.get(&address(kind::VERDICT, key.as_bytes()))?;
        let record: Option<VerdictRecord> = bytes.as_deref().map(decode).transpose()?;
        Ok(record.filter(|record| self.meta.in_force(record.sequence)).map(|record| record.holds))
    }

    /// A view for statistics and backups.
    pub fn inspector(&self) -> Inspector {
        Inspector(Arc::clone(&self.backend))
    }
}
