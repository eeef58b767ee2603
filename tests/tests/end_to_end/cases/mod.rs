//! What a case is made of: start values, operations and arguments.

mod built_arguments;
mod bulk;
mod carried_state;
mod extremes;
mod formats;
mod generators;
mod getters;
mod handles;
mod helpers;
mod hidden_changes;
mod inputs;
mod operations;
mod periods;
mod scripts;
mod search;
mod shared_references;
mod shared_state;
mod smallest;
mod spellings;
mod starts;

use crate::harness::{Child, Printed};

/// The reports of a bug that nearly every seed finds.
#[track_caller]
fn found(law: Child, bug: &str, headline: &str) -> Vec<Printed> {
    found_by(3, 5, law.plant(bug), headline)
}

/// The reports of the first `least` seeds that find the bug, among no more than `seeds`.
#[track_caller]
fn found_by(least: usize, seeds: u64, law: Child, headline: &str) -> Vec<Printed> {
    let reports: Vec<_> = law.under_seeds(seeds).filter_map(|law| law.may_fail(headline)).take(least).collect();
    assert!(reports.len() == least, "only {} of {seeds} seeds found the bug, and {least} should", reports.len());
    reports
}
