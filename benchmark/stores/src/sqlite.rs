//! SQLite, with `synchronous` at `full` or `off`.

use crate::{Entries, Result, syncs};
use rusqlite::Connection;
use std::path::Path;

pub struct Database<const HAS_WAL: bool>(Connection);

impl<const HAS_WAL: bool> Database<HAS_WAL> {
    fn open(dir: &Path) -> Result<Self> {
        let db = Connection::open(dir.join("db"))?;
        db.pragma_update(None, "synchronous", if syncs() { "full" } else { "off" })?;
        db.pragma_update(None, "journal_mode", if HAS_WAL { "wal" } else { "delete" })?;
        // Short cases must come to checkpoints too.
        db.pragma_update(None, "wal_autocheckpoint", 8)?;
        db.execute_batch("create table if not exists entries (key integer primary key, value blob)")?;
        Ok(Self(db))
    }

    fn put(&mut self, keys: [u8; 2], value: &[u8]) -> Result<()> {
        let transaction = self.0.transaction()?;
        for key in keys {
            transaction.execute("replace into entries values (?, ?)", (key, value))?;
        }
        Ok(transaction.commit()?)
    }

    fn entries(&self) -> Result<Entries> {
        let mut query = self.0.prepare_cached("select key, value from entries")?;
        Ok(query.query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?.collect::<rusqlite::Result<_>>()?)
    }
}

mod journal {
    type Backend = super::Database<false>;
    laws!();
}

mod wal {
    type Backend = super::Database<true>;
    laws!();
}
