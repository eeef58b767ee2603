//! Lets time pass so that each event gets its exact time, and lets a run settle.
//!
//! The log is read at every instant that a task or a thread ran. A clock method shows nothing until it returns, so its
//! waits are split at each deadline and at each trigger, whose time is found by bisection on copies.

use super::EventLaw;
use super::monitor::Stamp;
use super::pattern::EventRule;
use crate::host::panics::{self, Caught};
use crate::plan::{Event, Phase, Stop, Verdict};
use crate::run::{Case, Step};
use std::time::Duration;

const TICK: Duration = Duration::from_millis(1);
/// What finding one trigger takes of the fuel of a case.
const BISECTION_COST: usize = 60;
/// How many triggers are found exactly in one wait, and while settling. Later ones get the benefit of the doubt.
const MOST_SPLITS: usize = 64;
const MOST_SETTLING_SPLITS: usize = 4;
/// While answers are owed, the horizon passes in this many waits, for clocks that do one thing at a time.
const SLICES: u32 = 100;

/// The least whole number of ticks in `1..=ticks` for which `is_enough`, given that `ticks` is.
fn bisect(ticks: u128, mut is_enough: impl FnMut(Duration) -> Verdict<bool>) -> Verdict<Duration> {
    let (mut short, mut enough) = (0, ticks as u64);
    while enough - short > 1 {
        let middle = short + (enough - short) / 2;
        *(if is_enough(Duration::from_millis(middle))? { &mut enough } else { &mut short }) = middle;
    }
    Ok(Duration::from_millis(enough))
}

impl EventLaw {
    /// Lets `duration` pass. A search may stop sooner if nothing is owed or the run is not `settling`.
    pub(super) fn pass(&mut self, case: &mut Case, duration: Duration, settling: bool) -> Verdict {
        if case.plan().settings.sees_into_waits() {
            return self.pass_in_view(case, duration, settling);
        }
        let (end, mut splits) = (case.now() + duration, 0);
        loop {
            let (start, limit) = (case.now(), self.monitor.limit());
            let deadlines = self.monitor.owing().filter_map(|(_, trigger)| Some(trigger.stamp.latest + limit?));
            // Stopping just past a deadline shows a late answer as late by the least that it can be.
            let stop =
                deadlines.flat_map(|deadline| [deadline, deadline + TICK]).filter(|&stop| stop > start).take(4).min();
            let mut length = stop.map_or(end, |stop| stop.min(end)) - start;
            let splits_left = !self.is_settled && splits < if settling { MOST_SETTLING_SPLITS } else { MOST_SPLITS };
            if self.waits_trigger
                && splits_left
                && length > TICK
                && let Some(shorter) = self.until_trigger(case, length)?
            {
                (length, splits) = (shorter, splits + 1);
                case.fuel = case.fuel.saturating_sub(BISECTION_COST);
            }
            let (triggers, times) = (self.monitor.triggers.len(), self.times_for_report(case, length)?);
            case.wait(length, &mut |_, _, has_fuel| has_fuel || settling)?;
            let (now, seen) = (case.now(), self.monitor.seen());
            let verdict = self.read(case.state(), now, &|position| match times.get(position - seen) {
                Some(&time) => Stamp::at(time),
                None => Stamp { earliest: (start + TICK).min(now), latest: now },
            });
            if limit.is_some() && !self.waits_trigger && self.monitor.triggers.len() > triggers {
                self.waits_trigger = true;
                return Stop::Again.raise();
            }
            verdict?;
            if now >= end || (case.fuel == 0 && !settling) {
                return Ok(());
            }
        }
    }

    /// Whether a copy that waits this long records an event, from `position` on, that `counts`.
    fn records(
        &self,
        case: &Case,
        wait: Duration,
        position: usize,
        counts: &dyn Fn(&dyn Event) -> bool,
    ) -> Verdict<bool> {
        let mut copy = case.past().fork(case.history.len())?;
        let mut found = false;
        copy.wait(wait, &mut |_, _| true)?;
        (self.events)(copy.state(), position, &mut |event| found |= counts(event));
        Ok(found)
    }

