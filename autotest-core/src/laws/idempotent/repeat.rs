//! Makes a call once more, on a fork of the present state, and sees what that does.

use crate::host::debug_text;
use crate::plan::Verdict;
use crate::run::{Call, Case, Difference, Fork, Sameness, Step};
use std::any::Any;
use std::time::Duration;

/// How many instants at which tasks run the wait before a repeat may span.
const LATE_INSTANTS: usize = 100;

/// What a repeat did.
pub(super) enum Repeat {
    /// The state ruled the call out.
    NotMade,
    Harmless,
    Changed(Difference),
    /// It left the state alone, and recorded this event.
    Recorded(String),
}

/// Repeats the call after a `delay`.
pub(super) fn repeat(case: &Case, sameness: Sameness<'_>, call: &Call, delay: Duration) -> Verdict<Repeat> {
    let waited = |extra: Duration| -> Verdict<Fork> {
        let mut fork = case.past().fork(case.history.len())?;
        for wait in [delay, extra].into_iter().filter(|wait| !wait.is_zero()) {
            // Beside a busy task a long wait is too much work, and a shorter one is as fair.
            let mut instants = 0..LATE_INSTANTS;
            fork.wait(wait, &mut |_, _| instants.next().is_some())?;
        }
        Ok(fork)
    };
    let mut twice = waited(Duration::ZERO)?;
    twice.instance.surroundings.entrance().enter(|| {
        let once = sameness.snapshot(twice.version());
        let logged = count_events(case, twice.state());
        let start = twice.now();
        if twice.attempt(case, call)?.is_none() {
            return Ok(Repeat::NotMade);
        }
        let repeat = Repeat::of(sameness.change(&once, twice.version())?, event_at(case, twice.state(), logged));
        if matches!(repeat, Repeat::Harmless) || twice.now() == start {
            return Ok(repeat);
        }
        // While a slow repeat runs, tasks do what they would have done anyway. That is no effect of the repeat.
        let idle = waited(twice.now() - start)?;
        let added = event_at(case, twice.state(), count_events(case, idle.state()));
        Ok(Repeat::of(sameness.between(idle.version(), twice.version())?, added))
    })
}

/// Whether a repeat after a `delay` ends where the call would have, had it been made only then. So it is with one that
/// sweeps what has expired, or renews a term.
pub(super) fn is_as_one_late_call(case: &Case, sameness: Sameness<'_>, step: &Step, delay: Duration) -> Verdict<bool> {
    let late = |at: usize| -> Verdict<Option<Fork>> {
        let (mut fork, mut instants) = (case.past().rebuild(at)?, 0..LATE_INSTANTS);
        fork.wait((case.now() + delay).saturating_sub(fork.now()), &mut |_, _| instants.next().is_some())?;
        Ok(fork.attempt(case, &step.call.clean())?.map(|_| fork))
    };
    case.past().experiment(|| {
        let (Some(once), Some(twice)) = (late(step.since)?, late(case.history.len())?) else { return Ok(true) };
        let has_as_many_events = count_events(case, once.state()) == count_events(case, twice.state());
        Ok(has_as_many_events && sameness.between(once.version(), twice.version())?.is_none())
    })
}

impl Repeat {
    fn of(difference: Option<Difference>, added: Option<String>) -> Self {
        difference.map(Self::Changed).or(added.map(Self::Recorded)).unwrap_or(Self::Harmless)
    }
}

pub(super) fn count_events(case: &Case, state: &dyn Any) -> usize {
    let mut count = 0;
    if let Some(events) = &case.plan().events {
        events(state, 0, &mut |_| count += 1);
    }
    count
}

pub(super) fn event_at(case: &Case, state: &dyn Any, position: usize) -> Option<String> {
    let mut found = None;
    case.plan().events.as_ref()?(state, position, &mut |event| _ = found.get_or_insert_with(|| debug_text::of(event)));
    found
}
