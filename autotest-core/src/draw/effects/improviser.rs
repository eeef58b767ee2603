//! Draws the scripts and the groups that no tape dictates.

use super::{Act, Effect, Script};
use crate::draw::{Profile, Rng};
use crate::tape::{Choice, Kind};

/// What may happen to a call.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Hazards {
    /// Attempts may fail.
    pub fail: bool,
    pub choose: bool,
    pub cancel: bool,
    pub crash: bool,
    pub linger: bool,
    /// It may be part of a group.
    pub overlap: bool,
}

impl Hazards {
    pub(crate) fn allow(self, act: Act) -> bool {
        match act {
            Act::Fail | Act::LoseReply => self.fail,
            Act::Choose => self.choose,
            Act::Cancel => self.cancel,
            Act::Crash => self.crash,
            Act::Linger => self.linger,
            Act::Join | Act::Switch => self.overlap,
        }
    }
}

/// How one case leans. Rates are out of 256.
#[derive(Default)]
pub(crate) struct Improviser {
    faults: u8,
    lingers: u8,
    groups: u8,
    /// Groups cost far more than calls, so a case has few.
    groups_left: u8,
    chooses: bool,
    has_attempts: bool,
    points: u32,
}

impl Improviser {
    pub(crate) fn new(rng: &mut Rng, profile: &Profile) -> Self {
        // A short case has few chances.
        let is_short = profile.calls <= 6;
        Self {
            faults: if is_short { rng.one_of([0, 64, 128, 200]) } else { rng.one_of([0, 0, 8, 8, 16, 32, 80]) },
            lingers: rng.one_of([0, 0, 40, 160]),
            groups: if is_short { rng.one_of([60, 128, 230]) } else { rng.one_of([12, 24, 50, 100, 200]) },
            groups_left: rng.one_of([1, 2, 3, 3, 6]),
            chooses: rng.chance(200),
            has_attempts: profile.has_effects,
            points: profile.points,
        }
    }

    /// A turn that is likely to come, whether the call has a few occasions or hundreds.
    fn turn(&self, rng: &mut Rng) -> u32 {
        let most =
            if self.points > 0 && rng.chance(100) { self.points } else { 1 << rng.one_of([1, 2, 3, 3, 4, 4, 5, 6, 8]) };
        rng.below(most as usize) as u32
    }

    pub(crate) fn script(&self, rng: &mut Rng, hazards: Hazards) -> Script {
        let mut script = Script {
            seed: (hazards.choose && self.has_attempts && self.chooses).then(|| rng.word()),
            ..Script::default()
        };
        if hazards.linger && rng.chance(self.lingers) {
            script.effects.push(Effect::new(Act::Linger, 0));
        }
        let kinds = [
            (Act::Fail, hazards.fail && self.has_attempts),
            (Act::Cancel, hazards.cancel),
            (Act::Crash, hazards.crash),
        ];
        if !rng.chance(self.faults) {
            return script;
        }
        let kinds: Vec<Act> = kinds.into_iter().filter_map(|(act, is_possible)| is_possible.then_some(act)).collect();
        let Some(&act) = rng.pick(&kinds) else { return script };
        // What cleans up after a failure may be cut short too.
        if kinds[0] == Act::Fail && (act == Act::Fail || rng.chance(50)) {
            add_failures(&mut script, rng);
        }
        match act {
            Act::Cancel => script.effects.push(Effect::new(act, early_turn(rng))),
            Act::Crash => script.effects.push(Effect::new(act, self.turn(rng))),
            _ => {}
        }
        script
    }

    /// How many calls, up to `most`, the next step is to have.
    pub(crate) fn group_size(&mut self, rng: &mut Rng, most: usize) -> usize {
        if self.groups_left == 0 || !rng.chance(self.groups) {
            return 1;
        }
        self.groups_left -= 1;
        if rng.chance(160) { 2 } else { 2 + rng.below(most - 1) }
    }

    /// Most races take one or two switches, which a coin at every point would seldom stop at.
    pub(crate) fn add_switches(&self, script: &mut Script, rng: &mut Rng, is_first: bool) {
        for _ in 0..rng.one_of(if is_first { [0, 1, 1, 1, 1, 1, 2, 3] } else { [0, 0, 0, 0, 1, 1, 1, 2] }) {
            let whom = Choice::new(Kind::Pick, rng.below(4) as i128, 0, 3);
            script.effects.push(Effect { value: vec![whom], ..Effect::new(Act::Switch, self.turn(rng)) });
        }
    }
}

fn early_turn(rng: &mut Rng) -> u32 {
    let most = 1 << rng.one_of([0, 1, 1, 2, 2, 3, 3, 4, 6]);
    rng.below(most) as u32
}

/// Mostly one, sometimes a few, and now and then enough in a row to use up a loop of retries.
fn add_failures(script: &mut Script, rng: &mut Rng) {
    let (mut turn, count) = (early_turn(rng), rng.one_of([1, 1, 1, 1, 1, 2, 2, 3, 5, 12]));
    let (in_a_row, losses) = (count > 3 || rng.chance(128), rng.one_of([0, 128, 128, 255]));
    for _ in 0..count {
        script.effects.push(Effect::new(if rng.chance(losses) { Act::LoseReply } else { Act::Fail }, turn));
        turn += 1 + if in_a_row { 0 } else { rng.below(3) as u32 };
    }
}
