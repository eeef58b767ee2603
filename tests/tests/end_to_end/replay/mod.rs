//! A token means the same case for ever, or says why it no longer can.

mod edits;
mod golden;
mod golden_calls;
mod golden_effects;
mod typos;
