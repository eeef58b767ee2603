//! Running a case again, where the code may take another turn each time: by a hash table's order, or by a thread.

use super::subject::Subject;
use crate::draw::{Constants, Input, Mode};
use crate::engine::{Gate, Outcome, Run, Target};
use crate::host::panics;
use crate::host::runtime::{self, LateReply};
use crate::plan::Stop;
use crate::run::Story;
use crate::tape::Choice;
use std::time::{Duration, Instant};

/// A case gets this many chances to fail again. Where it is slow, it gets the fewest.
const MOST_TRIES: usize = 40;
const FEWEST_TRIES: usize = 3;
const TIME_FOR_TRIES: Duration = Duration::from_millis(500);
/// The same for each candidate of the shrinker, once a failure has been seen to come and go.
const TRIES_TO_SHRINK: usize = 8;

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
    let has_runtime = subject.runner.plan().settings.tokio;
    let mut latest = LateReply::None;
    let telling = until_failure(|| match panics::with_backtraces(|| subject.narrate(tape, mode)) {
        (Some(Stop::Failed(_)), _) if has_runtime => {
            let (telling, late_reply) = narrate_with_long_grace(subject, tape, mode);
            latest = latest.max(late_reply);
            telling
        }
        telling => telling,
    });
    (telling, latest)
}

pub(super) fn narrate_with_long_grace(subject: &mut Subject, tape: &[Choice], mode: Mode) -> (Telling, LateReply) {
    runtime::with_long_grace(|| panics::with_backtraces(|| subject.narrate(tape, mode)))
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
