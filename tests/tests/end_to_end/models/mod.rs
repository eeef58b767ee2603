//! `mirrors` and `lawful`.

mod builder;
mod errors;
mod ids;
mod iterators;
mod lawful;
mod numbers;
mod own_values;
mod results;
mod scope;
mod writes;

const DISAGREES: &str = "Agreement failed.";
