//! What becomes of the attempts of a process that has died, which only its destructors can still make.
//!
//! They fail without running. But a destructor may retry until it succeeds, and nothing can unwind out of it.

use crate::tape::hash;
use std::collections::BTreeMap;

/// After so many attempts, a function that gives `Ok(())` claims to have succeeded, still without running.
const FAILURES: u32 = 8;
/// After so many, any function runs, as nothing else can make up its value.
const REFUSALS: u32 = 200;

#[derive(Default)]
pub(super) struct DeadAttempts {
    /// By the hashed name of the function.
    counts: BTreeMap<u32, u32>,
    /// Whether the latest is to claim success if it can.
    pub feigns_success: bool,
    /// The name of a function that has had to run.
    pub let_through: Option<String>,
}

impl DeadAttempts {
    /// Counts an attempt, and says whether it is kept from running.
    pub(super) fn refuses(&mut self, name: &str) -> bool {
        let count = self.counts.entry(hash::name(name)).or_default();
        *count = count.saturating_add(1);
        let is_refused = *count <= REFUSALS;
        self.feigns_success = is_refused && *count > FAILURES;
        if !is_refused {
            self.let_through.get_or_insert_with(|| name.to_owned());
        }
        is_refused
    }
}
