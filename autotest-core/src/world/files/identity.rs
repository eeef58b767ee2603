//! What a file is known by, whatever it is called, and what is kept of each that an instance has made.

use super::unsynced::Writeback;
use std::collections::BTreeMap;
use std::fs::Metadata;
#[cfg(unix)]
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::time::{Duration, SystemTime};

/// Its device, its inode and its birth, as an inode is soon used again.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::world) struct FileId(pub u64, pub u64, pub Option<SystemTime>);

/// The files and folders that an instance has made.
pub(super) type Inventory = BTreeMap<FileId, Tracked>;

#[derive(Clone)]
pub(super) struct Tracked {
    /// Its place among those of its instance. Unlike its name, that is the same in each run.
    pub serial: usize,
    /// False for one that was made outside the folders. It is followed in case it is moved in.
    pub is_inside: bool,
    /// Empty unless the instance can restart.
    pub writeback: Writeback,
    pub times: FileTimes,
}

/// On the clock of a world, since 1970.
#[derive(Clone, Copy)]
pub(in crate::world) struct FileTimes {
    pub created: Duration,
    pub modified: Duration,
}

#[cfg(unix)]
impl FileId {
    pub(super) fn of(metadata: &Metadata) -> Self {
        Self(metadata.dev(), metadata.ino(), metadata.created().ok())
    }
}

#[cfg(not(unix))]
impl FileId {
    pub(super) fn of(metadata: &Metadata) -> Self {
        Self(0, 0, metadata.created().ok())
    }
}

/// Whether it has just one name. Another could lie anywhere, so only then may it be written to.
#[cfg(unix)]
pub(super) fn has_one_name(metadata: &Metadata) -> bool {
    metadata.nlink() == 1
}

/// How much of it holds data.
#[cfg(unix)]
pub(super) fn allocated(metadata: &Metadata) -> u64 {
    metadata.len().min(metadata.blocks() * 512)
}

#[cfg(not(unix))]
pub(super) fn has_one_name(_: &Metadata) -> bool {
    false
}

#[cfg(not(unix))]
pub(super) fn allocated(metadata: &Metadata) -> u64 {
    metadata.len()
}

#[cfg(unix)]
pub(super) fn is_socket(metadata: &Metadata) -> bool {
    metadata.file_type().is_socket()
}

#[cfg(not(unix))]
pub(super) fn is_socket(_: &Metadata) -> bool {
    false
}
