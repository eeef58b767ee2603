//! What a case is made of: start values, operations and arguments.

mod built_arguments;
mod extremes;
mod formats;
mod generators;
mod handles;
mod hidden_changes;
mod operations;
mod search;
mod shared_references;
mod shared_state;
mod smallest;
mod starts;

use crate::harness::{Child, Printed};

/// The reports of a few seeds, all of which must find the bug.
fn found(law: Child, bug: &str, headline: &str) -> Vec<Printed> {
    ["1", "2", "3"].map(|seed| law.clone().plant(bug).set("AUTOTEST_SEED", seed).fails(headline)).into()
}
