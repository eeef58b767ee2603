//! The test of a law that attributes declare: whether its cases get worlds, and in which process.

use super::environment::{self, Environment, Terminals};
use super::held_locks::{self, FIRST_DEADLOCK};
use super::process::{self, Chore, Errand, Message, Return, Timekeeping};
use super::{Success, Test, command, conclude, examination, outlet, watchdog};
use crate::report::Report;
use crate::world::{self, Usage, hooks};
use std::sync::Arc;

const QUANTA: &str = "its code takes the time from quanta, which reads the processor's own counter. For waits to reach \
                      it, give it a clock of the system's, such as governor's `MonotonicClock`";

/// The body of a `#[test]`, whose path stands last between the zeroes of its `label`. `make` gives its law.
pub fn test(label: &str, make: fn() -> Test) {
    let test = make();
    let environment = match test.environment() {
        Ok(environment) => environment,
        Err(report) => return conclude([Err(report)]),
    };
    // The optimiser must leave the label whole.
    let path = std::hint::black_box(label).rsplit('\0').nth(1).unwrap_or_default();
    let name = path.split_once("::").map_or(path, |(_crate, name)| name).to_owned();
    let simulation = Simulation { name, make, test, environment };
    let is_wanted = simulation.test.about().simulate.or(simulation.test.plan.settings.simulate).unwrap_or(true);
    if !(hooks::EXIST && is_wanted && simulation.environment.simulates) {
        conclude([simulation.test.examine(true)]);
    } else if !hooks::are_live() {
        simulation.do_without("something else, such as a sanitizer, has taken the place of libc's functions");
    } else if process::errand().is_some() || process::is_alone(&simulation.name) {
        simulation.run_here();
    } else {
        simulation.run_in_a_child(Timekeeping::Afresh, Chore::Search);
    }
}

struct Simulation {
    /// What the harness calls the test.
    name: String,
    make: fn() -> Test,
    test: Test,
    environment: Environment,
}

impl Simulation {
    fn do_without(&self, cause: &str) {
        let name = &self.test.about().name;
        let warning = format!("{name}: it ran on the real clock, random numbers and threads, as {cause}.");
        let mut outcome = self.test.examine(true);
        match &mut outcome {
            Ok(success) => success.warnings.push(warning),
            Err(_) => println!("warning: {warning}"),
        }
        conclude([outcome]);
    }

    fn in_worlds(&self, has_waits: bool) -> Test {
        let mut test = (self.make)();
        let plan = Arc::get_mut(&mut test.plan).expect("a new test has its plan to itself");
        plan.settings.has_world = true;
        if plan.lacks_waits() && (has_waits || test.declaration.rule.needs_a_clock()) {
            plan.add_waits();
        }
        test
    }

    fn run_here(&self) {
        process::tell_parent(Message::Begin, "");
        let timekeeping = process::errand().map_or(Timekeeping::Afresh, |errand| errand.timekeeping);
        match timekeeping {
            Timekeeping::Afresh => {}
            Timekeeping::OnlyForward => world::never_go_back(),
            Timekeeping::Real => return self.do_without(QUANTA),
        }
        match process::errand().map_or(Chore::Search, |errand| errand.chore.clone()) {
            Chore::Search => {}
            Chore::Check(token) => return self.check_token(token),
            Chore::Tell(token) => return self.tell_token(token),
        }
        let outcome = match self.in_worlds(false).try_to_break(&self.environment, true) {
            Ok(Success { is_finished: false, .. }) if !Usage::Counter.is_seen() => {
                self.in_worlds(true).try_to_break(&self.environment, true)
            }
            outcome => outcome,
        };
        if Usage::Counter.is_seen() {
            return self.run_in_a_child(Timekeeping::Real, Chore::Search);
        }
        if let Some(token) = outcome.as_ref().err().and_then(|report| self.true_deadlock(report, timekeeping)) {
            return self.run_in_a_child(timekeeping, Chore::Tell(token));
        }
        if timekeeping == Timekeeping::Afresh && outcome.as_ref().is_err_and(|report| self.is_down_to_a_static(report))
        {
            return self.run_in_a_child(Timekeeping::OnlyForward, Chore::Search);
        }
        conclude([self.test.as_expected(outcome, &self.environment)]);
    }

    /// Whether a failure needs a static that has seen the clock go back. A new process does not repeat such a one. If it
    /// is a panic, it may come of going back within the case, so the clock there goes only forward.
    fn is_down_to_a_static(&self, report: &Report) -> bool {
        let Some(token) = report.token().filter(|_| Usage::Clock.is_seen() && !report.is_of_a_death) else {
            return false;
        };
        let timekeeping = if report.is_of_a_panic { Timekeeping::OnlyForward } else { Timekeeping::Afresh };
        let Some(ending) = self.ending_in_a_child(token, timekeeping) else { return false };
        ending.is_empty() || (report.is_of_a_panic && ending == examination::BROKEN_LAW)
    }

    /// The case to show instead, if that of the `report` blocks only on the locks that an earlier deadlock has left held.
    fn true_deadlock(&self, report: &Report, timekeeping: Timekeeping) -> Option<String> {
        let first = FIRST_DEADLOCK.get().filter(|_| !self.test.about().should_fail)?;
        let ending = |token: &str| self.ending_in_a_child(token, timekeeping);
        ending(report.token()?).filter(String::is_empty)?;
        held_locks::trimmed(first, |token| ending(token).is_some_and(|ending| ending == examination::DEADLOCK))
    }

    fn ending_in_a_child(&self, token: &str, timekeeping: Timekeeping) -> Option<String> {
        let errand = Errand { terminals: Terminals::default(), timekeeping, chore: Chore::Check(token.to_owned()) };
        let Ok(Return::Verdict(ending)) = process::run(&self.name, &errand, |_, _| ()) else { return None };
        Some(ending)
    }

    fn tell_token(&self, token: String) {
        let test = self.in_worlds(true);
        let shared = test.clone();
        let tell = move |status| Err(examination::report_of_held_locks(&shared, &token, status));
        conclude([watchdog::supervise(&test, tell, &|report| command::add(report, &self.environment))]);
    }

    fn check_token(&self, token: String) {
        let test = self.in_worlds(true);
        let shared = test.clone();
        let check = move |status| Ok(examination::ending(&shared, &token, status));
        let outcome = watchdog::supervise(&test, check, &|report| report);
        outlet::end(outcome.as_ref().map_or(examination::OTHER, |ending| ending).to_owned(), outcome.is_err());
    }

    fn run_in_a_child(&self, timekeeping: Timekeeping, chore: Chore) {
        let hear = |message: Option<Message>, text: &str| match message {
            Some(Message::Aside) => outlet::aside(text),
            Some(Message::LeftOut) => outlet::warn_of_left_out(text),
            Some(Message::ReplayClaimed) => environment::claim_replay(),
            _ => print!("{text}"),
        };
        super::crash::install();
        let errand = Errand { terminals: Terminals::of_the_tests(), timekeeping, chore };
        match process::run(&self.name, &errand, hear) {
            Ok(Return::Verdict(failures)) => outlet::end(failures, false),
            Ok(Return::Vanished(status)) => conclude([Err(Report::of_vanishing(self.test.about(), status))]),
            Ok(Return::NeverBegan) => self.do_without("its test binary cannot run this test alone"),
            Err(error) => self.do_without(&format!("no process could be started for it ({error})")),
        }
    }
}
