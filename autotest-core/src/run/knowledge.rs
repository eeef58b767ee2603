//! What the runner has found out about the code under test. Besides the counts, only this outlives a case.

use super::{Case, NoiseLog};
use crate::draw::effects::CodeStats;
use crate::host::debug_text;
use crate::plan::{Stop, Verdict};
use std::cell::Cell;

/// A copy whose text is longer than this is audited only in watched cases.
const AFFORDABLE_TEXT: usize = 8 << 10;

#[derive(Default)]
pub(super) struct Knowledge {
    /// What the search aims faults and switches by. It reaches a case through that case's input.
    pub code: CodeStats,
    /// Clones of the state, and the values that lenses read from it. Either may share when the other does not.
    pub clones: Audit,
    pub snapshots: Audit,
    pub noise: NoiseLog,
    /// How many snapshots have been checked against a rebuilt state.
    pub cross_checks: usize,
    /// For each operation, whether it has been seen to return something other than an `Option`.
    pub gives_no_option: Box<[bool]>,
    /// How many lone calls have been tried on a thread first, and whether calls have been confirmed to block.
    pub rehearsals: usize,
    pub has_deadlock: bool,
}

/// Notices, by its `Debug` text, a copy that changes along with its original.
#[derive(Default)]
pub(super) struct Audit {
    is_distrusted: Cell<bool>,
    last_length: Cell<usize>,
}

impl Audit {
    /// Whether copies of this sort have proved to be no true stand-ins.
    #[inline(always)]
    pub(super) fn is_distrusted(&self) -> bool {
        self.is_distrusted.get()
    }

    /// Starts the case again, without such copies.
    pub(super) fn distrust<T>(&self) -> Verdict<T> {
        self.is_distrusted.set(true);
        Stop::Again.raise()
    }

    /// The text of a copy just made, if it is worth checking. One that may not share seldom is.
    pub(super) fn note(&self, case: &Case, may_share: bool, describe: impl FnOnce() -> String) -> Option<String> {
        let is_worth_it = case.is_watched() || (may_share && self.last_length.get() <= AFFORDABLE_TEXT);
        (is_worth_it && !case.is_retracing()).then(describe).inspect(|text| self.last_length.set(text.len()))
    }

    /// Fails if the copy no longer reads as `noted`.
    pub(super) fn verify(&self, noted: &Option<String>, describe: impl FnOnce() -> String) -> Verdict {
        match noted {
            Some(noted) if !debug_text::is_same(&describe(), noted) => self.distrust(),
            _ => Ok(()),
        }
    }
}
