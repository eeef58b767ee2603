//! Running a case again, where the code may take another turn each time: by a hash table's order, or by a thread.

use super::subject::Subject;
use crate::draw::{Constants, Input, Mode};
use crate::engine::{Bug, Gate, Outcome, Run, Target};
use crate::host::panics;
use crate::plan::Stop;
use crate::run::Story;
use crate::tape::{Choice, children, hash, subtree};
use crate::world::grace::{self, LateReply};
use crate::world::{Outset, Usage};
use std::time::{Duration, Instant};

/// A case gets this many chances to fail again. Where it is slow, it gets the fewest.
const MOST_TRIES: usize = 40;
const FEWEST_TRIES: usize = 3;
const TIME_FOR_TRIES: Duration = Duration::from_millis(500);
/// The same for each candidate of the shrinker, once a failure has been seen to come and go.
const TRIES_TO_SHRINK: usize = 8;

/// So many failures in a row are taken to be down to the seed, and not to luck.
const RUNS_TO_PIN: usize = 8;
/// How many last calls of such a failure are tried alone, and with how many other seeds in how long.
const LAST_CALLS: [usize; 3] = [1, 2, 4];
const MOST_SEEDS: usize = 3000;
const TIME_FOR_SEEDS: Duration = Duration::from_secs(2);

pub(super) type Telling = (Option<Stop>, Story);

fn is_final(stop: &Option<Stop>) -> bool {
    matches!(stop, Some(Stop::Failed(_) | Stop::Misuse(_)))
}

/// Tries until a case fails. If it never does, a run that held is preferred to one that could not be made.
pub(super) fn until_failure(mut tell: impl FnMut() -> Telling) -> Telling {
    let (started, mut best) = (Instant::now(), tell());
    for tries in 1..MOST_TRIES {
        if is_final(&best.0) || (tries >= FEWEST_TRIES && started.elapsed() > TIME_FOR_TRIES) {
            break;
        }
        let next = tell();
        if best.0.is_some() || is_final(&next.0) {
            best = next;
        }
    }
    best
}

/// Narrates a tape until its case fails, and not for want of waiting. Also says whether a reply came late.
pub(super) fn insist(subject: &mut Subject, tape: &[Choice], mode: Mode) -> (Telling, LateReply) {
    let is_under_tokio = subject.runner.plan().settings.tokio;
    let mut latest = LateReply::None;
    let telling = until_failure(|| match panics::with_backtraces(|| subject.narrate(tape, mode)) {
        (Some(Stop::Failed(_)), _) if is_under_tokio || Usage::Threads.is_seen() || Usage::Clock.is_seen() => {
            let (telling, late_reply) = narrate_with_long_grace(subject, tape, mode);
            latest = latest.max(late_reply);
            telling
        }
        telling => telling,
    });
    (telling, latest)
}

pub(super) fn narrate_with_long_grace(subject: &mut Subject, tape: &[Choice], mode: Mode) -> (Telling, LateReply) {
    grace::with_long_grace(|| panics::with_backtraces(|| subject.narrate(tape, mode)))
}

/// Pins a seed under which a case fails each time, if there is one: the `suspect`, or else a fresh one.
pub(super) fn pin_a_seed(subject: &mut Subject, tape: &[Choice], mut suspect: Option<Outset>) -> bool {
    let started = Instant::now();
    let most = if Usage::Random.is_seen() { MOST_SEEDS } else { MOST_TRIES };
    for _ in (0..most).take_while(|&tries| tries < FEWEST_TRIES || started.elapsed() < TIME_FOR_TRIES) {
        let Some(seeds) = &mut subject.seeds else { return false };
        seeds.pinned = suspect.take().or_else(|| Some(Outset { seed: seeds.fresh(), delay: Duration::ZERO }));
        if (0..RUNS_TO_PIN).all(|_| is_final(&narrate_with_long_grace(subject, tape, Mode::Shrink).0.0)) {
            return true;
        }
    }
    subject.pin(None);
    false
}

/// A few of the last calls of a case that fail alone, under another seed than the one that is pinned. That one gives
/// its unlucky number only after all the numbers before it, so no call can be taken out while it stays.
pub(super) fn luckier(subject: &mut Subject, tape: &[Choice], bug: Bug) -> Option<Vec<Choice>> {
    let pinned = subject.seeds.as_ref()?.pinned.filter(|_| Usage::Random.is_seen())?;
    let (calls, started) = (children(tape, None), Instant::now());
    for kept in LAST_CALLS.into_iter().filter(|kept| kept + 1 < calls.len()) {
        let shorter = [subtree(tape, 0), &tape[calls[calls.len() - kept]..]].concat();
        for tries in (1..=(MOST_SEEDS / kept) as u64).take_while(|_| started.elapsed() < TIME_FOR_SEEDS) {
            subject.pin(Some(Outset { seed: hash::combine(pinned.seed, tries), ..pinned }));
            let run = subject.run(&Input::following(&shorter, Mode::Shrink), None);
            if matches!(run.outcome, Outcome::Failed(found) if found.id == bug.id) {
                return Some(run.tape.to_vec());
            }
        }
    }
    subject.pin(Some(pinned));
    None
}

/// A target whose cases pass only if they pass several times.
pub(super) struct Insistent<'a>(pub &'a mut Subject);

impl Target for Insistent<'_> {
    fn run(&mut self, input: &Input, gate: Option<Gate<'_>>) -> Run<'_> {
        // A gate lets a case through only once.
        let mut outcome = self.0.run(input, gate).outcome;
        for _ in 1..if input.mode == Mode::Search { 1 } else { TRIES_TO_SHRINK } {
            if matches!(outcome, Outcome::Passed | Outcome::Invalid) {
                outcome = self.0.run(input, None).outcome;
            }
        }
        Run { outcome, tape: self.0.tape(), feedback: &self.0.runner.feedback }
    }

    fn constants(&self) -> &Constants {
        self.0.constants()
    }
}

/// A target whose cases fail only if they fail again with long waits for replies.
pub(super) struct Confirming<'a>(pub &'a mut Subject);

impl Target for Confirming<'_> {
    fn run(&mut self, input: &Input, gate: Option<Gate<'_>>) -> Run<'_> {
        let mut outcome = self.0.run(input, gate).outcome;
        if matches!(outcome, Outcome::Failed(_)) {
            outcome = grace::with_long_grace(|| self.0.run(input, None).outcome).0;
        }
        Run { outcome, tape: self.0.tape(), feedback: &self.0.runner.feedback }
    }

    fn constants(&self) -> &Constants {
        self.0.constants()
    }
}
