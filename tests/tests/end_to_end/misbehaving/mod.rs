//! Code that misbehaves still ends in a short, true report.

mod chance;
mod crashes;
mod large_states;
mod nondeterminism;
mod panic_hook;
mod recovery;
mod text;
mod traits;
