//! Makes a call once more, on a fork of the present state, and sees what that does.

use crate::host::debug_text;
use crate::plan::Verdict;
use crate::run::{Call, Case, Difference, Fork, Sameness, Step};
use std::any::Any;
use std::time::Duration;

/// How many instants at which tasks run the wait before a repeat may span.
const LATE_INSTANTS: usize = 100;
const UNTIL_ALL_HAS_EXPIRED: Duration = Duration::from_secs(400 * 24 * 3600);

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
            wait_a_while(&mut fork, wait)?;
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

/// Whether a repeat after a `delay` has only caught up with the time, as one does that sweeps what has expired. It
/// then ends where the call would have, had it been made only that late, and in the end it has nothing left to do.
pub(super) fn has_only_caught_up(case: &Case, sameness: Sameness<'_>, step: &Step, delay: Duration) -> Verdict<bool> {
    let call = &step.call.clean();
    let late = |at: usize| -> Verdict<Option<Fork>> {
        let mut fork = case.past().rebuild(at)?;
        let wait = (case.now() + delay).saturating_sub(fork.now());
        wait_a_while(&mut fork, wait)?;
        Ok(fork.attempt(case, call)?.map(|_| fork))
    };
    case.past().experiment(|| {
        let (Some(once), Some(mut twice)) = (late(step.since)?, late(case.history.len())?) else { return Ok(true) };
        if count_events(case, once.state()) != count_events(case, twice.state())
            || sameness.between(once.version(), twice.version())?.is_some()
        {
            return Ok(false);
        }
        wait_a_while(&mut twice, UNTIL_ALL_HAS_EXPIRED)?;
        twice.attempt(case, call)?;
        let text = |fork: &Fork| fork.instance.surroundings.entrance().enter(|| sameness.text(fork.state()));
        let before = text(&twice);
        wait_a_while(&mut twice, delay)?;
        Ok(text(&twice) != before || twice.attempt(case, call)?.is_none() || text(&twice) == before)
    })
}

/// Beside a busy task a long wait is too much work, and a shorter one is as fair.
fn wait_a_while(fork: &mut Fork, duration: Duration) -> Verdict {
    let mut instants = 0..LATE_INSTANTS;
    fork.wait(duration, &mut |_, _| instants.next().is_some())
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
