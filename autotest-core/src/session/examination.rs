//! What the worker thread does: replay, search, shrink, and judge vacancy.

use super::environment::{self, Environment};
use super::store::Store;
use super::{About, DEFAULT_CASES, Pass, Pulse};
use crate::machine::Settings;
use crate::report::{Evidence, Origin, Report, Story};
use crate::search::Search;
use crate::shrink::Shrinker;
use crate::source::Mode;
use crate::tape::{Choice, Kind, children};
use crate::trial::{Factory, Failure, FailureKind, Script, Stop, Subject, Trial, Verdict};
use crate::{hash, panics, token};
use std::sync::Arc;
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
const MOST_ARGUMENTS_PROBED: usize = 12;

struct Examination<'a> {
    about: &'a About,
    subject: Box<dyn Subject>,
    pulse: Arc<Pulse>,
    store: Option<Store>,
    overflows_count: bool,
    cases: u64,
    set_aside: u64,
    first_set_aside: Option<Failure>,
    is_exercised: bool,
}

pub(super) fn run(
    about: &About,
    settings: Settings,
    environment: &Environment,
    factory: &Factory,
    pulse: Arc<Pulse>,
    remembers: bool,
) -> Result<Pass, Report> {
    let subject = pulse.watch(factory(pulse.clone()).map_err(|problem| Report::of_misuse(about, &problem))?);
    let cases = environment.cases.or(about.cases).or(settings.cases).unwrap_or(DEFAULT_CASES);
    let mut examination = Examination {
        about,
        subject,
        pulse,
        store: (remembers && cases > 0 && !environment.is_fixed && !about.should_fail)
            .then(|| Store::of(about))
            .flatten(),
        overflows_count: settings.extremes_fail || about.is_never_panics(),
        cases: 0,
        set_aside: 0,
        first_set_aside: None,
        is_exercised: false,
    };
    let replays = examination.replay_all(environment.replay.as_deref())?;
    let mut summary = format!("{} held in {replays} replays, and no search was asked for.", about.name);
    if cases > 0 {
        examination.retry_stored()?;
        let deadline = environment.time.and_then(|time| Instant::now().checked_add(time));
        let limit = if environment.time.is_some() { u64::MAX } else { cases };
        examination.search(environment.seed, limit, |_| deadline.is_some_and(|deadline| Instant::now() > deadline))?;
        let deadline = Instant::now() + VACANCY_TIME;
        examination.search(VACANCY_SEED, VACANCY_CASES, |so_far| {
            so_far.is_exercised || so_far.subject.is_bound_to_be_vacuous() || Instant::now() > deadline
        })?;
        if let Some(vacancy) = examination.subject.vacancy().filter(|_| !examination.is_exercised) {
            return Err(Report::of_vacancy(about, &vacancy, examination.cases));
        }
        let (cases, details) = (examination.cases, examination.subject.summary());
        summary = format!("{} held in {cases} cases (AUTOTEST_SEED={}): {details}", about.name, environment.seed);
    }
    Ok(Pass { summary, warning: examination.warning(), expected: None })
}

