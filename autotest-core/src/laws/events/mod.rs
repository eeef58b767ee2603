//! Absence, temporal and liveness laws: one monitor, fed with the events of a case and their times.

mod clock;
mod monitor;
mod pattern;
mod timeline;

pub use pattern::{EventRule, Link};

use super::axis;
use crate::plan::{Events, Plan, Slot, Stop, Vacancy, Verdict};
use crate::run::{Case, Declaration, Judges, Law, Rule, Step, StepResult, Tally};
use monitor::{Monitor, Stamp};
use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

const DEFAULT_HORIZON: Duration = Duration::from_secs(3600);

type Settle = Arc<dyn Fn(&mut Slot) + Send + Sync>;

/// The terms of an event law.
pub struct EventTerms {
    rule: EventRule,
    link: Link,
    unless: Option<Link>,
    horizon: Option<Duration>,
    one_each: bool,
    settle: Option<Settle>,
}

impl EventTerms {
    pub fn new(rule: EventRule, link: Link) -> Self {
        Self { rule, link, unless: None, horizon: None, one_each: false, settle: None }
    }

    pub fn unless(&mut self, link: Link) {
        self.unless = Some(link);
    }

    pub fn one_each(&mut self) {
        self.one_each = true;
    }

    pub fn horizon(&mut self, horizon: Duration) {
        self.horizon = Some(horizon);
    }

    pub fn settle(&mut self, settle: impl Fn(&mut Slot) + Send + Sync + 'static) {
        self.settle = Some(Arc::new(settle));
    }
}

struct EventLaw {
    monitor: Monitor,
    events: Events,
    horizon: Duration,
    settle: Option<Settle>,
    /// Triggers have appeared in the middle of the clock method's waits, so waits must be searched for them.
    waits_trigger: bool,
    slow_calls: Vec<clock::SlowCall>,
    /// `settle` has been called in this case.
    is_settled: bool,
    /// A call has recorded events and slept for longer than the law allows.
    has_doubted: bool,
    /// When the latest step began.
    step_start: Duration,
}

impl Declaration {
    pub fn about_events(terms: EventTerms) -> Self {
        let axis = match terms.rule {
            EventRule::Within(_) => &axis::TEMPORAL,
            EventRule::Eventually => &axis::LIVENESS,
            EventRule::Never | EventRule::NeverAfter | EventRule::NeverBefore => &axis::ABSENCE,
        };
        Self::new(axis, terms)
    }
}

impl Rule for EventTerms {
    fn needs_a_clock(&self) -> bool {
        matches!(self.rule, EventRule::Within(_)) || self.horizon.is_some()
    }

    fn law(&self, plan: &Plan) -> Result<Box<dyn Law>, String> {
        let name = plan.name;
        if self.one_each && !matches!(self.rule, EventRule::Within(_) | EventRule::Eventually) {
            return Err("`one_each` is for `within` and `eventually`, where a trigger is owed an answer".to_owned());
        }
        let Some(events) = plan.events.clone() else {
            return Err(format!(
                "this law is about events, and `{name}` does not say where its are. Write \
                 `#[autotest(events = |s| &s.log)]`"
            ));
        };
        if plan.clock().is_none() && self.needs_a_clock() {
            return Err(format!(
                "this law is about time, and `{name}` has no clock, nor a world to lend it one. Mark a method that \
                 takes a `Duration` with `#[autotest(clock)]`, or write `#[autotest(runtime = tokio)]`"
            ));
        }
        Ok(Box::new(EventLaw {
            monitor: Monitor::new(self.rule, self.link.clone(), self.unless.clone(), self.one_each),
            events,
            horizon: self.horizon.unwrap_or(DEFAULT_HORIZON),
            settle: self.settle.clone(),
            waits_trigger: false,
            slow_calls: Vec::new(),
            is_settled: false,
            has_doubted: false,
            step_start: Duration::ZERO,
        }))
    }
}

impl EventLaw {
    /// Shows the monitor the events that are new in `state`. `stamp` gives the time of the one at a position.
    fn read(&mut self, state: &dyn Any, now: Duration, stamp: &dyn Fn(usize) -> Stamp) -> Verdict {
        let seen = self.monitor.seen();
        // The last event seen is visited again, to make sure that it is still there.
        let (mut position, mut verdict) = (seen.saturating_sub(1), Ok(()));
        (self.events)(state, position, &mut |event| {
            if verdict.is_ok() {
                verdict = if position < seen {
                    self.monitor.recognise(event)
                } else {
                    self.monitor.see(event, stamp(position))
                };
            }
            position += 1;
        });
        if position < seen {
            return Err(log_was_rewritten());
        }
        verdict?;
        self.monitor.advance(now)
    }

    fn read_now(&mut self, case: &Case) -> Verdict {
        let now = case.now();
        self.read(case.state(), now, &|_| Stamp::at(now))
    }
}

fn log_was_rewritten() -> Box<Stop> {
    let problem = "the event log shrank or was rewritten. `events` must give every event so far, oldest first: \
                   keep a log that only grows, or mark the method that empties it `#[autotest(skip)]`. For a \
                   constructor that restarts, keep it in an argument that its clones share, such as an `Arc`";
    Box::new(Stop::Misuse(problem.to_owned()))
}

impl Law for EventLaw {
    fn judges(&self) -> Judges {
        Judges::Events
    }

    fn start(&mut self, case: &Case, step: &Step, result: &StepResult<'_>) -> Verdict {
        self.monitor.begin(step.call.line.is_some(), case.is_watched());
        self.monitor.enter_step(result.is_judged, step.call.line);
        self.slow_calls.clear();
        self.step_start = case.now();
        self.is_settled = false;
        self.read_now(case)
    }

    fn aims(&self, now: Duration) -> Vec<Duration> {
        self.monitor.aims(now)
    }

    fn wait(&mut self, case: &mut Case, line: Option<usize>, is_judged: bool, duration: Duration) -> Verdict {
        self.monitor.enter_step(is_judged, line);
        self.pass(case, duration, false)
    }

    fn after(&mut self, case: &Case, step: &Step, result: &StepResult<'_>) -> Verdict {
        self.monitor.enter_step(result.is_judged, step.call.line);
        let start = std::mem::replace(&mut self.step_start, case.now());
        if step.is_wait() || start == case.now() { self.read_now(case) } else { self.read_slow_call(case, step, start) }
    }

    /// An event's consequences may show in any step.
    fn after_other(&mut self, case: &Case, step: &Step, result: &StepResult<'_>) -> Verdict {
        self.after(case, step, result)
    }

    fn finish(&mut self, case: &mut Case, is_judged: bool) -> Verdict {
        self.monitor.enter_step(is_judged, None);
        self.settle_down(case)?;
        self.monitor.settled();
        Ok(())
    }

    fn exercised(&self) -> u64 {
        self.monitor.exercised()
    }

    fn warnings(&self) -> Vec<String> {
        let warning = "a call slept for longer than the deadline, and the events that it recorded were taken to be in time. \
                       To judge such a call, time it with `Instant` and `ensures`.";
        Vec::from_iter(self.has_doubted.then(|| warning.to_owned()))
    }

    fn gap(&self, _: &Tally) -> Option<Vacancy> {
        self.monitor.gap()
    }
}
