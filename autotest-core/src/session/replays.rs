//! The cases that come before the search: those of tokens, and the one that failed last time.

use super::investigator::{Investigator, Unconfirmed, evidence};
use super::overflows::Overflows;
use super::retries::insist;
use super::subject::Subject;
use super::{environment, plain_test};
use crate::draw::{Mode, effects};
use crate::host::instruments;
use crate::plan::{self, Stop};
use crate::report::{Provenance, Report};
use crate::run::About;
use crate::tape::{Choice, Kind, token};

fn needs_a_world(subject: &Subject, tape: &[Choice]) -> bool {
    effects::needs_a_world(tape) || (subject.runner.plan().lacks_waits() && has_waits(tape))
}

/// Whether a call may be meant to begin before its condition holds, which the tape does not say.
fn may_begin_early(subject: &Subject, tape: &[Choice]) -> bool {
    effects::has_groups(tape) && subject.runner.plan().operations.all.iter().any(|it| it.may_wait.is_some())
}

fn lack_of_a_world(token: &str) -> String {
    format!("the token {token:.12}… was not run, as it needs a world, which this run has not.")
}

/// A wait of no time is only a mark, unless it is a step of its own.
fn has_waits(tape: &[Choice]) -> bool {
    let is_wait = |pair: &[Choice]| pair[1].kind == Kind::Wait && (pair[1].value > 0 || plan::is_wait(&pair[0]));
    tape.windows(2).any(is_wait)
}

/// Whether any token that the law may be given has waits.
pub(super) fn have_waits(about: &About, others: [Option<&str>; 2]) -> bool {
    let pasted = about.replays.iter().map(|(text, _)| text.as_str());
    let own =
        others.into_iter().flatten().filter_map(|text| token::decode(text).ok().filter(|it| it.law == about.id()));
    pasted.filter_map(|text| token::decode(text).ok()).chain(own).any(|token| has_waits(&token.tape))
}

/// Runs the tokens that are this law's. Gives their number, and the warnings about them.
pub(super) fn tokens(
    about: &About,
    subject: &mut Subject,
    overflows: &mut Overflows,
    from_variable: Option<&str>,
) -> Result<(usize, Vec<String>), Report> {
    let mut count = 0;
    let mut warnings = Vec::new();
    let given = from_variable.map(|text| (text, false, "the token in AUTOTEST_REPLAY"));
    let pasted = about.replays.iter().map(|(text, is_below)| (text.as_str(), *is_below, "the token"));
    for (text, is_below, name) in given.into_iter().chain(pasted) {
        let stale = |cause: String| Report::of_stale(about, text, &cause);
        let token = token::decode(text).map_err(|cause| stale(format!("{name} {cause}")))?;
        let is_a_neighbours = about.neighbours.iter().any(|name| token::law_id(about.module, name) == token.law);
        if token.law != about.id() && (!is_below || is_a_neighbours) {
            continue;
        }
        count += 1;
        if from_variable == Some(text) {
            environment::claim_replay();
        }
        if !instruments::ARE_PRESENT && effects::needs_instruments(&token.tape) {
            let cause = "its calls switch at an atomic operation, which only `cargo autotest` sees";
            warnings.push(format!("the token {text:.12}… was not run, as {cause}."));
            continue;
        }
        if subject.seeds.is_none() && needs_a_world(subject, &token.tape) {
            warnings.push(lack_of_a_world(text));
            continue;
        }
        subject.pin_seed_of(&token.tape);
        let ((stop, story), _) = insist(subject, &token.tape, Mode::Token);
        match stop {
            Some(Stop::Failed(failure)) if !overflows.set_aside(subject, &failure) => {
                let mut evidence = evidence(about, subject, story, Provenance::Replayed);
                let has_results = evidence.story.lines.iter().any(|line| line.result.is_some());
                let mut plain_test = None;
                if (has_results || plain_test::is_possible(subject, &token.tape))
                    && let (Some(Stop::Failed(second)), again) = subject.narrate(&token.tape, Mode::Token)
                {
                    plain_test =
                        plain_test::save(subject, &token.tape, [(&failure, &evidence.story), (&second, &again)]);
                    evidence.story.leave_out_noise(&again);
                }
                return Err(plain_test::mention(Report::of_failure(about, &failure, &evidence), plain_test));
            }
            Some(Stop::Stale(_)) if subject.seeds.is_none() && may_begin_early(subject, &token.tape) => {
                warnings.push(lack_of_a_world(text));
            }
            Some(Stop::Stale(cause)) => return Err(stale(cause + &environment::doubt_about_generators())),
            Some(Stop::Discarded(skip)) => return Err(stale(format!("its case is now ruled out: {}", skip.reason()))),
            Some(Stop::Misuse(problem)) => return Err(Report::of_misuse(about, &problem)),
            _ if subject.runner.has_missed_a_fault() => warnings.push(format!(
                "the token {text:.12}… passed, but a fault in it no longer comes about, as its place is not reached."
            )),
            _ => {}
        }
        subject.pin(None);
    }
    Ok((count, warnings))
}

/// Runs the case that failed last time, and forgets it if it now passes.
pub(super) fn stored(
    investigator: &Investigator<'_>,
    subject: &mut Subject,
    overflows: &mut Overflows,
) -> Result<(), Report> {
    let Some(text) = investigator.store.load() else { return Ok(()) };
    if let Ok(token) = token::decode(&text).inspect(|token| subject.pin_seed_of(&token.tape))
        && let ((Some(Stop::Failed(failure)), _), _) = insist(subject, &token.tape, Mode::Token)
        && !subject.must_begin_anew()
        && !overflows.set_aside(subject, &failure)
    {
        let (Ok(mut report) | Err(Unconfirmed::Flake(mut report, _) | Unconfirmed::Misuse(mut report))) =
            investigator.investigate(subject, &failure);
        report.note("This law failed last time too, and that case was tried first.");
        return Err(report);
    }
    subject.pin(None);
    if !subject.must_begin_anew() {
        investigator.store.forget();
    }
    Ok(())
}
