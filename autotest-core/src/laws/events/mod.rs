//! Absence, temporal and liveness laws: one monitor, fed with the events of a case and their times.

mod clock;
mod monitor;
mod pattern;
mod timeline;

pub use pattern::{EventRule, Link};

use super::{Declaration, Law, Needs, axis};
use crate::machine::{Case, Events, Plan};
use crate::trial::{Stop, Vacancy, Verdict};
use monitor::{Monitor, Stamp};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

const DEFAULT_HORIZON: Duration = Duration::from_secs(3600);

type Settle<S> = Arc<dyn Fn(&mut S, &crate::machine::Context) + Send + Sync>;

/// The options of an event law. The builder sets them after the law is declared.
pub struct EventOptions<S> {
    pub unless: Option<Link>,
    pub horizon: Option<Duration>,
    settle: Option<Settle<S>>,
}

impl<S> EventOptions<S> {
    pub fn new() -> Self {
        Self { unless: None, horizon: None, settle: None }
    }

    pub fn settle(&mut self, settle: impl Fn(&mut S, &crate::machine::Context) + Send + Sync + 'static) {
        self.settle = Some(Arc::new(settle));
    }

    pub fn shared(self) -> Arc<Mutex<Self>> {
        Arc::new(Mutex::new(self))
    }
}

impl<S> Default for EventOptions<S> {
    fn default() -> Self {
        Self::new()
    }
}

struct EventLaw<S> {
    monitor: Monitor,
    events: Events<S>,
    horizon: Duration,
    settle: Option<Settle<S>>,
    /// Triggers have appeared in the middle of the clock method's waits, so waits must be searched for them.
    waits_trigger: bool,
    slow_calls: Vec<clock::SlowCall>,
    /// `settle` has been called in this case.
    is_settled: bool,
    /// When the latest step began.
    step_start: Duration,
}

impl<S: 'static> Declaration<S> {
    pub fn about_events(rule: EventRule, link: Link, options: Arc<Mutex<EventOptions<S>>>) -> Self {
        let axis = match rule {
            EventRule::Within(_) => &axis::TEMPORAL,
            EventRule::Eventually => &axis::LIVENESS,
            EventRule::Never | EventRule::NeverAfter | EventRule::NeverBefore => &axis::ABSENCE,
        };
        Self::new(axis, move |plan| {
            let (name, options) = (Plan::<S>::type_name(), options.lock().unwrap_or_else(PoisonError::into_inner));
            let events = plan.events.clone().ok_or_else(|| {
                format!("this law is about events, and `{name}` does not say where its are. Write `#[autotest(events = |s| &s.log)]`")
            })?;
            if plan.clock().is_none() && (matches!(rule, EventRule::Within(_)) || options.horizon.is_some()) {
                return Err(format!(
                    "this law is about time, and `{name}` has no clock. Mark a method that takes a `Duration` with \
                     `#[autotest(clock)]`, or write `#[autotest(runtime = tokio)]`"
                ));
            }
            Ok(EventLaw {
                monitor: Monitor::new(rule, link.clone(), options.unless.clone()),
                events,
                horizon: options.horizon.unwrap_or(DEFAULT_HORIZON),
                settle: options.settle.clone(),
                waits_trigger: false,
                slow_calls: Vec::new(),
                is_settled: false,
                step_start: Duration::ZERO,
            })
        })
    }
}

impl<S> EventLaw<S> {
    /// Shows the monitor the events that are new in `state`. `stamp` gives the time of the one at a position.
    fn read(&mut self, state: &S, now: Duration, stamp: &dyn Fn(usize) -> Stamp) -> Verdict {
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

    fn read_now(&mut self, case: &Case<S>) -> Verdict {
        let now = case.world.now;
        self.read(case.state(), now, &|_| Stamp::at(now))
    }
}

fn log_was_rewritten() -> Box<Stop> {
    let problem = "the event log shrank or was rewritten. `events` must give every event so far, oldest first: \
                   keep a log that only grows, or mark the method that empties it `#[autotest(skip)]`";
    Box::new(Stop::Misuse(problem.to_owned()))
}

impl<S> Law<S> for EventLaw<S> {
    fn needs(&self) -> Needs {
        Needs { every_step: true, waits: true, carries_over: true, ..Needs::default() }
    }

    fn start(&mut self, case: &mut Case<S>) -> Verdict {
        self.monitor.begin(case.line.is_some(), case.clones.watched);
        self.monitor.enter_step(case.step.judged, case.line);
        self.slow_calls.clear();
        (self.step_start, self.is_settled) = (case.world.now, false);
        self.read_now(case)
    }

    fn aims(&self, now: Duration) -> Vec<Duration> {
        self.monitor.aims(now)
    }

    fn wait(&mut self, case: &mut Case<S>, duration: Duration) -> Verdict {
        self.monitor.enter_step(case.step.judged, case.line);
        self.pass(case, duration, false)
    }

    fn after(&mut self, case: &mut Case<S>) -> Verdict {
        self.monitor.enter_step(case.step.judged, case.line);
        let start = std::mem::replace(&mut self.step_start, case.world.now);
        if case.step.is_wait || start == case.world.now {
            self.read_now(case)
        } else {
            self.read_slow_call(case, start)
        }
    }

    fn finish(&mut self, case: &mut Case<S>) -> Verdict {
        self.monitor.enter_step(case.step.judged, None);
        self.settle_down(case)?;
        self.monitor.settled();
        Ok(())
    }

    fn exercised(&self) -> u64 {
        self.monitor.exercised()
    }

    fn gap(&self) -> Option<Vacancy> {
        self.monitor.gap()
    }
}
