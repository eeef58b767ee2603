//! One law's test from start to end: a worker thread examines the law while the test's own thread watches over it.

mod crash;
mod environment;
mod examination;
#[cfg(unix)]
mod posix;
mod progress;
mod pulse;
mod store;
mod watchdog;

pub(crate) use pulse::Pulse;

use crate::laws::axis::{self, Axis};
use crate::machine::Settings;
use crate::report::Report;
use crate::trial::Factory;
use environment::Environment;
use std::io::Write;

pub(crate) const DEFAULT_CASES: u64 = 1000;
pub(crate) const DEFAULT_STEPS: usize = 64;

/// What a law is called and where it stands, and the options that every law has.
#[derive(Debug, Clone)]
pub struct About {
    pub name: String,
    pub module: &'static str,
    pub file: &'static str,
    pub line: u32,
    pub cases: Option<u64>,
    pub steps: Option<usize>,
    pub should_fail: bool,
    /// The tokens pasted on the law's item, each with whether it stands below this law.
    pub replays: Vec<(String, bool)>,
    /// The names of the other laws on that item.
    pub neighbours: &'static [&'static str],
    pub(crate) axis: &'static Axis,
}

impl About {
    pub(crate) fn new(axis: &'static Axis) -> Self {
        let (name, replays) = (String::new(), Vec::new());
        Self {
            name,
            module: "",
            file: "",
            line: 0,
            cases: None,
            steps: None,
            should_fail: false,
            replays,
            neighbours: &[],
            axis,
        }
    }

    pub(crate) fn is_property(&self) -> bool {
        *self.axis == axis::PROPERTY
    }

    pub(crate) fn is_never_panics(&self) -> bool {
        *self.axis == axis::NEVER_PANICS
    }

    pub(crate) fn forbids_panics(&self) -> bool {
        self.is_property() || self.is_never_panics()
    }

    fn id(&self) -> u32 {
        crate::token::law_id(self.module, &self.name)
    }
}

/// What a passing law has to say.
pub(crate) struct Pass {
    summary: String,
    warning: Option<String>,
    /// The report of a law that was meant to fail.
    expected: Option<Report>,
}

/// Tries to break a law. If it `remembers`, its last failure is tried first.
pub(crate) fn examine(about: About, settings: Settings, factory: Factory, remembers: bool) -> Result<Pass, Report> {
    let environment = Environment::read().map_err(|problem| Report::of_misuse(&about, &problem))?;
    let searches = environment.cases != Some(0);
    let (heading, worker_factory) = (about.clone(), factory.clone());
    let outcome = watchdog::supervise(&heading, &settings, &factory, move |pulse| {
        examination::run(&about, settings, &environment, &worker_factory, pulse, remembers)
    });
    match outcome {
        Err(report) if heading.should_fail && report.breaks_the_law => Ok(Pass {
            summary: format!("{} failed, as `should_fail` expects.", heading.name),
            warning: None,
            expected: Some(report),
        }),
        Ok(_) if heading.should_fail && searches => Err(Report::of_unexpected_pass(&heading)),
        outcome => outcome,
    }
}

/// Prints each outcome, and fails the test if any is a failure.
pub(crate) fn conclude(outcomes: impl IntoIterator<Item = Result<Pass, Report>>) {
    let (colour, mut failures) = (environment::wants_colour(&std::io::stdout()), String::new());
    for outcome in outcomes {
        match outcome {
            Ok(Pass { summary, warning, expected }) => {
                println!("\n{}{summary}", expected.map(|report| report.render(colour) + "\n").unwrap_or_default());
                // The test harness hides what a passing test prints, but not what it writes.
                let _ = warning.map(|warning| std::io::stderr().write_all(format!("warning: {warning}\n").as_bytes()));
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