impl Examination<'_> {
    /// Runs the tokens that are this law's, and says how many there were.
    fn replay_all(&mut self, from_variable: Option<&str>) -> Result<usize, Report> {
        let (about, mut count) = (self.about, 0);
        let pasted = about.replays.iter().map(|(text, is_below)| (text.as_str(), *is_below, "the token"));
        for (text, is_below, name) in
            from_variable.map(|text| (text, false, "the token in AUTOTEST_REPLAY")).into_iter().chain(pasted)
        {
            let token =
                token::decode(text).map_err(|cause| Report::of_stale(about, text, &format!("{name} {cause}")))?;
            let is_a_neighbours = about.neighbours.iter().any(|name| token::law_id(about.module, name) == token.law);
            if token.law == about.id() || (is_below && !is_a_neighbours) {
                count += 1;
                if from_variable == Some(text) {
                    environment::claim_replay();
                }
                let (verdict, story) = self.narrate(&token.tape, Mode::Token);
                match verdict.err().map(|stop| *stop) {
                    Some(Stop::Failed(failure)) if !self.sets_aside(&failure) => {
                        return Err(Report::of_failure(about, &failure, &self.evidence(story, Origin::Replayed)));
                    }
                    Some(Stop::Stale(cause)) => return Err(Report::of_stale(about, text, &cause)),
                    Some(Stop::Discarded(skip)) => {
                        return Err(Report::of_stale(
                            about,
                            text,
                            &format!("its case is now ruled out: {}", skip.reason()),
                        ));
                    }
                    Some(Stop::Misuse(problem)) => return Err(Report::of_misuse(about, &problem)),
                    _ => {}
                }
            }
        }
        Ok(count)
    }

    fn retry_stored(&mut self) -> Result<(), Report> {
        let Some(text) = self.store.as_ref().and_then(Store::load) else { return Ok(()) };
        if let Ok(token) = token::decode(&text)
            && let Err(Stop::Failed(failure)) = self.narrate(&token.tape, Mode::Token).0.map_err(|stop| *stop)
            && !self.sets_aside(&failure)
        {
            let mut report = self.report(failure);
            report.note("This law failed last time too, and that case was tried first.");
            return Err(report);
        }
        self.store.iter().for_each(Store::forget);
        Ok(())
    }

    /// Runs cases until `cases` of them have got to their end, or until it `is_done`.
    fn search(&mut self, seed: u64, cases: u64, is_done: impl Fn(&Self) -> bool) -> Result<(), Report> {
        let (steps, extremes) = (self.subject.steps(), self.overflows_count || panics::overflow_is_checked());
        let mut search =
            Search::new(hash::combine(seed, hash::name(&self.about.name).into()), cases, steps.unwrap_or(0), extremes);
        // A function's case is one call, so it can afford to lose more of them.
        let (mut completed, mut tries) = (0, cases.saturating_mul(if steps.is_some() { 4 } else { 30 }));
        let give_up_at = self.cases + HOPELESS;
        while completed < cases
            && tries > 0
            && (completed > 0 || self.cases < give_up_at)
            && !is_done(self)
            && !self.pulse.is_abandoned()
        {
            let script = search.next(!self.is_exercised, &*self.subject);
            let verdict = self.subject.run(&mut Trial { novelty: Some(&mut search.novelty), ..Trial::of(&script) });
            // Guided cases are short, and come on top.
            let counts = u64::from(script.input.is_none());
            (tries, self.cases) = (tries - counts, self.cases + counts);
            match verdict.err().map(|stop| *stop) {
                None => {
                    search.review(&script, &*self.subject);
                    completed += counts;
                }
                Some(Stop::Failed(failure)) => {
                    if let Some(failure) = self.unless_set_aside(failure) {
                        let (case, mut report) = (self.cases, self.report(failure));
                        if seed != VACANCY_SEED || cases != VACANCY_CASES {
                            report.note(&format!("Found in case {case} with AUTOTEST_SEED={seed}."));
                        }
                        return Err(report);
                    }
                }
                Some(Stop::Misuse(problem)) => return Err(Report::of_misuse(self.about, &problem)),
                Some(_) => {}
            }
            // Whether too many cases are discarded is known only once there have been many.
            let is_too_soon = steps.is_none() && completed < cases.min(100) && tries > 0;
            self.is_exercised = self.is_exercised || (!is_too_soon && self.subject.vacancy().is_none());
        }
        Ok(())
    }

    /// Whether the failure of the case just run is an overflow that an extreme may have caused. If so, it is noted.
    fn sets_aside(&mut self, failure: &Failure) -> bool {
        let sets_aside = !self.overflows_count && failure.is_overflow() && self.subject.source().drew_extreme;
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
        let tape: Vec<Choice> = self.subject.source().tape.iter().map(tamed).collect();
        match self.subject.run(&mut Trial::of(&Script::following(&tape, Mode::Shrink))).map_err(|stop| *stop) {
            Err(Stop::Failed(failure)) if !self.subject.source().drew_extreme => Some(failure),
            _ => None,
        }
    }

    fn warning(&self) -> Option<String> {
        let FailureKind::Panic(panic, _) = &self.first_set_aside.as_ref()?.kind else { return None };
        Some(format!(
            "{}: set aside {} of its cases for overflowing at an extreme number ({:?} at {}). `extremes = fail` makes that a failure.",
            self.about.name,
            self.set_aside,
            panic.message.lines().next().unwrap_or_default(),
            panic.location.as_deref().unwrap_or("an unknown place"),
        ))
    }

    fn narrate(&mut self, tape: &[Choice], mode: Mode) -> (Verdict, Story) {
        let (script, mut story) = (Script { watched: true, ..Script::following(tape, mode) }, Story::default());
        let verdict = self.subject.run(&mut Trial { story: Some(&mut story), ..Trial::of(&script) });
        (verdict, story)
    }

    /// The evidence of the case that has just been narrated.
    fn evidence(&self, story: Story, origin: Origin) -> Evidence {
        let token = token::encode(self.about.id(), &self.subject.source().tape);
        if let (Some(store), Some(token), Origin::Shrunk { .. } | Origin::Unshrunk) = (&self.store, &token, origin) {
            store.save(token);
        }
        Evidence { story, token, origin, is_function: self.subject.steps().is_none(), irrelevant: Vec::new() }
    }

    /// Runs a failing case again. An error is the report that it did not fail this time.
    fn confirm(&mut self, tape: &[Choice], first: &Failure) -> Result<(Failure, Evidence), Report> {
        let (verdict, story) = self.narrate(tape, Mode::Shrink);
        let (calls, made) = (children(tape, None).len(), children(&self.subject.source().tape, None).len());
        let evidence = self.evidence(story, Origin::Unshrunk);
        let instead = match verdict.err().map(|stop| *stop) {
            Some(Stop::Failed(failure)) => return Ok((failure, evidence)),
            Some(Stop::Misuse(problem)) => return Err(Report::of_misuse(self.about, &problem)),
            Some(Stop::Discarded(skip)) => format!("the case was discarded: {}", skip.reason()),
            _ if made < calls => format!("only {made} of its {calls} calls could be made"),
            _ => "the same calls were made, and the law held".to_owned(),
        };
        Err(Report::of_flake(self.about, first, &instead, &evidence))
    }

    /// Shrinks the case that has just failed, and puts it into words.
    fn report(&mut self, first: Failure) -> Report {
        let mut shrunk = || {
            let found = self.subject.source().tape.clone();
            // This also stores the case, in case the shrinking is interrupted.
            let (failure, _) = self.confirm(&found, &first)?;
            self.pulse.set_shrinking();
            let tape = self.subject.source().tape.clone();
            let mut shrinker = Shrinker::new(&mut *self.subject, tape, failure.clone(), self.overflows_count);
            shrinker.shrink();
            let (best, origin) =
                (shrinker.best, Origin::Shrunk { shrinks: shrinker.shrinks, out_of_budget: shrinker.is_out_of_budget });
            let (failure, mut evidence) = self.confirm(&best, &failure)?;
            let mut prober = Shrinker::new(&mut *self.subject, best, failure.clone(), self.overflows_count);
            let lines = (1..).zip(&evidence.story.lines).filter(|(_, line)| line.name.is_some());
            let arguments =
                lines.flat_map(|(number, line)| line.arguments.iter().map(move |argument| (number, argument)));
            let irrelevant =
                arguments.take(MOST_ARGUMENTS_PROBED).filter(|(_, argument)| prober.is_irrelevant(argument.at));
            evidence.irrelevant = irrelevant.map(|(number, argument)| (number, argument.name)).collect();
            Ok(Report::of_failure(self.about, &failure, &Evidence { origin, ..evidence }))
        };
        shrunk().unwrap_or_else(|report| report)
    }
}
