//! A ledger on real SQLite, where a crash between two statements shows a missing transaction.
//!
//! Run it with `cargo test --example ledger --features sqlite -- --nocapture`.

use autotest::prelude::*;
use rusqlite::{Connection, Result};

/// The database is in memory, and its connection stands for the file.
fn database() -> Result<Connection> {
    let db = Connection::open_in_memory()?;
    db.execute_batch("create table accounts (id int, cents int check (cents >= 0))")?;
    db.execute_batch("insert into accounts values (0, 100), (1, 100), (2, 100)")?;
    Ok(db)
}

fn balances(db: &Connection) -> Vec<i64> {
    let mut query = db.prepare_cached("select cents from accounts order by id").unwrap();
    query.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}

const ADD: &str = "update accounts set cents = cents + ? where id = ?";

pub struct Careless {
    db: Connection,
}

#[autotest(view = |l| balances(&l.db), cases = 100, steps = 8)]
impl Careless {
    pub fn open() -> Result<Self> {
        Ok(Self { db: database()? })
    }

    /// Nothing is kept outside the database.
    #[autotest(restart)]
    pub fn reopen(self) -> Self {
        self
    }

    /// The bug: each statement commits by itself.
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

pub struct Ledger {
    db: Connection,
}

#[autotest(view = |l| balances(&l.db), cases = 100, steps = 8)]
impl Ledger {
    pub fn open() -> Result<Self> {
        Ok(Self { db: database()? })
    }

    #[autotest(restart)]
    pub fn reopen(self) -> Self {
        self
    }

    /// The fix: a transaction that is never committed leaves nothing behind.
    #[conserves(|l| balances(&l.db).iter().sum::<i64>())]
    #[atomic]
    pub fn transfer(
        &mut self,
        #[with(0..3)] from: i64,
        #[with(0..3)] to: i64,
        #[with(1..=80)] cents: i64,
    ) -> Result<()> {
        let transaction = self.db.transaction()?;
        transaction.execute(ADD, [-cents, from])?;
        transaction.execute(ADD, [cents, to])?;
        transaction.commit()
    }
}

fn main() {
    println!("This example is its tests: cargo test --example ledger --features sqlite -- --nocapture");
}
