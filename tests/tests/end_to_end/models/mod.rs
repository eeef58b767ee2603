//! `mirrors` and `lawful`.

mod builder;
mod ids;
mod iterators;
mod lawful;
mod own_values;
mod results;
mod scope;

const DISAGREES: &str = "Agreement failed.";
