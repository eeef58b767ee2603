//! Decides what each case of a search is: how long, how closely watched, and which earlier case it builds on.

use super::change_rates::ChangeRates;
use super::corpus::{Corpus, LONGEST_SAMPLE};
use super::mutation::{Material, mutated};
use super::pairs::Pairs;
use super::substitution;
use super::variation::varied;
use super::{Outcome, Run};
use crate::draw::{Constants, Input, Mode, Profile, Rng, Watching};
use crate::tape::{Choice, children};
use std::sync::Arc;

/// How much state text may be read for each case, on average.
const BYTES_PER_CASE: u64 = 8 << 10;
/// How many variations of a lone call there may be for each case.
const VARIATIONS: u64 = 3;
/// Whoever asks for no more cases than this has costly ones, so only rare results are varied.
const FEW_CASES: u64 = 100;
const LARGE_SIZE_EVERY: u64 = 50;
/// Where branches are seen, so many kept cases are varied for each fresh one.
const MUTATIONS: u64 = 8;
/// Some cases are about one pair of operations. There are more while pairs are left that chance has passed over.
const FRESH_CASES_TO_A_DUEL: u64 = 2;
const MOST_DUELS: u64 = 2;
const CASES_BEFORE_NEGLECT: u64 = 200;

#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub cases: u64,
    /// The most calls after the first.
    pub steps: usize,
    pub extremes: bool,
}

pub(crate) struct Search {
    pub limits: Limits,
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
    /// The cases of an earlier run that are yet to be tried, last first.
    stored: Vec<Vec<Choice>>,
    mutations: u64,
    /// The kept case that the running one repeats, to note its comparisons.
    repeated: Option<usize>,
    pairs: Pairs,
    duels: u64,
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
            stored: Vec::new(),
            mutations: 0,
            repeated: None,
            pairs: Pairs::default(),
            duels: 0,
        }
    }

    /// Has it begin with these cases, whose operations go by their names.
    pub(crate) fn resume_from(&mut self, stored: Vec<Vec<Choice>>) {
        self.stored = stored;
        self.stored.reverse();
    }

    /// The cases that are worth starting from next time.
    pub(crate) fn kept(&self) -> Vec<Arc<[Choice]>> {
        let untried = self.stored.iter().map(|tape| Arc::from(&tape[..]));
        self.corpus.discoveries.tapes().into_iter().chain(untried).collect()
    }

    pub(crate) fn branches(&self) -> usize {
        self.corpus.discoveries.branches()
    }

    /// The next case to run. `careful`: the law has yet to be exercised, and only watching can show that it was.
    pub(crate) fn propose(&mut self, constants: &Constants, careful: bool) -> Input {
        self.corpus.begin_case();
        if let Some(tape) = self.stored.pop() {
            return Input::following(&tape, Mode::Token);
        }
        if let Some(input) = self.mutation(&constants.numbers).or_else(|| self.duel()) {
            return input;
        }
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
        if let Some(discovery) = self.repeated.take().and_then(|place| self.corpus.discoveries.get(place)) {
            discovery.comparisons =
                Some(substitution::relevant(&discovery.tape, &run.feedback.comparisons, &mut self.rng));
        }
        run.feedback.meetings.iter().for_each(|meeting| self.pairs.note(meeting));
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

    /// A case that is nearly one which reached a rare branch. That is first run as it is, to see what it compares.
    fn mutation(&mut self, constants: &[i128]) -> Option<Input> {
        if self.corpus.discoveries.is_empty() || self.mutations >= self.fresh.saturating_sub(self.ramp()) * MUTATIONS {
            return None;
        }
        let discoveries = &mut self.corpus.discoveries;
        self.mutations += 1;
        let Limits { steps, extremes, .. } = self.limits;
        let (place, other) = (discoveries.pick(&mut self.rng)?, discoveries.any_tape(&mut self.rng)?);
        let discovery = discoveries.get(place)?;
        let mut profile = Profile { size: u32::MAX, extremes, ..Profile::default() };
        let tape = if discovery.comparisons.is_none() {
            (self.repeated, profile.notes_comparisons) = (Some(place), true);
            discovery.tape.to_vec()
        } else {
            let tape = mutated(discovery, &Material { other: &other, constants, extremes, steps }, &mut self.rng);
            let room = (steps + 1).saturating_sub(children(&tape, None).len());
            profile.calls = room.min(self.rng.one_of([0, 0, 0, 1, 1, 2, 3, 8]));
            tape
        };
        Some(Input { seed: self.rng.word(), profile, ..Input::following(&tape, Mode::Search) })
    }

    /// A short case in which two operations overlap.
    fn duel(&mut self) -> Option<Input> {
        if self.fresh <= self.ramp() || self.duels >= self.fresh * MOST_DUELS {
            return None;
        }
        let is_owed = self.duels * FRESH_CASES_TO_A_DUEL < self.fresh;
        let neglected = (self.fresh >= CASES_BEFORE_NEGLECT).then(|| self.pairs.neglected(self.fresh)).flatten();
        let pair = neglected.or_else(|| is_owed.then(|| self.pairs.favourite())?)?;
        self.duels += 1;
        let calls = self.limits.steps.min(4 + self.rng.below(6));
        let profile = Profile { calls, pair: Some(pair), extremes: self.limits.extremes, ..Profile::default() };
        Some(Input { seed: self.rng.word(), profile, ..Input::following(&[], Mode::Search) })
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
