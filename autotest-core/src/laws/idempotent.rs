//! A second call with the same arguments, at once or after a wait, changes nothing more.

use super::{Declaration, Law, MAKE_IT_CHANGE, Needs, axis, comparing, unless_exercised};
use crate::debug_text;
use crate::machine::{Case, Difference, Lens, Past, World};
use crate::report::duration;
use crate::trial::{Failure, Vacancy, Verdict};
use std::sync::Arc;
use std::time::Duration;

/// How many instants at which tasks run the wait before a repeat may span.
const LATE_INSTANTS: usize = 100;

struct Idempotent<S> {
    text: &'static str,
    lens: Arc<dyn Lens<S>>,
    has_clock: bool,
    /// First calls that changed the state, and those of them that could be repeated.
    changes: u64,
    exercised: u64,
}

impl<S: 'static> Declaration<S> {
    /// `text` names the part, or the state.
    pub fn idempotent(text: &'static str, part: Option<Arc<dyn Lens<S>>>) -> Self {
        Self::new(&axis::IDEMPOTENCY, move |plan| {
            Ok(Idempotent {
                text,
                lens: comparing(&part, plan)?,
                has_clock: plan.clock().is_some(),
                changes: 0,
                exercised: 0,
            })
        })
    }
}

impl<S> Idempotent<S> {
    /// Repeats the call on a copy, after `delay`. False if the state then rules the call out.
    fn repeat(&self, case: &Case<S>, call: &Past, delay: Duration) -> Verdict<bool> {
        let waited = |extra: Duration| -> Verdict<World<S>> {
            let mut world = case.copy(case.history.len())?;
            for wait in [delay, extra].into_iter().filter(|wait| !wait.is_zero()) {
                // Beside a busy task a long wait is too much work, and a shorter one is as fair.
                let mut instants = 0..LATE_INSTANTS;
                world.wait(wait, &mut |_, _| instants.next().is_some())?;
            }
            Ok(world)
        };
        let (lens, mut twice) = (&*self.lens, waited(Duration::ZERO)?);
        let _current = twice.enter();
        let (once, logged, start) = (case.snapshot(lens, twice.state()), count_events(case, twice.state()), twice.now);
        let basis = case.operation().reads_state.then(|| case.old());
        if twice.attempt(call, &case.world.context.source.tape, basis)?.is_none() {
            return Ok(false);
        }
        let (mut difference, mut added) = (None, event_at(case, twice.state(), logged));
        if let Some(once) = &once {
            difference = case.change_since(lens, once, twice.state())?;
        }
        // While a slow repeat runs, tasks do what they would have done anyway. That is no effect of the repeat.
        let took = twice.now - start;
        if once.is_none() || (!took.is_zero() && (difference.is_some() || added.is_some())) {
            let once = waited(took)?;
            difference = case.difference(lens, once.state(), twice.state(), !case.copies_are_cheap())?;
            added = event_at(case, twice.state(), count_events(case, once.state()));
        }
        if difference.is_none() && added.is_none() {
            return Ok(true);
        }
        let name = &case.operation().name;
        let second = if delay.is_zero() {
            format!("a second `{name}`")
        } else {
            format!("a second `{name}`, {} later,", duration(delay))
        };
        let Some(Difference(once, twice)) = difference else {
            return Failure::of_law(format!("{second} recorded another event: {}", added.unwrap_or_default())).raise();
        };
        Failure::of_law(format!("{second} changed {} again", self.text))
            .row("Once gave", once)
            .row("Twice gave", twice)
            .raise()
    }
}

fn count_events<S>(case: &Case<S>, state: &S) -> usize {
    let mut count = 0;
    case.plan.events.iter().for_each(|events| events(state, 0, &mut |_| count += 1));
    count
}

fn event_at<S>(case: &Case<S>, state: &S, position: usize) -> Option<String> {
    let mut found = None;
    case.plan.events.as_ref()?(state, position, &mut |event| {
        found = found.take().or_else(|| Some(debug_text::of(event)))
    });
    found
}

impl<S> Law<S> for Idempotent<S> {
    fn needs(&self) -> Needs {
        Needs { copies: true, experiments: true, change: self.has_clock, delay: self.has_clock, ..Needs::default() }
    }

    fn after(&mut self, case: &mut Case<S>) -> Verdict {
        let Some(&call @ Past::Call { .. }) = case.history.last() else { return Ok(()) };
        if !case.affords_experiment() {
            return Ok(());
        }
        if case.operation().reads_state {
            case.recall()?;
        }
        let step = case.step;
        self.changes += u64::from(step.changed);
        let repeated = case.experiment(|case| {
            let at_once = self.repeat(case, &call, Duration::ZERO)?;
            // A call that was refused or did nothing may rightly succeed later.
            let is_late = !step.delay.is_zero() && step.changed && !step.is_refused();
            Ok((is_late && self.repeat(case, &call, step.delay)?) || at_once)
        })?;
        self.exercised += u64::from(repeated && step.changed);
        Ok(())
    }

    fn exercised(&self) -> u64 {
        self.exercised
    }

    fn gap(&self) -> Option<Vacancy> {
        if self.changes > 0 {
            let because = "after a call that changed the state, the same call could never be made again";
            return unless_exercised(
                self.exercised,
                because,
                "Loosen `requires` or `with`, and derive `Clone` for its arguments.",
            );
        }
        unless_exercised(0, "a first call never changed the state, so repeating it proved nothing", MAKE_IT_CHANGE)
    }
}
