//! A ledger on real SQLite, in a file, under crashes and power cuts.
//!
//! Run it with `cargo test --example ledger --features sqlite -- --nocapture`.

use autotest::prelude::*;
use rusqlite::{Connection, Result};
use std::path::Path;

const ADD: &str = "update accounts set cents = cents + ? where id = ?";

fn database(dir: &Path, journal: &str, synchronous: &str) -> Result<Connection> {
    let db = Connection::open(dir.join("ledger.db"))?;
    db.pragma_update(None, "journal_mode", journal)?;
    db.pragma_update(None, "synchronous", synchronous)?;
    db.execute_batch("create table if not exists accounts (id integer primary key, cents int check (cents >= 0))")?;
    db.execute_batch("insert or ignore into accounts values (0, 100), (1, 100), (2, 100)")?;
    Ok(db)
}

fn balances(db: &Connection) -> Vec<i64> {
    let mut query = db.prepare_cached("select cents from accounts order by id").unwrap();
    query.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}

fn transfer(db: &mut Connection, from: i64, to: i64, cents: i64) -> Result<()> {
    let transaction = db.transaction()?;
    transaction.execute(ADD, [-cents, from])?;
    transaction.execute(ADD, [cents, to])?;
    transaction.commit()
}

/// Whatever happens, a transfer is made whole or not at all, and one that has returned stays made.
pub struct Ledger {
    db: Connection,
}

#[autotest(view = |l| balances(&l.db), cases = 100, steps = 8)]
impl Ledger {
    #[autotest(restart, power_loss)]
    #[conserves(|l| balances(&l.db))]
    pub fn open(#[with(gens::dir())] dir: &Path, #[with(["delete", "wal"])] journal: &str) -> Result<Self> {
        Ok(Self { db: database(dir, journal, "full")? })
    }

    #[conserves(|l| balances(&l.db).iter().sum::<i64>())]
    #[atomic]
    pub fn transfer(
        &mut self,
        #[with(0..3)] from: i64,
        #[with(0..3)] to: i64,
        #[with(1..=80)] cents: i64,
    ) -> Result<()> {
        transfer(&mut self.db, from, to, cents)
    }
}

/// The bug: each statement commits by itself, and a crash comes between the two.
pub struct Careless {
    db: Connection,
}

#[autotest(view = |l| balances(&l.db), cases = 100, steps = 8)]
impl Careless {
    #[autotest(restart)]
    pub fn open(#[with(gens::dir())] dir: &Path) -> Result<Self> {
        Ok(Self { db: database(dir, "delete", "full")? })
    }

    #[conserves(|l| balances(&l.db).iter().sum::<i64>(), should_fail)]
    pub fn transfer(
        &mut self,
        #[with(0..3)] from: i64,
        #[with(0..3)] to: i64,
        #[with(1..=80)] cents: i64,
    ) -> Result<()> {
        self.db.execute(ADD, [-cents, from])?;
        self.db.execute(ADD, [cents, to])?;
        Ok(())
    }
}

/// The bug: with a write-ahead log, `synchronous = normal` does not sync a commit, so a power cut takes it back.
pub struct Hasty {
    db: Connection,
}

#[autotest(view = |l| balances(&l.db), cases = 100, steps = 8)]
impl Hasty {
    #[autotest(restart, power_loss)]
    #[conserves(|l| balances(&l.db), should_fail)]
    pub fn open(#[with(gens::dir())] dir: &Path) -> Result<Self> {
        Ok(Self { db: database(dir, "wal", "normal")? })
    }

    pub fn transfer(
        &mut self,
        #[with(0..3)] from: i64,
        #[with(0..3)] to: i64,
        #[with(1..=80)] cents: i64,
    ) -> Result<()> {
        transfer(&mut self.db, from, to, cents)
    }
}

fn main() {
    println!("This example is its tests: cargo test --example ledger --features sqlite -- --nocapture");
}
