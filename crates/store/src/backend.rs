//! Ordered bytes, on disk or in memory.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::RwLock;

use rocksdb::checkpoint::Checkpoint;
use rocksdb::{
    BlockBasedOptions, Cache, DB, DBCompressionType, LogLevel, Options, WriteBatch, WriteOptions,
};

use crate::{Durability, StoreError, folder};

/// Writes that are to happen together. `None` deletes.
pub(crate) type Batch = BTreeMap<Vec<u8>, Option<Vec<u8>>>;

pub(crate) enum Backend {
    // The database is declared first so that it closes before the lock is released.
    Disk { database: DB, folder: PathBuf, _lock: Option<File> },
    Memory(RwLock<BTreeMap<Vec<u8>, Vec<u8>>>),
}

const UNPOISONED: &str = "nothing panics under this lock";

impl Backend {
    /// Only a folder that is not yet marked as a store does without its `lock`.
    pub(crate) fn open(path: &Path, lock: Option<File>) -> Result<Self, StoreError> {
        let database =
            DB::open(&options(), folder::database_path(path)).map_err(StoreError::new)?;
        Ok(Self::Disk { database, folder: path.to_owned(), _lock: lock })
    }

    pub(crate) fn get(&self, key: &[u8]) -> Result<Option<Vec<u8>>, StoreError> {
        match self {
            Self::Disk { database, .. } => database.get(key).map_err(StoreError::new),
            Self::Memory(map) => Ok(map.read().expect(UNPOISONED).get(key).cloned()),
        }
    }

    /// Visits, in order, the values whose keys start with this byte.
    pub(crate) fn scan(
        &self,
        prefix: u8,
        mut visit: impl FnMut(&[u8]) -> Result<(), StoreError>,
    ) -> Result<(), StoreError> {
        match self {
            Self::Disk { database, .. } => {
                let mut cursor = database.raw_iterator();
                cursor.seek([prefix]);
                while let Some((_, value)) = cursor.item().filter(|(key, _)| key[0] == prefix) {
                    visit(value)?;
                    cursor.next();
                }
                cursor.status().map_err(StoreError::new)
            }
            Self::Memory(map) => {
                let map = map.read().expect(UNPOISONED);
                map.range(vec![prefix]..vec![prefix + 1]).try_for_each(|(_, value)| visit(value))
            }
        }
    }

    /// Applies all of the batch or none of it.
    pub(crate) fn write(&self, batch: Batch, durability: Durability) -> Result<(), StoreError> {
        match self {
            Self::Disk { database, .. } => {
                let mut writes = WriteBatch::default();
                for (key, value) in batch {
                    match value {
                        Some(value) => writes.put(key, value),
                        None => writes.delete(key),
                    }
                }
                if !writes.is_empty() {
                    // Syncing within the write keeps readers from seeing it any earlier.
                    let mut options = WriteOptions::default();
                    options.set_sync(durability == Durability::Synced);
                    database.write_opt(writes, &options).map_err(StoreError::new)?;
                } else if durability == Durability::Synced {
                    database.flush_wal(true).map_err(StoreError::new)?;
                }
            }
            Self::Memory(map) => {
                let mut map = map.write().expect(UNPOISONED);
                for (key, value) in batch {
                    match value {
                        Some(value) => map.insert(key, value),
                        None => map.remove(&key),
                    };
                }
            }
        }
        Ok(())
    }

    pub(crate) fn folder(&self) -> Option<&Path> {
        match self {
            Self::Disk { folder, .. } => Some(folder),
            Self::Memory(_) => None,
        }
    }

    pub(crate) fn checkpoint(&self, target: &Path) -> Result<(), StoreError> {
        let Self::Disk { database, .. } = self else {
            return Err(StoreError::new("it is not on disk"));
        };
        Checkpoint::new(database)
            .and_then(|checkpoint| checkpoint.create_checkpoint(target))
            .map_err(StoreError::new)
    }
}

fn options() -> Options {
    let mut table = BlockBasedOptions::default();
    // Most look-ups miss.
    table.set_bloom_filter(10.0, false);
    // Indexes and filters count against one small cache, so memory does not grow with the store.
    table.set_block_cache(&Cache::new_lru_cache(32 << 20));
    table.set_cache_index_and_filter_blocks(true);
    table.set_index_type(rocksdb::BlockBasedIndexType::TwoLevelIndexSearch);
    table.set_partition_filters(true);

    let mut options = Options::default();
    options.create_if_missing(true);
    options.set_block_based_table_factory(&table);
    options.set_compression_type(DBCompressionType::Lz4);
    // A small write buffer keeps the log short, and with it the time to open.
    options.set_write_buffer_size(8 << 20);
    options.set_max_open_files(256);
    options.set_max_file_opening_threads(1);
    // Each run leaves a small file, which this style merges without rewriting the large ones.
    options.set_compaction_style(rocksdb::DBCompactionStyle::Universal);
    options.set_log_level(LogLevel::Warn);
    options.set_keep_log_file_num(2);
    options
}
