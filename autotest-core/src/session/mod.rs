//! One law's test from start to end: a worker thread examines the law while the test's own thread watches over it.

mod budget;
mod campaign;
mod command;
mod crash;
mod environment;
mod examination;
mod held_locks;
mod investigator;
mod outcome;
mod outlet;
mod overflows;
mod plain_test;
mod process;
mod progress;
mod replays;
mod retries;
mod schedules;
mod seeds;
mod simulation;
mod status;
mod store;
mod stored_cases;
mod subject;
mod watchdog;

pub(crate) use outlet::conclude;
pub use simulation::test;

use crate::host::labels::LabelCounts;
use crate::plan::Plan;
use crate::report::Report;
use crate::run::{About, Declaration, Runner};
use environment::Environment;
use outlet::LeftOut;
use std::sync::Arc;

/// A law, and what it is about.
#[derive(Clone)]
pub struct Test {
    pub(crate) plan: Arc<Plan>,
    pub(crate) declaration: Arc<Declaration>,
}

/// What a passing law has to say.
pub(crate) struct Success {
    summary: String,
    warnings: Vec<String>,
    /// The report of a law that was meant to fail.
    expected: Option<Report>,
    left_out: LeftOut,
    searched: campaign::Searched,
    /// The name of the law, and what its cases reached, if it searched.
    labels: Option<(String, LabelCounts)>,
    /// False if the law must begin anew, as the code or a token has turned out to need waits, or the real clock.
    is_finished: bool,
}

impl Success {
    const UNFINISHED: Self = Self::blank(false);
    const FINISHED: Self = Self::blank(true);

    const fn blank(is_finished: bool) -> Self {
        Self {
            summary: String::new(),
            warnings: Vec::new(),
            expected: None,
            left_out: LeftOut::NOTHING,
            searched: campaign::Searched::NOTHING,
            labels: None,
            is_finished,
        }
    }
}

impl Test {
    fn about(&self) -> &About {
        &self.declaration.about
    }

    fn runner(&self, status: &status::Status) -> Result<Runner, String> {
        Runner::new(self.plan.clone(), self.declaration.clone(), status.heartbeat.clone(), status.scratch.clone())
    }

    /// Tries to break the law, without a world. A test that `speaks` may print, and tries its last failure first.
    pub(crate) fn examine(&self, speaks: bool) -> Result<Success, Report> {
        let environment = self.environment()?;
        self.as_expected(self.try_to_break(&environment, speaks), &environment)
    }

    fn environment(&self) -> Result<Environment, Report> {
        let miri = "autotest does not run under Miri. Leave the laws out with `--skip`";
        let environment = if cfg!(miri) { Err(miri.to_owned()) } else { Environment::read() };
        environment.map_err(|problem| Report::of_misuse(self.about(), &problem))
    }

    fn try_to_break(&self, environment: &Environment, speaks: bool) -> Result<Success, Report> {
        let (test, shared) = (self.clone(), environment.clone());
        let work = move |status| examination::run(&test, &shared, status, speaks);
        watchdog::supervise(self, work, &|report| command::add(report, environment))
    }

    /// What an outcome comes to under `should_fail`.
    fn as_expected(&self, outcome: Result<Success, Report>, environment: &Environment) -> Result<Success, Report> {
        let about = self.about();
        match outcome {
            Err(report) if about.should_fail && report.breaks_the_law => Ok(Success {
                summary: format!("{} failed, as `should_fail` expects.", about.name),
                expected: Some(report),
                ..Success::FINISHED
            }),
            Ok(_) if about.should_fail && environment.cases != Some(0) => Err(Report::of_unexpected_pass(about)),
            outcome => outcome,
        }
    }
}
