//! autotest as a user meets it: annotated code goes in, verdicts and reports come out.
//!
//! Each fixture is correct until a bug is `planted`, so its laws are passing tests of this binary. The tests beside it
//! run one of those laws again in a child process, with a bug switched on, and read the report.

#[macro_use]
mod harness;

mod builder;
mod cases;
mod closures;
mod edges;
mod faults;
mod files;
mod labels;
mod laws;
mod misbehaving;
mod misuse;
mod models;
mod noise;
mod overlap;
mod replay;
mod reports;
mod store;
mod time;
mod variables;
mod world;
