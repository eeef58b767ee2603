//! A second call with the same arguments, at once or after a wait, changes nothing more.

mod redelivery;
mod retries;

use super::blindness::Blindness;
use super::{MAKE_IT_CHANGE, axis, comparing, unless_exercised};
use crate::draw::Source;
use crate::host::debug_text::{self, duration};
use crate::host::runtime;
use crate::plan::{Lens, Plan};
use crate::run::{
    Call, Case, Declaration, Difference, Entry, Failure, FailureKind, Instance, Judges, Law, Rule, Stop, Tally,
    Vacancy, Verdict,
};
use redelivery::Redelivery;
use std::any::Any;
use std::time::Duration;

/// How many instants at which tasks run the wait before a repeat may span.
const LATE_INSTANTS: usize = 100;

struct Idempotent {
    lens: Lens,
    has_clock: bool,
    /// How long to wait before the latest call is repeated for a second time.
    delay: Duration,
    blindness: Blindness,
    redelivery: Option<Redelivery>,

    /// First calls that changed the state, and those of them that could be repeated.
    changes: u64,
    exercised: u64,
}

/// The terms of `idempotent`.
pub(crate) struct Idempotency {
    part: Option<Lens>,
    pub redelivered: bool,
}

impl Declaration {
    pub fn idempotent(part: Option<Lens>, redelivered: bool) -> Self {
        Self::new(&axis::IDEMPOTENCY, Idempotency { part, redelivered })
    }
}

impl Rule for Idempotency {
    fn law(&self, plan: &Plan) -> Result<Box<dyn Law>, String> {
        Ok(Box::new(Idempotent {
            lens: comparing(&self.part, plan)?,
            has_clock: plan.clock().is_some(),
            delay: Duration::ZERO,
            blindness: Blindness::default(),
            redelivery: self.redelivered.then(Redelivery::default),
            changes: 0,
            exercised: 0,
        }))
    }
}

impl Idempotent {
    /// Repeats the latest call, at once and after a wait.
    fn first_call(&mut self, case: &mut Case, call: &Call) -> Verdict {
        self.blindness.check(case, &self.lens);
        if !case.affords_experiment() {
            return Ok(());
        }
        if case.operation().reads_state {
            case.recall()?;
        }
        let (changed, is_refused) = (case.step.changed, case.step.is_refused());
        self.changes += u64::from(changed);
        let repeated = case.experiment(|case| {
            let at_once = self.repeat(case, call, Duration::ZERO)?;
            // A call that was refused or did nothing may rightly succeed later.
            let is_late = !self.delay.is_zero() && changed && !is_refused;
            Ok((is_late && self.repeat(case, call, self.delay)?) || at_once)
        });
        match repeated {
            Ok(repeated) => self.exercised += u64::from(repeated && changed),
            Err(stop)
                if matches!(&*stop, Stop::Failed(failure) if failure.kind == FailureKind::Law)
                    && self.did_nothing(case)? => {}
            Err(stop) => return Err(stop),
        }
        Ok(())
    }

    /// Whether the latest call was refused and left alone what the law looks at. It is then no first call, and its
    /// retry may act.
    fn did_nothing(&self, case: &mut Case) -> Verdict<bool> {
        if !case.step.may_be_refused() {
            return Ok(false);
        }
        case.recall()?;
        let is_logged = count_events(case, case.old()) != count_events(case, case.state());
        Ok(!is_logged && case.change_in_step(&self.lens, None)?.is_none())
    }

    /// Repeats the call on a copy, after `delay`. False if the state then rules the call out.
    fn repeat(&self, case: &Case, call: &Call, delay: Duration) -> Verdict<bool> {
        let waited = |extra: Duration| -> Verdict<Instance> {
            let mut instance = case.copy(case.history.len())?;
            for wait in [delay, extra].into_iter().filter(|wait| !wait.is_zero()) {
                // Beside a busy task a long wait is too much work, and a shorter one is as fair.
                let mut instants = 0..LATE_INSTANTS;
                instance.wait(wait, &mut |_, _| instants.next().is_some())?;
            }
            Ok(instance)
        };
        let (lens, mut twice) = (&self.lens, waited(Duration::ZERO)?);
        let runtime = twice.runtime.clone();
        let _current = runtime::enter(&runtime);
        let (once, logged, start) = (case.snapshot(lens, twice.state()), count_events(case, twice.state()), twice.now);
        let basis = case.operation().reads_state.then(|| case.old());
        if twice.attempt(call, case.tape(), basis)?.is_none() {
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
        Failure::of_law(format!("{second} changed {} again", self.lens.words))
            .row("Once gave", once)
            .row("Twice gave", twice)
            .raise()
    }
}

fn count_events(case: &Case, state: &dyn Any) -> usize {
    let mut count = 0;
    case.plan().events.iter().for_each(|events| events(state, 0, &mut |_| count += 1));
    count
}

fn event_at(case: &Case, state: &dyn Any, position: usize) -> Option<String> {
    let mut found = None;
    case.plan().events.as_ref()?(state, position, &mut |event| {
        found = found.take().or_else(|| Some(debug_text::of(event)))
    });
    found
}

impl Law for Idempotent {
    fn judges(&self) -> Judges {
        Judges::Calls
    }

    fn compares(&self) -> Option<&Lens> {
        Some(&self.lens)
    }

    fn judges_groups(&self, twins: bool) -> bool {
        twins
    }

    fn start(&mut self, _: &mut Case) -> Verdict {
        self.redelivery.iter_mut().for_each(Redelivery::forget);
        Ok(())
    }

    fn draw(&mut self, source: &mut Source) {
        if self.has_clock {
            self.delay = source.optional_wait();
        }
    }

    fn before(&mut self, case: &mut Case) {
        if self.has_clock {
            case.watch_change();
        }
        if self.redelivery.is_some() {
            case.watch_refusal();
        }
        if case.operation().reads_state || case.step.may_meet_a_fault || case.step.calls > 1 {
            case.checkpoint(1);
        }
    }

    fn after(&mut self, case: &mut Case) -> Verdict {
        match (case.lone_call(), case.history.last()) {
            (Some(call), _) if call.met_a_fault() && case.step.may_be_refused() => {
                retries::after_a_fault(case, &self.lens, &call)?
            }
            (Some(call), _) => self.first_call(case, &call.clean())?,
            (None, Some(Entry::Group(calls))) => retries::double_click(case, &self.lens, &calls.clone())?,
            (None, _) => {}
        }
        self.after_other(case)?;
        self.redelivery.iter_mut().for_each(|redelivery| redelivery.note(case));
        Ok(())
    }

    fn after_other(&mut self, case: &mut Case) -> Verdict {
        self.redelivery.as_mut().map_or(Ok(()), |redelivery| redelivery.check(case, &self.lens))
    }

    fn exercised(&self) -> u64 {
        self.exercised
    }

    fn gap(&self, _: &Tally) -> Option<Vacancy> {
        if let Some(blindness) = self.blindness.gap(&self.lens) {
            return Some(blindness);
        }
        if self.exercised > 0 {
            return self.redelivery.as_ref()?.gap();
        }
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
