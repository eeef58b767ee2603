//! Calls that never return, as they wait for each other or for nothing.

use super::overlap::{Overlap, Pace};
use super::{Call, Case};
use crate::host::labels::mute_labels;
use crate::host::panics;
use crate::host::threads::Timeouts;
use crate::plan::{Exhibit, Failure, FailureKind, Verdict};

/// How many lone calls a search first tries on a thread, and how far into a case.
const REHEARSALS: usize = 400;
const EARLY: usize = 10;

/// A deadlock is believed at once only while a confirmed one is being shrunk.
pub(super) fn timeouts(case: &Case) -> Timeouts {
    match (case.knowledge.has_deadlock, case.source.is_narrated()) {
        (false, _) => Timeouts::THOROUGH,
        (true, true) => Timeouts::AGAIN,
        (true, false) => Timeouts::QUICK,
    }
}

/// Fails if calls are stuck. `first` is the first of them all.
pub(super) fn require_progress(case: &mut Case, first: &Call, overlap: &Overlap) -> Verdict {
    if overlap.stuck.is_empty() {
        return Ok(());
    }
    case.knowledge.has_deadlock = true;
    let (detail, advice) = if overlap.replies.len() > 1 && overlap.stuck.len() == 1 {
        (
            "a call of a group still waits when the others have returned",
            "Wake it wherever what it waits for comes about. If it is meant to wait, say for what with `#[requires(…)]`.",
        )
    } else if overlap.replies.len() > 1 {
        (
            "the calls of a group wait for each other for ever",
            "Take the locks in one order everywhere, or hold only one at a time.",
        )
    } else {
        (
            "the last call blocks for ever even when it is alone",
            "If it is meant to wait for another call, say when it may be made with `#[requires(…)]`.",
        )
    };
    let first_line = first.line.unwrap_or(first.position + 1);
    let waits = Exhibit::Waits(overlap.stuck.iter().map(|&(member, site)| (first_line + member, site)).collect());
    Failure { advice: Some(advice), ..Failure::new(FailureKind::Deadlock, detail.to_owned()) }
        .row("Waiting", waits)
        .raise()
}

/// A lone call runs on the case's own thread, where blocking would end the test. So while that seems likely, it is
/// first made on a copy, on a thread that can be given up.
pub(super) fn rehearse(case: &mut Case, call: &Call) -> Verdict {
    let is_early = case.knowledge.rehearsals < REHEARSALS && call.position <= EARLY;
    let is_due = is_early || case.knowledge.has_deadlock || case.source.is_narrated();
    if !is_due || !case.plan().runs_on_threads([call.operation], false) {
        return Ok(());
    }
    case.knowledge.rehearsals += 1;
    let rehearsal = panics::catch(|| {
        let mut fork = case.past().rebuild(case.history.len()).ok()?;
        let member = fork.member(call, case.tape())?;
        let _muted = mute_labels();
        Some(fork.instance.overlap(vec![member], Pace::Scripted, timeouts(case), false))
    });
    // Whatever else goes wrong is for the real call to show.
    if let Ok(Some(overlap)) = rehearsal { require_progress(case, call, &overlap) } else { Ok(()) }
}
