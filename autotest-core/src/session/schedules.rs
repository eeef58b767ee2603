//! Moves the switches of a shrunk case to where its schedule is easiest to read.
//!
//! The shrinker prefers early switches. One that comes while a lock is held makes the calls wait for each other in turn.

use super::subject::{Subject, bug};
use crate::draw::Mode;
use crate::draw::effects::switch_turns;
use crate::plan::{Failure, Stop};
use crate::tape::{Choice, edit};
use std::time::{Duration, Instant};

const MOST_POSTPONED: i128 = 16;
const BUDGET: Duration = Duration::from_secs(3);
/// A turn that does not come, so that its switch leaves the tape.
const NEVER: i128 = u32::MAX as i128;

/// The case like `tape` in which the calls hand over least often.
pub(super) fn calmest(subject: &mut Subject, tape: Vec<Choice>, failure: &Failure) -> Vec<Choice> {
    let deadline = Instant::now() + BUDGET;
    let mut measure =
        |tape: &[Choice]| match (Instant::now() < deadline).then(|| subject.narrate(tape, Mode::Shrink))? {
            (Some(Stop::Failed(again)), story) if bug(&again).id == bug(failure).id => {
                let turns = story.schedules.iter().map(|group| group.trace.chunk_by(|a, b| a.0 == b.0).count());
                Some((turns.sum::<usize>(), subject.tape().to_vec()))
            }
            _ => None,
        };
    let Some(mut best) = (!switch_turns(&tape).is_empty()).then(|| measure(&tape)).flatten() else { return tape };
    loop {
        match variations(&best.1).iter().filter_map(|tape| measure(tape)).min_by_key(|measured| measured.0) {
            Some(calmer) if calmer.0 < best.0 => best = calmer,
            _ => return best.1,
        }
    }
}

/// Each switch at each later turn, in place of the other switches and beside them.
fn variations(tape: &[Choice]) -> Vec<Vec<Choice>> {
    let (turns, mut variations) = (switch_turns(tape), Vec::new());
    for &at in &turns {
        for turn in (1..=MOST_POSTPONED).map(|later| tape[at].value + later) {
            variations
                .push(edit::set(tape, turns.iter().map(|&other| (other, if other == at { turn } else { NEVER }))));
            variations.extend((turns.len() > 1).then(|| edit::set(tape, [(at, turn)])));
        }
    }
    variations
}
