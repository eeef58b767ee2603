//! Types with operations and a law. autotest reads their attributes, and the other tools their `Machine`.

mod ledger;
mod order;
mod peers;
