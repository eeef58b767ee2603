//! What the worker thread does, in order: replay, search, and judge vacancy.

use super::budget::Budget;
use super::campaign::{Campaign, Goal, Searched};
use super::environment::Environment;
use super::investigator::{Investigator, evidence};
use super::outlet::LeftOut;
use super::overflows::Overflows;
use super::retries::{Telling, narrate_with_long_grace};
use super::seeds::Seeds;
use super::status::Status;
use super::store::Store;
use super::subject::Subject;
use super::{Success, Test, replays};
use crate::draw::Mode;
use crate::host::instruments;
use crate::host::labels::LabelBoard;
use crate::plan::{Extremes, Failure, FailureKind, Stop};
use crate::report::{Provenance, Report};
use crate::tape::token;
use crate::world::{self, Usage};
use std::sync::Arc;

/// What a law gets before it is called vacuous. The seed is fixed, so that the verdict seldom varies from run to run.
const SECOND_CHANCE: Campaign<'_> =
    Campaign { corpus: None, seed: 1, budget: Budget::BEFORE_VACANCY, goal: Goal::Exercise };

pub(super) fn run(
    test: &Test,
    environment: &Environment,
    status: Arc<Status>,
    speaks: bool,
) -> Result<Success, Report> {
    let about = test.about();
    let settings = test.plan.settings;
    let budget = Budget::new(environment.cases.or(about.cases).or(settings.cases), environment.time);
    let board = LabelBoard::begin_law(settings.has_world);
    let runner = test.runner(&status).map_err(|problem| Report::of_misuse(about, &problem))?;
    let overflows_count = settings.extremes == Extremes::Fail || about.is_never_panics();
    let mut subject = Subject { runner, status, overflows_count, seeds: settings.has_world.then(Seeds::new) };
    let mut overflows = Overflows::default();
    let remembers = speaks && !environment.is_fixed && !about.should_fail;
    let store = if remembers { Store::of(about) } else { Store::NONE };
    if subject.lacks_waits() && replays::have_waits(about, [environment.replay.as_deref(), store.load().as_deref()]) {
        return Ok(Success::UNFINISHED);
    }

    let replayed = replays::tokens(about, &mut subject, &mut overflows, environment.replay.as_deref());
    if subject.must_begin_anew() {
        return Ok(Success::UNFINISHED);
    }
    let (replays, remarks) = replayed?;
    let mut summary = format!("{} held in {replays} replays, and no search was asked for.", about.name);
    let mut warnings = Vec::new();
    let mut labels = None;
    let mut searched = Searched::NOTHING;
    if budget.cases > 0 {
        let investigator = Investigator { about, store, speaks };
        replays::stored(&investigator, &mut subject, &mut overflows)?;

        let seed = environment.seed;
        let corpus = environment.corpus.as_deref().filter(|_| instruments::ARE_PRESENT);
        let first =
            Campaign { corpus, seed, budget, goal: Goal::Failure }.run(&investigator, &mut subject, &mut overflows)?;
        let mut second = Searched::NOTHING;
        let could_be_exercised = !subject.runner.is_bound_to_be_vacuous();
        if could_be_exercised && subject.runner.vacancy().is_some() {
            second = SECOND_CHANCE.run(&investigator, &mut subject, &mut overflows)?;
        }
        if subject.must_begin_anew() {
            return Ok(Success::UNFINISHED);
        }
        labels = Some((about.name.clone(), board.counts()));
        if settings.has_waits && Usage::Clock.is_seen() {
            // To a static that has kept a late time, no later case has yet seen any time pass.
            world::never_go_back();
            let last = Campaign { corpus: None, seed, budget: budget.afterword(), goal: Goal::Failure };
            last.run(&investigator, &mut subject, &mut overflows)?;
        }
        let cases = first.cases + second.cases;
        if let Some(vacancy) = subject.runner.vacancy() {
            let mut report = Report::of_vacancy(about, &vacancy, cases);
            if let Some(shortfall) = second.shortfall.or(first.shortfall).filter(|_| could_be_exercised) {
                let doubt = "so a faster machine may give another verdict";
                report.note(&format!("Time ran out: it {shortfall}, {doubt}. {}", Budget::ADVICE));
            }
            return Err(report);
        }
        summary = format!("{} held in {cases} cases (AUTOTEST_SEED={seed}): {}", about.name, subject.runner.summary());
        warnings.extend(first.shortfall.as_ref().map(|shortfall| format!("{shortfall}. {}", Budget::ADVICE)));
        warnings.extend(doubt_warning(first.doubtful + second.doubtful));
        searched = first;
    }
    let warnings = warnings.into_iter().chain(overflows.warning()).chain(remarks).chain(subject.runner.warnings());
    let named = warnings.map(|warning| format!("{}: {warning}", about.name));
    Ok(Success {
        summary,
        warnings: named.collect(),
        left_out: LeftOut::by(&subject.runner),
        searched,
        labels,
        ..Success::FINISHED
    })
}

fn doubt_warning(cases: u64) -> Option<String> {
    let cause = "most likely as a thread or a socket was slow to reply";
    (cases > 0).then(|| format!("{cases} of its cases failed once and never again, {cause}."))
}

/// Runs one token once.
fn run_once(test: &Test, token: &str, status: Arc<Status>) -> Option<(Subject, Telling)> {
    let (runner, token) = (test.runner(&status).ok()?, token::decode(token).ok()?);
    let mut subject = Subject { runner, status, overflows_count: true, seeds: Some(Seeds::new()) };
    subject.pin_seed_of(&token.tape);
    let (telling, _) = narrate_with_long_grace(&mut subject, &token.tape, Mode::Token);
    Some((subject, telling))
}

/// What kind of end a token comes to. That is nothing if it passes.
pub(super) fn ending(test: &Test, token: &str, status: Arc<Status>) -> &'static str {
    match run_once(test, token, status).map(|(_, (stop, _))| stop) {
        Some(None) => "",
        Some(Some(Stop::Failed(Failure { kind: FailureKind::Law, .. }))) => BROKEN_LAW,
        Some(Some(Stop::Failed(Failure { kind: FailureKind::Deadlock, .. }))) => DEADLOCK,
        _ => OTHER,
    }
}

/// The report of a token that deadlocks only once in a process.
pub(super) fn report_of_held_locks(test: &Test, token: &str, status: Arc<Status>) -> Report {
    let Some((subject, (Some(Stop::Failed(failure)), story))) = run_once(test, token, status) else {
        return Report::of_stale(test.about(), token, "its calls deadlocked on `static` locks, but not every time");
    };
    Report::of_failure(test.about(), &failure, &evidence(test.about(), &subject, story, Provenance::Trimmed))
}

pub(super) const DEADLOCK: &str = "deadlock";
pub(super) const BROKEN_LAW: &str = "broken law";
pub(super) const OTHER: &str = "other";
