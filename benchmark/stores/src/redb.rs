//! redb, with `Durability` at `Immediate` or `None`.

use crate::{Entries, Result, syncs};
use redb::{Database, Durability, ReadableDatabase, ReadableTable, TableDefinition, TableError};
use std::path::Path;

const TABLE: TableDefinition<u8, &[u8]> = TableDefinition::new("entries");

struct Backend(Database);

impl Backend {
    fn open(dir: &Path) -> Result<Self> {
        Ok(Self(Database::create(dir.join("db"))?))
    }

    fn put(&mut self, keys: [u8; 2], value: &[u8]) -> Result<()> {
        let mut transaction = self.0.begin_write()?;
        transaction.set_durability(if syncs() { Durability::Immediate } else { Durability::None })?;
        for key in keys {
            transaction.open_table(TABLE)?.insert(key, value)?;
        }
        Ok(transaction.commit()?)
    }

    fn entries(&self) -> Result<Entries> {
        let table = match self.0.begin_read()?.open_table(TABLE) {
            Err(TableError::TableDoesNotExist(_)) => return Ok(Entries::new()),
            table => table?,
        };
        table.iter()?.map(|entry| Ok(entry.map(|(key, value)| (key.value(), value.value().to_vec()))?)).collect()
    }
}

laws!();
