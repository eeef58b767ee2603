//! What the worker thread does: replay, search, and judge vacancy.

use super::budget::Budget;
use super::environment::Environment;
use super::status::Status;
use super::store::Store;
use super::subject::Subject;
use super::verdicts::Unconfirmed;
use super::{Success, Test};
use crate::draw::{Input, Mode};
use crate::engine::{Limits, Search, Target};
use crate::host::runtime::LateReply;
use crate::plan::Extremes;
use crate::report::Report;
use crate::run::{About, Failure, FailureKind, Stop};
use crate::tape::{Choice, Kind, hash};
use std::any::TypeId;
use std::collections::BTreeSet;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// Before a law is called vacuous, it gets this many more cases, from this seed.
const VACANCY_CASES: u64 = 10_000;
const VACANCY_SEED: u64 = 1;
/// Where cases are slow, it gets this long instead.
const VACANCY_TIME: Duration = Duration::from_secs(15);
/// A search gives up when this many cases in a row are discarded from its start.
const HOPELESS: u64 = 3000;
/// How many of the overflows at extremes are tried again without the extremes.
const OVERFLOWS_CHECKED: u64 = 8;
/// After a failure that does not repeat, the search for one that does goes on for so many cases, or so many more such.
const CASES_AFTER_A_FLAKE: u64 = 500;
const MOST_FLAKES: u64 = 20;

pub(super) struct Examination<'a> {
    pub about: &'a About,
    pub subject: Subject,
    pub store: Option<Store>,
    pub speaks: bool,
    /// What the latest failure's reruns showed of the waiting, and how many failures were put down to it without proof.
    pub late_reply: LateReply,
    pub doubtful: u64,
    cases: u64,
    /// How many cases have been set aside for overflowing, and the first of them.
    set_aside: u64,
    first_set_aside: Option<Failure>,
    is_exercised: bool,
}

pub(super) fn run(
    test: &Test,
    environment: &Environment,
    status: Arc<Status>,
    speaks: bool,
) -> Result<Success, Report> {
    let (about, settings) = (test.about(), test.plan.settings);
    let runner = test.runner(status.heartbeat.clone()).map_err(|problem| Report::of_misuse(about, &problem))?;
    let budget = Budget::new(environment.cases.or(about.cases).or(settings.cases), environment.time);
    let cases = budget.cases();
    let overflows_count = settings.extremes == Extremes::Fail || about.is_never_panics();
    let remembers = speaks && cases > 0 && !environment.is_fixed && !about.should_fail;
    let mut examination = Examination {
        about,
        subject: Subject { runner, status, overflows_count, stop: None },
        store: remembers.then(|| Store::of(about)).flatten(),
        speaks,
        late_reply: LateReply::None,
        doubtful: 0,
        cases: 0,
        set_aside: 0,
        first_set_aside: None,
        is_exercised: false,
    };
    let replays = examination.replay_all(environment.replay.as_deref())?;
    let mut summary = format!("{} held in {replays} replays, and no search was asked for.", about.name);
    let mut shortfall = None;
    if cases > 0 {
        examination.retry_stored()?;
        let started = Instant::now();
        let completed = examination.search(environment.seed, cases, |_| budget.is_spent(started.elapsed()))?;
        shortfall = budget.warning(completed, started.elapsed());
        examination.judge_vacancy()?;
        let (cases, details) = (examination.cases, examination.subject.runner.summary());
        summary = format!("{} held in {cases} cases (AUTOTEST_SEED={}): {details}", about.name, environment.seed);
    }
    Ok(Success { summary, warnings: examination.warnings(shortfall), expected: None })
}

