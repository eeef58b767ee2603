//! Random tries around the best case: for a shorter one that no edit leads to, and for arguments that do not matter.

use super::lower::is_reducible;
use super::{Shrinker, failing};
use crate::draw::{Input, Mode, Profile, Rng, Watching, effects};
use crate::engine::Outcome;
use crate::tape::{Choice, Kind, children, digest, edit, subtree};
use std::time::{Duration, Instant};

/// The work of one search for a shorter case, in calls.
const CALLS: usize = 24_000;
/// Its work in choices, which only cases with long values reach.
const CHOICES: usize = 1_000_000;
const TIME_LIMIT: Duration = Duration::from_secs(2);
const MOST_TRIES: usize = 4000;
/// A group costs as much as a hundred calls. A lone pair gets so many tries, and longer cases, which have more to gain, more.
const TRIES_WITH_GROUPS: usize = 25;
/// How many other values an argument is tried with.
const PROBES: u64 = 16;

fn varying(tape: &[Choice], seed: u64, profile: Profile) -> Input {
    Input { seed, profile: Profile { size: 8, ..profile }, ..Input::following(tape, Mode::Search) }
}

/// Looks for the same failure in fewer calls, by leaving some out and drawing parts of the rest afresh.
pub(super) fn shorter_cases(shrinker: &mut Shrinker<'_>) {
    let count = shrinker.count(None);
    if !(3..=100).contains(&count) || shrinker.explored == count || shrinker.has_large_size() {
        return;
    }
    shrinker.explored = count;
    let (mut rng, tape, started) = (Rng::new(count as u64), shrinker.best.clone(), Instant::now());
    let extremes = tape.iter().any(|choice| choice.extreme);
    let most = if effects::has_groups(&tape) { TRIES_WITH_GROUPS * (count - 2).pow(2) } else { MOST_TRIES };
    for _ in 0..(CALLS / count).min(CHOICES / tape.len()).min(most) {
        let mut kept: Vec<usize> = (0..count).collect();
        let mut fresh = 0;
        if rng.chance(150) {
            for _ in 0..rng.one_of([1, 1, 1, 2]).min(count - 2) {
                kept.remove(1 + rng.below(kept.len() - 1));
            }
        } else {
            kept.truncate(rng.below(count - 1));
            fresh = count - 1 - kept.len().max(1);
        }
        let mut input = edit::select(&tape, None, &kept);
        // Now and then a call becomes one of another operation.
        if let Some(&call) = rng.pick(&children(&input, None)).filter(|_| rng.chance(80)) {
            input[call].value = rng.up_to(input[call].high as u128) as i128;
        }
        let watching = if rng.chance(40) { Watching::Yes } else { Watching::No };
        let profile =
            Profile { mutation: rng.one_of([30, 70, 140]), calls: fresh, extremes, watching, ..Profile::default() };
        let failed = failing(shrinker.target.run(&varying(&input, rng.word(), profile), None), shrinker.bug);
        // It takes nothing but a shorter case, so giving up is the end of all shrinking.
        if shrinker.consider(failed.filter(|it| children(&it.1, None).len() < count)) || started.elapsed() > TIME_LIMIT
        {
            return;
        }
    }
}

impl Shrinker<'_> {
    /// Whether the best case fails in the same way with every other value tried for the argument at `at`.
    pub(crate) fn is_irrelevant(&mut self, at: usize) -> bool {
        // Where shrinking left more than the simplest value, the value has been shown to matter.
        let matters = |choice: &Choice| {
            is_reducible(choice) || choice.kind == Kind::Handle || (choice.kind == Kind::Variant && choice.value > 0)
        };
        let can_probe = !self.is_out_of_budget && !self.has_large_size() && at < self.best.len();
        if !can_probe || subtree(&self.best, at).iter().any(matters) {
            return false;
        }
        let input = edit::replace(&self.best, at, &[Choice::AFRESH]);
        let (calls, mut seen) = (self.count(None), vec![digest(&self.best)]);
        for seed in 0..PROBES {
            let mut gate = |position: usize, tape: &[Choice]| {
                let is_new = position + 1 < calls || !seen.contains(&digest(tape));
                seen.extend((is_new && position + 1 == calls).then(|| digest(tape)));
                is_new
            };
            let profile = Profile { extremes: false, ..Profile::default() };
            let run = self.target.run(&varying(&input, seed, profile), Some(&mut gate));
            if run.outcome != Outcome::Gated && failing(run, self.bug).is_none() {
                return false;
            }
        }
        seen.len() > 1
    }
}
