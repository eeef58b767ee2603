//! What a case is made of: start values, operations and arguments.

mod built_arguments;
mod extremes;
mod generators;
mod handles;
mod hidden_changes;
mod operations;
mod search;
mod shared_references;
mod shared_state;
mod starts;