impl Examination<'_> {
    /// Runs cases until `cases` of them have got to their end, or until it `is_done`. Says how many did.
    fn search(&mut self, seed: u64, cases: u64, is_done: impl Fn(&Self) -> bool) -> Result<u64, Report> {
        let runner = &self.subject.runner;
        let limits =
            Limits { cases, steps: runner.steps(), extremes: runner.plan().settings.extremes != Extremes::Off };
        let mut search = Search::new(hash::combine(seed, hash::name(&self.about.name).into()), limits);
        // A function's case is one call, so it can afford to lose more of them.
        let (mut completed, tries, earlier) =
            (0, cases.saturating_mul(if limits.steps > 0 { 4 } else { 30 }), self.cases);
        // The first failure that did not repeat, the case to stop at, and how many there have been.
        let (mut flake, mut last_case, mut flakes) = (None, 0, 0);
        while match flake {
            None => completed < cases && search.fresh < if completed > 0 { tries } else { tries.min(HOPELESS) },
            Some(_) => self.cases < last_case && flakes < MOST_FLAKES,
        } && !is_done(self)
            && !self.subject.status.is_abandoned.load(Relaxed)
        {
            search.step(&mut self.subject, !self.is_exercised);
            // Guided cases are short, and come on top.
            let is_fresh = std::mem::replace(&mut self.cases, earlier + search.fresh) < self.cases;
            match self.subject.stop.take() {
                None => completed += u64::from(is_fresh),
                Some(Stop::Failed(failure)) => {
                    let place = (seed != VACANCY_SEED || cases != VACANCY_CASES)
                        .then(|| format!("Found in case {} with AUTOTEST_SEED={seed}.", self.cases));
                    let placed = |mut report: Report| {
                        place.iter().for_each(|place| report.note(place));
                        report
                    };
                    match self.unless_set_aside(failure).map(|failure| self.investigate(&failure)) {
                        Some(Ok(report) | Err(Unconfirmed::Misuse(report))) => return Err(placed(report)),
                        Some(Err(Unconfirmed::Flake(_))) if self.blames_a_late_reply() => {
                            self.store.iter().for_each(Store::forget)
                        }
                        Some(Err(Unconfirmed::Flake(report))) if flake.is_none() => {
                            (flake, last_case) = (Some(placed(report)), self.cases + CASES_AFTER_A_FLAKE);
                        }
                        Some(Err(Unconfirmed::Flake(_))) => flakes += 1,
                        None => {}
                    }
                }
                Some(Stop::Misuse(problem)) => return Err(Report::of_misuse(self.about, &problem)),
                Some(_) => {}
            }
            // Whether too many cases are discarded is known only once there have been many.
            let is_too_soon = limits.steps == 0 && completed < cases.min(100) && search.fresh < tries;
            self.is_exercised = self.is_exercised || (!is_too_soon && self.subject.runner.vacancy().is_none());
        }
        flake.map_or(Ok(completed), Err)
    }

    fn judge_vacancy(&mut self) -> Result<(), Report> {
        // What the first cases seemed to show, later ones may have put in doubt.
        self.is_exercised = self.subject.runner.vacancy().is_none();
        let deadline = Instant::now() + VACANCY_TIME;
        self.search(VACANCY_SEED, VACANCY_CASES, |so_far| {
            so_far.is_exercised || so_far.subject.runner.is_bound_to_be_vacuous() || Instant::now() > deadline
        })?;
        let vacancy = self.subject.runner.vacancy().filter(|_| !self.is_exercised);
        vacancy.map_or(Ok(()), |vacancy| Err(Report::of_vacancy(self.about, &vacancy, self.cases)))
    }

    /// Whether the failure of the case just run is set aside. If so, it is noted.
    pub(super) fn sets_aside(&mut self, failure: &Failure) -> bool {
        let sets_aside = self.subject.sets_aside(failure);
        if sets_aside {
            self.set_aside += 1;
            self.first_set_aside.get_or_insert_with(|| failure.clone());
        }
        sets_aside
    }

    fn unless_set_aside(&mut self, failure: Failure) -> Option<Failure> {
        if !self.sets_aside(&failure) {
            return Some(failure);
        }
        if self.set_aside > OVERFLOWS_CHECKED {
            return None;
        }
        // The extremes may have had nothing to do with it.
        let tamed = |choice: &Choice| Choice {
            value: if choice.extreme { (choice.kind == Kind::Int).into() } else { choice.value },
            ..*choice
        };
        let tape: Vec<Choice> = self.subject.tape().iter().map(tamed).collect();
        self.subject.run(&Input::following(&tape, Mode::Shrink), None);
        match self.subject.stop.take() {
            Some(Stop::Failed(failure)) if !self.subject.runner.source().recorder.drew_extreme => Some(failure),
            _ => None,
        }
    }

    fn warnings(&self, shortfall: Option<String>) -> Vec<String> {
        let doubt = (self.doubtful > 0).then(|| {
            format!(
                "{} of its cases failed once and never again, most likely as a thread or a socket was slow to reply.",
                self.doubtful
            )
        });
        let warnings =
            [shortfall, doubt, self.overflow_warning()].into_iter().flatten().chain(self.subject.runner.warnings());
        warnings.map(|warning| format!("{}: {warning}", self.about.name)).chain(self.left_out_warning()).collect()
    }

    /// Every law of a type would say the same, so only the first does.
    fn left_out_warning(&self) -> Option<String> {
        static SAID: Mutex<BTreeSet<(TypeId, String)>> = Mutex::new(BTreeSet::new());
        let (runner, mut said) = (&self.subject.runner, SAID.lock().unwrap_or_else(PoisonError::into_inner));
        let mut news = runner.tally.left_out();
        news.retain(|sentence| said.insert((runner.plan().id, sentence.clone())));
        let advice = "Make each callable, or mark it `#[autotest(skip)]`.";
        (!news.is_empty()).then(|| {
            format!(
                "the laws of `{}` leave out some of its functions. {advice}\n  {}",
                runner.plan().name,
                news.join("\n  ")
            )
        })
    }

    fn overflow_warning(&self) -> Option<String> {
        let FailureKind::Panic(panic, _) = &self.first_set_aside.as_ref()?.kind else { return None };
        Some(format!(
            "set aside {} of its cases for overflowing at an extreme number ({:?} at {}). `extremes = fail` makes \
             that a failure.",
            self.set_aside,
            panic.message.lines().next().unwrap_or_default(),
            panic.location.as_deref().unwrap_or("an unknown place"),
        ))
    }
}
