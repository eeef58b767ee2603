//! Decides what each case of a search is: how long, how closely watched, and which earlier case it builds on.

use super::change_rates::ChangeRates;
use super::corpus::{Corpus, LONGEST_SAMPLE};
use super::variation::varied;
use super::{Outcome, Run};
use crate::draw::{Constants, Input, Mode, Profile, Rng, Watching};
use crate::tape::Choice;

/// How much state text may be read for each case, on average.
const BYTES_PER_CASE: u64 = 8 << 10;
/// How many variations of a lone call there may be for each case.
const VARIATIONS: u64 = 3;
/// Whoever asks for no more cases than this has costly ones, so only rare results are varied.
const FEW_CASES: u64 = 100;
const LARGE_SIZE_EVERY: u64 = 50;

#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub cases: u64,
    /// The most calls after the first.
    pub steps: usize,
    pub extremes: bool,
}

pub(crate) struct Search {
    limits: Limits,
    rng: Rng,
    corpus: Corpus,
    change_rates: ChangeRates,
    /// How many cases have been made from nothing, and how many from the corpus.
    pub fresh: u64,
    guided: u64,
    bytes_read: u64,
    /// The calls that extensions have been allowed, those that they repeat included.
    extension_calls: u64,
    /// The latest fresh lone call that was not discarded.
    latest: Vec<Choice>,
}

impl Search {
    pub(crate) fn new(seed: u64, limits: Limits) -> Self {
        Self {
            limits,
            rng: Rng::new(seed),
            corpus: Corpus::default(),
            change_rates: ChangeRates::default(),
            fresh: 0,
            guided: 0,
            bytes_read: 0,
            extension_calls: 0,
            latest: Vec::new(),
        }
    }

    /// The next case to run. `careful`: the law has yet to be exercised, and only watching can show that it was.
    pub(crate) fn propose(&mut self, constants: &Constants, careful: bool) -> Input {
        self.corpus.begin_case();
        let guided = match self.limits.steps {
            _ if self.fresh <= self.ramp() => None,
            0 => self.variation(&constants.numbers),
            _ => self.extension(),
        };
        self.guided += u64::from(guided.is_some());
        let mut input = guided.unwrap_or_else(|| self.fresh_case());
        if careful {
            (input.profile.watching, input.profile.has_large_size) = (Watching::Carefully, false);
        }
        input
    }

    /// Takes in what came of the case that was proposed last.
    pub(crate) fn learn(&mut self, input: &Input, run: &Run<'_>) {
        // What follows from a large size would be as costly, again and again.
        if !input.profile.has_large_size {
            self.corpus.learn(run.tape, run.feedback, self.limits.steps == 0, &mut self.rng);
            if self.limits.steps == 0 && input.tape.is_none() && run.outcome == Outcome::Passed {
                run.tape.clone_into(&mut self.latest);
            }
        }
        self.change_rates.begin_case();
        for sighting in &run.feedback.sightings {
            self.change_rates.note(sighting.operation, sighting.fingerprint);
            self.bytes_read += sighting.bytes as u64;
        }
    }

    /// So many of the first cases grow from nothing, so that a shallow bug is found in a small case.
    fn ramp(&self) -> u64 {
        (self.limits.cases / 16).min(48)
    }

    /// A huge state is watched less often.
    fn affords_watching(&self) -> bool {
        self.bytes_read <= self.fresh * BYTES_PER_CASE
    }

    fn fresh_case(&mut self) -> Input {
        self.fresh += 1;
        let (made, ramp, steps) = (self.fresh, self.ramp(), self.limits.steps);
        // A large size may make a large state, so such cases are few, short and not watched.
        let has_large_size = self.limits.extremes && made > ramp && made % LARGE_SIZE_EVERY == 0;
        let longest = steps.min(match () {
            () if made <= ramp => 1 + made as usize,
            () if has_large_size => 6,
            () => steps,
        });
        // Watching teaches less and less, so it thins out from one case in 8 to one in 512.
        let is_watched =
            self.affords_watching() && (made <= 12 || self.rng.below((made / 32).clamp(8, 512) as usize) == 0);
        let profile = Profile {
            calls: if made > ramp && self.rng.chance(128) { longest } else { longest.min(1 + self.rng.below(longest)) },
            // Long values come last, as a bug found in one takes longer to shrink.
            size: match made {
                _ if made <= ramp => 2 + made as u32 / 3,
                _ if made <= 6 * ramp => 40,
                _ => u32::MAX,
            },
            extremes: self.limits.extremes && made > ramp / 4,
            has_large_size,
            watching: if is_watched && !has_large_size { Watching::Yes } else { Watching::No },
            ..Profile::default()
        };
        Input { tape: None, mode: Mode::Search, seed: self.rng.word(), profile, world: None }
    }

    /// A lone call that is nearly one with a rare kind of result, or else the latest. A parser refuses nearly everything,
    /// and its bugs lie next to the few inputs that get far.
    fn variation(&mut self, constants: &[i128]) -> Option<Input> {
        if self.guided >= self.fresh * VARIATIONS {
            return None;
        }
        let rare = self.corpus.pick_sample(self.fresh, &mut self.rng);
        let latest =
            (self.fresh > FEW_CASES && (2..=LONGEST_SAMPLE).contains(&self.latest.len())).then_some(&*self.latest);
        let mut tape = varied(rare.as_deref().or(latest)?, constants, &mut self.rng);
        while self.rng.chance(80) {
            tape = varied(&tape, constants, &mut self.rng);
        }
        let profile = Profile { size: u32::MAX, extremes: self.limits.extremes, ..Profile::default() };
        Some(Input { seed: self.rng.word(), profile, ..Input::following(&tape, Mode::Search) })
    }

    /// A short case that goes on from a rare state. There are many of them while they keep finding new states, but
    /// they make no more calls in all than the fresh cases may.
    fn extension(&mut self) -> Option<Input> {
        let share = if self.corpus.is_paying { 800 } else { (32_768 / self.fresh.clamp(512, 32_768)) as usize };
        let (steps, spent) = (self.limits.steps as u64, self.extension_calls);
        let is_spent = spent + steps >= self.limits.cases.saturating_mul(steps);
        if self.rng.below(1024) >= share || is_spent || !self.affords_watching() {
            return None;
        }
        let (tape, calls) = self.corpus.pick_prefix(self.limits.steps, &mut self.rng)?;
        let longest = self.rng.one_of([1, 2, 2, 3, 3, 4, 6, 24]);
        let profile = Profile {
            calls: (self.limits.steps - calls).min(1 + self.rng.below(longest)),
            size: u32::MAX,
            extremes: self.limits.extremes,
            favourite: if self.rng.chance(128) { self.change_rates.guarded(&mut self.rng) } else { None },
            watching: Watching::Yes,
            ..Profile::default()
        };
        self.extension_calls += (1 + calls + profile.calls) as u64;
        Some(Input { tape: Some(tape), mode: Mode::Search, seed: self.rng.word(), profile, world: None })
    }
}