    fn until_trigger(&self, case: &Case, length: Duration) -> Verdict<Option<Duration>> {
        case.past().experiment(|| {
            let triggers =
                |wait| self.records(case, wait, self.monitor.seen(), &|event| self.monitor.is_trigger(event));
            triggers(length)?.then(|| bisect(length.as_millis(), triggers)).transpose()
        })
    }

    /// When the first events of the coming wait happen. Only a timeline needs to know, and no verdict depends on it.
    fn times_for_report(&self, case: &Case, length: Duration) -> Verdict<Vec<Duration>> {
        let mut times = Vec::new();
        if self.monitor.timeline.is_none() || self.monitor.limit().is_some() || self.is_settled || length <= TICK {
            return Ok(times);
        }
        case.past().experiment(|| {
            for position in (self.monitor.seen()..).take(12) {
                let records = |wait| self.records(case, wait, position, &|_| true);
                if !records(length)? {
                    break;
                }
                times.push(case.now() + bisect(length.as_millis(), records)?);
            }
            Ok(times)
        })
    }

    fn pass_in_view(&mut self, case: &mut Case, duration: Duration, settling: bool) -> Verdict {
        self.pin_down(case, case.now() + duration)?;
        let mut verdict = Ok(());
        case.wait(duration, &mut |state, now, has_fuel| {
            verdict = self.read(state, now, &|_| Stamp::at(now));
            let must_go_on =
                settling && (self.monitor.owing().next().is_some() || self.monitor.awaits_first_deadline());
            verdict.is_ok() && (has_fuel || must_go_on)
        })?;
        verdict
    }

    /// Reads the events of a call that took virtual time, during which the log could not be read.
    pub(super) fn read_slow_call(&mut self, case: &Case, step: &Step, start: Duration) -> Verdict {
        let (now, seen) = (case.now(), self.monitor.seen());
        let pauses =
            case.instance.surroundings.runtime.as_ref().map(|runtime| runtime.take_pauses()).unwrap_or_default();
        if case.instance.surroundings.runtime.is_none() {
            // A call that sleeps cannot be stopped halfway, so its events get the benefit of the doubt.
            self.read(case.state(), now, &|_| Stamp { earliest: start, latest: now })?;
            let is_long = self.monitor.limit().is_some_and(|limit| now - start > limit);
            self.has_doubted |= is_long && self.monitor.seen() > seen;
            return Ok(());
        }
        let call = SlowCall { since: step.since, pauses, end: now, first_event: seen };
        self.pin_down(case, now)?;
        let oldest = self.monitor.owing().next().map_or(start, |(_, trigger)| trigger.stamp.earliest);
        // Exact times cost a rebuild each, so they wait until a verdict or a report depends on them.
        let mut times = Vec::new();
        if self.monitor.limit().is_some_and(|limit| oldest + limit < now) || self.monitor.timeline.is_some() {
            let mut count = seen;
            (self.events)(case.state(), seen, &mut |_| count += 1);
            times = (seen..count).map(|position| self.time_in(case, &call, position)).collect::<Verdict<_>>()?;
        }
        self.slow_calls.push(call);
        self.read(case.state(), now, &|position| {
            times.get(position - seen).map_or(Stamp { earliest: start, latest: now }, |&time| Stamp::at(time))
        })
    }

    /// Finds the exact time of each open trigger whose deadline may pass by `time`.
    fn pin_down(&mut self, case: &Case, time: Duration) -> Verdict {
        let Some(limit) = self.monitor.limit().filter(|_| !self.slow_calls.is_empty()) else { return Ok(()) };
        let due = self.monitor.owing().take_while(|(_, trigger)| trigger.stamp.earliest + limit < time);
        let vague: Vec<_> = due
            .filter(|(_, trigger)| trigger.stamp.earliest < trigger.stamp.latest)
            .map(|(number, _)| number)
            .collect();
        for number in vague {
            let position = self.monitor.triggers[number].position;
            if let Some(call) = self.slow_calls.iter().rfind(|call| call.first_event <= position) {
                self.monitor.triggers[number].stamp = Stamp::at(self.time_in(case, call, position)?);
            }
        }
        Ok(())
    }

