//! Which step comes next where no tape says: the operation, its script, and the calls that overlap it.

use super::Chooser;
use super::effects::EffectChooser;
use super::operations::Operations;
use crate::draw::effects::{CodeStats, Hazards, Script};
use crate::draw::{Input, Mode, Rng};

// Probabilities are out of 256.
/// A call that a fault made refuse is tried again, as its caller would.
const RETRY: u8 = 100;
/// The next call of a group is a copy of its first, as races are mostly for one key.
const DOUBLE_CLICK: u8 = 64;
/// The calls of a group of three or more are all of different operations, so that each sees the first another way.
const VARIED: u8 = 128;
/// In a case about a pair of operations, a step is their group.
const MEETS: u8 = 150;
/// The first call of that group then comes again.
const LOOKS_AGAIN: u8 = 160;
/// No third call joins them.
const MEETS_ALONE: u8 = 110;
/// A value that is being built takes its arguments from its own type's code, as that is where it validates them.
const OWN_CONSTANTS: u8 = 128;
/// Calls follow the constructor of such a value.
const CALLS_AFTER_CONSTRUCTOR: u8 = 140;
/// How many operations are picked, at most, in search of one that can join a group.
const PARTNER_TRIES: usize = 8;

/// Where a call comes from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Origin {
    Followed,
    /// The search has picked this operation.
    Picked(usize),
    /// It is the call at this place on the tape once more: a retry, or a double click.
    Twin(usize),
}

pub(crate) struct StepChooser {
    pub operations: Operations,
    /// Present in a case whose calls are given scripts.
    effects: Option<EffectChooser>,
    /// The place on the tape of a call that may come again: one that a fault made refuse, or the first of a pair.
    retry: Option<usize>,
    /// How many calls the latest step is to have.
    group_size: usize,
    is_group_varied: bool,
    /// Two operations that the case is to try together, and the second if the latest step is their group.
    pair: Option<(usize, usize)>,
    partner: Option<usize>,
}

impl StepChooser {
    /// `judged` says of each operation whether the law is about it.
    pub(crate) fn new(judged: &[bool]) -> Self {
        Self {
            operations: Operations::new(judged),
            effects: None,
            retry: None,
            group_size: 1,
            is_group_varied: false,
            pair: None,
            partner: None,
        }
    }

    /// Begins a case. A type that has no use for scripts draws nothing for them.
    pub(crate) fn begin(&mut self, rng: &mut Rng, input: &Input, hazards: Hazards) {
        let CodeStats { has_attempts, has_choices, .. } = input.profile.stats;
        let has_use =
            hazards.cancel || hazards.crash || hazards.overlap || (hazards.fail && (has_attempts || has_choices));
        self.effects = (input.mode == Mode::Search && has_use).then(|| EffectChooser::new(rng, &input.profile));
        self.retry = None;
        (self.pair, self.partner) = (input.profile.pair, None);
    }

    #[inline]
    pub(crate) fn next(&mut self, rng: &mut Rng) -> Origin {
        (self.group_size, self.partner) = (1, None);
        if let Some(at) = self.retry {
            self.retry = None;
            if rng.chance(if self.pair.is_some() { LOOKS_AGAIN } else { RETRY }) {
                return Origin::Twin(at);
            }
        }
        let picked = self.operations.next(rng);
        let Some((first, second)) = self.pair else { return Origin::Picked(picked) };
        self.partner = rng.chance(MEETS).then_some(second);
        Origin::Picked(if self.partner.is_some() { first } else { rng.one_of([second, picked]) })
    }

    /// A fault has made the call at this place on the tape refuse.
    pub(crate) fn may_retry(&mut self, at: usize) {
        self.retry = Some(at);
    }

    #[inline(always)]
    pub(crate) fn has_scripts(&self) -> bool {
        self.effects.is_some()
    }

    /// The script of a call that follows so many `others` in its step. The first call decides whether more are to
    /// come, up to `most` in all.
    pub(crate) fn script(
        &mut self,
        rng: &mut Rng,
        operation: usize,
        hazards: Hazards,
        others: usize,
        most: usize,
    ) -> Option<Script> {
        let effects = self.effects.as_mut()?;
        let mut script = effects.script(rng, operation, hazards);
        if hazards.overlap && others == 0 {
            self.group_size = match self.partner {
                Some(_) => effects.begin_group(rng, most, MEETS_ALONE),
                None => effects.group_size(rng, operation, most),
            };
            self.is_group_varied = self.group_size > 2 && rng.chance(VARIED);
        }
        if hazards.overlap && self.group_size > 1 {
            effects.add_switches(script.get_or_insert_default(), rng, operation, hazards, others == 0);
        }
        script
    }

    /// The next call of a group that has calls of these `operations` so far, if it is to have one more. Its first
    /// lies at `first`.
    pub(crate) fn partner(
        &mut self,
        rng: &mut Rng,
        first: usize,
        operations: &[usize],
        can_overlap: impl Fn(usize) -> bool,
    ) -> Option<Origin> {
        if operations.len() >= self.group_size {
            // What a race has left behind is likeliest to show to the call that lost it.
            self.retry = self.retry.or((self.pair.is_some() && operations.len() > 1).then_some(first));
            return None;
        }
        if let Some(partner) = self.partner.take() {
            return Some(Origin::Picked(partner));
        }
        if self.is_group_varied {
            let is_new = |operation: &usize| can_overlap(*operation) && !operations.contains(operation);
            let others = Vec::from_iter((0..self.operations.count()).filter(is_new));
            if let Some(&other) = rng.pick(&others) {
                return Some(Origin::Picked(other));
            }
        }
        let tries = if rng.chance(DOUBLE_CLICK) { 0 } else { PARTNER_TRIES };
        let picked = (0..tries).map(|_| self.operations.next(rng)).find(|&picked| can_overlap(picked));
        Some(picked.map_or(Origin::Twin(first), Origin::Picked))
    }
}

impl Chooser {
    /// Whether a value that is being built is offered the constants of its own type.
    pub(crate) fn prefers_own_constants(&mut self) -> bool {
        self.rng.chance(OWN_CONSTANTS)
    }

    /// How many calls, up to `most`, follow the constructor of such a value.
    pub(crate) fn calls_after_constructor(&mut self, most: usize) -> usize {
        if self.rng.chance(CALLS_AFTER_CONSTRUCTOR) { 1 + self.rng.below(most) } else { 0 }
    }
}

impl Input {
    /// How many instants the waits of the case may visit. Beside a ticking task, only a few cases can afford to go far.
    pub(crate) fn fuel(&self, is_settling: bool) -> usize {
        match self.seed.trailing_zeros() {
            _ if self.mode != Mode::Search => usize::MAX,
            7.. if is_settling => 100_000,
            4.. => 4000,
            _ => 200,
        }
    }
}
