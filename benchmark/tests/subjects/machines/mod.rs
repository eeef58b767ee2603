//! Types with operations and a law. autotest reads their attributes, and the other tools their `Machine`.

mod backlog;
mod ledger;
mod order;
mod payouts;
mod peers;
mod sessions;
mod wallets;