    /// The first pause of the call by which a copy, with the call dropped there, has the event at `position`.
    fn time_in(&self, case: &Case, call: &SlowCall, position: usize) -> Verdict<Duration> {
        let (mut low, mut high) = (0, call.pauses.len());
        while low < high {
            let middle = low + (high - low) / 2;
            let mut copy = case.past().rebuild(call.since)?;
            if let Some(runtime) = &copy.instance.surroundings.runtime {
                runtime.cut_short_at(call.pauses[middle]);
            }
            if let Err(Caught::Panic(panic)) = panics::catch(|| copy.catch_up(case, call.since + 1)) {
                return Stop::from_caught(Caught::Panic(panic), Phase::Experiment).raise();
            }
            let mut found = false;
            if !copy.instance.slot.is_empty() {
                (self.events)(copy.state(), position, &mut |_| found = true);
            }
            (low, high) = if found { (low, middle) } else { (middle + 1, high) };
        }
        Ok(call.pauses.get(low).copied().unwrap_or(call.end))
    }

    /// Runs the clock on, calls `settle`, and then judges what is still owed.
    pub(super) fn settle_down(&mut self, case: &mut Case) -> Verdict {
        let mut due = self.run_clock_on(case, usize::MAX)?;
        if let Some(settle) = self.settle.clone() {
            // What `settle` starts may need time, and what time brings may need `settle`.
            for round in 0..3 {
                let seen = self.monitor.seen();
                case.phase = Phase::Law;
                settle(&mut case.instance.slot);
                case.instance.surroundings.settle_tasks()?;
                // No copy can repeat that, so from here on triggers get the benefit of the doubt.
                self.is_settled = true;
                self.read_now(case)?;
                due = if round == 0 { self.monitor.triggers.len() } else { due };
                if self.owed(due).is_none() || (round > 0 && seen == self.monitor.seen()) {
                    break;
                }
                self.run_clock_on(case, due)?;
            }
        }
        self.owed(due)
            .filter(|_| self.monitor.rule == EventRule::Eventually)
            .map_or(Ok(()), |trigger| self.monitor.missed(trigger))
    }

    /// The oldest of the first `due` triggers that is still open.
    fn owed(&self, due: usize) -> Option<usize> {
        self.monitor.owing().next().map(|(number, _)| number).filter(|&number| number < due)
    }

    /// Lets the horizon pass, and goes on while triggers from before its end may yet be answered. Gives their number.
    fn run_clock_on(&mut self, case: &mut Case, due: usize) -> Verdict<usize> {
        if case.plan().clock().is_none() {
            return Ok(due.min(self.monitor.triggers.len()));
        }
        let grace = self.monitor.limit().map_or(self.horizon, |limit| limit + TICK);
        let mut quiet_since = case.now();
        self.run_until(case, quiet_since + self.horizon.max(grace))?;
        let due = due.min(self.monitor.triggers.len());
        while self.owed(due).is_some() {
            // A queue that is still working through old triggers has not settled.
            let progress = self.monitor.last_closed.filter(|closed| closed.1 < due).map(|closed| closed.0);
            quiet_since =
                quiet_since.max(self.monitor.triggers[due - 1].stamp.latest).max(progress.unwrap_or_default());
            if case.now() >= quiet_since + grace {
                break;
            }
            self.run_until(case, quiet_since + grace)?;
        }
        Ok(due)
    }

    fn run_until(&mut self, case: &mut Case, end: Duration) -> Verdict {
        if case.plan().settings.sees_into_waits() {
            return self.pass(case, end - case.now(), true);
        }
        let slice = Duration::from_millis((self.horizon / SLICES).as_millis().max(1) as u64);
        while case.now() < end {
            let is_sliced = self.monitor.rule == EventRule::Eventually && self.monitor.owing().next().is_some();
            self.pass(case, (end - case.now()).min(if is_sliced { slice } else { Duration::MAX }), true)?;
        }
        Ok(())
    }
}

/// A call that took virtual time.
pub(super) struct SlowCall {
    /// Its place in the history.
    since: usize,
    /// The instants at which it was waiting.
    pauses: Vec<Duration>,
    end: Duration,
    first_event: usize,
}
