//! fjall, with `PersistMode` at `SyncAll` or `Buffer`.

use crate::{Entries, Result, syncs};
use fjall::{Database, Keyspace, KeyspaceCreateOptions, PersistMode};
use std::path::Path;

/// Short cases must come to flushes and compactions too.
const MEMTABLE_BYTES: u64 = 16 << 10;

struct Backend {
    entries: Keyspace,
    db: Database,
}

impl Backend {
    fn open(dir: &Path) -> Result<Self> {
        let db = Database::builder(dir).open()?;
        let entries = db.keyspace("entries", || KeyspaceCreateOptions::default().max_memtable_size(MEMTABLE_BYTES))?;
        Ok(Self { entries, db })
    }

    fn put(&mut self, keys: [u8; 2], value: &[u8]) -> Result<()> {
        let mut batch =
            self.db.batch().durability(Some(if syncs() { PersistMode::SyncAll } else { PersistMode::Buffer }));
        for key in keys {
            batch.insert(&self.entries, [key], value);
        }
        Ok(batch.commit()?)
    }

    fn entries(&self) -> Result<Entries> {
        self.entries.iter().map(|entry| Ok(entry.into_inner().map(|(key, value)| (key[0], value.to_vec()))?)).collect()
    }
}

laws!();
