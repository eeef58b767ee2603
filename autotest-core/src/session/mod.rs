//! One law's test from start to end: a worker thread examines the law while the test's own thread watches over it.

mod budget;
mod campaign;
mod command;
mod crash;
mod environment;
mod examination;
mod investigator;
mod overflows;
mod progress;
mod replays;
mod retries;
mod schedules;
mod status;
mod store;
mod subject;
mod watchdog;

use crate::host::Heartbeat;
use crate::plan::Plan;
use crate::report::Report;
use crate::run::{About, Declaration, Runner};
use environment::Environment;
use std::io::Write;
use std::sync::Arc;

/// A law, and what it is about.
#[derive(Clone)]
pub(crate) struct Test {
    pub plan: Arc<Plan>,
    pub declaration: Arc<Declaration>,
}

/// What a passing law has to say.
pub(crate) struct Success {
    summary: String,
    warnings: Vec<String>,
    /// The report of a law that was meant to fail.
    expected: Option<Report>,
}

impl Test {
    fn about(&self) -> &About {
        &self.declaration.about
    }

    fn runner(&self, heartbeat: Arc<Heartbeat>) -> Result<Runner, String> {
        Runner::new(self.plan.clone(), self.declaration.clone(), heartbeat)
    }

    /// Tries to break the law. A test that `speaks` may print, and tries its last failure first.
    pub(crate) fn examine(&self, speaks: bool) -> Result<Success, Report> {
        let (about, test) = (self.about(), self.clone());
        if cfg!(miri) {
            return Err(Report::of_misuse(about, "autotest does not run under Miri. Leave the laws out with `--skip`"));
        }
        let environment = Environment::read().map_err(|problem| Report::of_misuse(about, &problem))?;
        let (searches, shared) = (environment.cases != Some(0), environment.clone());
        let work = move |status| examination::run(&test, &shared, status, speaks);
        match watchdog::supervise(self, work, &|report| command::add(report, &environment)) {
            Err(report) if about.should_fail && report.breaks_the_law => Ok(Success {
                summary: format!("{} failed, as `should_fail` expects.", about.name),
                warnings: Vec::new(),
                expected: Some(report),
            }),
            Ok(_) if about.should_fail && searches => Err(Report::of_unexpected_pass(about)),
            outcome => outcome,
        }
    }
}

/// Prints each outcome, and fails the test if any is a failure.
pub(crate) fn conclude(outcomes: impl IntoIterator<Item = Result<Success, Report>>) {
    let (colour, mut failures) = (environment::wants_colour(&std::io::stdout()), String::new());
    for outcome in outcomes {
        match outcome {
            Ok(Success { summary, warnings, expected }) => {
                println!("\n{}{summary}", expected.map(|report| report.render(colour) + "\n").unwrap_or_default());
                // The test harness hides what a passing test prints, but not what it writes.
                for warning in warnings {
                    let _ = std::io::stderr().write_all(format!("warning: {warning}\n").as_bytes());
                }
            }
            Err(report) => {
                println!("\n{}", report.render(colour));
                failures += &report.render(false);
            }
        }
    }
    if !failures.is_empty() {
        // Unlike `panic!`, this adds no message and no backtrace, and `should_panic` can still match the text.
        std::panic::resume_unwind(Box::new(failures));
    }
}
