//! A store's folder: its marker file, which carries the format and the lock.
//!
//! RocksDB rewrites files even when it fails to open, so all checks come before it.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use crate::{FORMAT, OpenError, mounts};

const MARKER: &str = "CROSSCRAM";
const MARKER_PREFIX: &str = "crosscram store format ";
const MAX_MARKER_BYTES: u64 = 4096;

/// What file systems and file browsers leave in a folder that is empty to its owner.
const LITTER: [&str; 5] = ["lost+found", ".DS_Store", "Thumbs.db", "desktop.ini", MARKER];

/// Where RocksDB keeps its files within a store.
pub(crate) fn database_path(folder: &Path) -> PathBuf {
    folder.join("rocksdb")
}

/// The file in a store that holds the address of its coordinator.
pub fn address_file(folder: &Path) -> PathBuf {
    folder.join("address")
}

/// Writes the address file so that a reader never sees part of it.
pub(crate) fn announce(folder: &Path, address: &str) -> io::Result<()> {
    let draft = address_file(folder).with_extension("new");
    fs::write(&draft, format!("{address}\n"))?;
    fs::rename(draft, address_file(folder))
}

/// Checks the folder, makes it a store if it is empty, and locks it until the file is dropped.
pub(crate) fn claim(path: &Path, create: bool) -> Result<File, OpenError> {
    let folder = || path.to_owned();
    let failed =
        |cause: io::Error| OpenError::Failed { folder: folder(), cause: cause.to_string() };
    let marker_path = path.join(MARKER);
    if path.exists() && !path.is_dir() {
        return Err(OpenError::Foreign { folder: folder() });
    }
    if let Some(cause) = mounts::lack_of_locks(path) {
        return Err(OpenError::NoLocks { folder: folder(), cause });
    }
    if !is_empty(path).map_err(failed)? {
        if !marker_path.is_file() {
            return Err(OpenError::Foreign { folder: folder() });
        }
    } else if create {
        fs::create_dir_all(path).map_err(failed)?;
    } else {
        return Err(OpenError::Missing { folder: folder() });
    }

    let mut marker =
        File::options().read(true).append(true).create(true).open(marker_path).map_err(failed)?;
    marker.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => OpenError::Locked { folder: folder() },
        TryLockError::Error(cause) => {
            OpenError::NoLocks { folder: folder(), cause: cause.to_string() }
        }
    })?;
    let mut text = Vec::new();
    (&marker).take(MAX_MARKER_BYTES).read_to_end(&mut text).map_err(failed)?;
    match read_format(&text) {
        Some(1..=FORMAT) => {}
        Some(format) if format > FORMAT => {
            return Err(OpenError::Newer { folder: folder(), format });
        }
        None if text.is_empty() && is_empty(path).map_err(failed)? => {
            write_marker(&mut marker, path).map_err(failed)?;
        }
        _ => return Err(OpenError::Foreign { folder: folder() }),
    }
    // Whoever wrote it has gone, and its port may be another coordinator's by now.
    fs::remove_file(address_file(path)).ok();
    Ok(marker)
}

/// Marks a finished copy as a store.
pub(crate) fn mark(folder: &Path) -> io::Result<()> {
    write_marker(&mut File::create_new(folder.join(MARKER))?, folder)
}

fn write_marker(marker: &mut File, folder: &Path) -> io::Result<()> {
    marker.write_all(format!("{MARKER_PREFIX}{FORMAT}\n").as_bytes())?;
    marker.sync_all()?;
    File::open(folder)?.sync_all()
}

fn read_format(marker: &[u8]) -> Option<u32> {
    let text = str::from_utf8(marker).ok()?.trim_start_matches('\u{feff}');
    text.lines().next()?.strip_prefix(MARKER_PREFIX)?.trim().parse().ok()
}

fn is_empty(folder: &Path) -> io::Result<bool> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(true),
        entries => entries?,
    };
    for entry in entries {
        let name = entry?.file_name();
        if !LITTER.iter().any(|litter| name == *litter) {
            return Ok(false);
        }
    }
    Ok(true)
}
