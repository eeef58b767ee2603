//! Draws the scripts and the groups that no tape dictates.

use crate::draw::effects::{Act, CodeStats, Effect, Hazards, LAST_TURN, Script};
use crate::draw::{Profile, Rng};

// Probabilities are out of 256.
/// A case draws values for `choose`, where the code asks for any.
const CHOOSES: u8 = 200;
/// A switch is aimed within the length of the calls that did not spin.
const IGNORES_SPINS: u8 = 170;
/// Attempts fail in a call that is also cut short.
const FAILS_TOO: u8 = 50;
/// A crash that was picked is kept. It costs as much as dozens of calls, and its turn nearly always comes.
const KEEPS_CRASH: u8 = 200;
/// In code with files, a crash is aimed at the operations on those. The restart crashes too. The power is cut.
const AIMS_AT_FILES: u8 = 160;
const CRASHES_RESTART: u8 = 80;
const CUTS_POWER: u8 = 170;
/// In a call with loops, a crash is aimed at one of its lines, and not at one of its occasions.
const AIMS_AT_A_PLACE: u8 = 170;
/// In a call whose atomic operations are seen, a switch comes before one of those.
const AIMS_AT_ATOMICS: u8 = 170;
/// A group that could be larger is a pair.
const PAIR: u8 = 160;
/// A call that is shorter than others may be passed over as the first of a group.
const PREFERS_LONG_CALLS: u8 = 192;
/// A group with async calls runs them on threads.
const ON_THREADS: u8 = 110;
/// A switch holds its call up while time passes: where calls are known to take time, and where one might time out.
const STALLS: u8 = 70;
const STALLS_ON_SPEC: u8 = 16;
/// The first call of a group, which cannot be one that waits, stops at once for those that may be.
const LETS_WAITERS_BEGIN: u8 = 90;
/// A call gives way to a thread that it has overtaken.
const GIVES_WAY_TO_THE_OVERTAKEN: u8 = 180;
/// A call that may wait is woken for no reason.
const WAKES_EARLY: u8 = 50;
/// A few failures follow each other without a gap.
const IN_A_ROW: u8 = 128;

/// How the calls of one group switch. Most races take one or two switches, and a stray one mostly spoils them.
#[derive(Clone, Copy, Default)]
enum Interleaving {
    /// The first call stops once, and the others all run whole before it goes on.
    #[default]
    Nested,
    /// Each call stops once.
    Crossed,
    Loose,
}

/// How one case leans. Rates are out of 256.
pub(super) struct EffectChooser {
    faults: u8,
    defers_tasks: u8,
    gives_way: u8,
    groups: u8,
    /// Groups cost far more than calls, so a case has few.
    groups_left: u8,
    chooses: bool,
    stats: CodeStats,
    /// The interleaving of the latest group, and its size.
    group: (Interleaving, usize),
}

impl EffectChooser {
    pub(super) fn new(rng: &mut Rng, profile: &Profile) -> Self {
        // A short case has few chances.
        let is_short = profile.calls <= 6;
        // Code with files is slow, so it gets few cases and short ones.
        let needs_many_faults = is_short || (profile.stats.has_files && profile.calls <= 16);
        Self {
            faults: if needs_many_faults {
                rng.one_of([0, 64, 128, 200])
            } else {
                rng.one_of([0, 0, 8, 8, 16, 32, 80])
            },
            defers_tasks: rng.one_of([0, 0, 40, 160]),
            gives_way: if profile.stats.has_company { rng.one_of([0, 60, 160, 255]) } else { 0 },
            groups: if is_short { rng.one_of([60, 128, 230]) } else { rng.one_of([12, 24, 50, 100, 200]) },
            groups_left: rng.one_of([2, 2, 3, 4, 6]),
            chooses: rng.chance(CHOOSES) && profile.stats.has_choices,
            stats: profile.stats,
            group: Default::default(),
        }
    }

    fn turn(&self, rng: &mut Rng, operation: usize, act: Act) -> u32 {
        // A call that spins on a lock counts hundreds of occasions that are all the same few.
        let length = self.stats.length_without_spinning(operation, act).filter(|_| rng.chance(IGNORES_SPINS));
        turn_within(rng, length.unwrap_or_else(|| self.stats.length(operation, act)))
    }

    /// `None` for a call that is left alone, as most are.
    pub(super) fn script(&self, rng: &mut Rng, operation: usize, hazards: Hazards) -> Option<Script> {
        let chooses = hazards.choose && self.chooses;
        let rate = if hazards.overtakes { GIVES_WAY_TO_THE_OVERTAKEN } else { self.gives_way };
        let gives_way = hazards.give_way && rate > 0 && rng.chance(rate);
        let defers_tasks = hazards.defer_tasks && rng.chance(self.defers_tasks);
        let has_fault = self.faults > 0 && rng.chance(self.faults);
        if !(chooses || defers_tasks || has_fault || gives_way) {
            return None;
        }
        let mut script = Script::default();
        script.seed = chooses.then(|| rng.word());
        if defers_tasks {
            script.effects.push(Effect::new(Act::DeferTasks, 0));
        }
        if gives_way {
            self.add_giving_way(&mut script, rng, operation, hazards.overtakes);
        }
        if has_fault {
            self.add_faults(&mut script, rng, operation, hazards);
            if self.stats.has_files {
                self.add_file_faults(&mut script, rng, operation, hazards);
            }
        }
        (chooses || !script.effects.is_empty()).then_some(script)
    }

    /// A thread that the call `overtakes` has yet to begin, so it takes two turns to stop that halfway.
    fn add_giving_way(&self, script: &mut Script, rng: &mut Rng, operation: usize, overtakes: bool) {
        let turns = if overtakes {
            let length = self.stats.length(operation, Act::GiveWay).max(2);
            vec![u32::from(rng.below(3) == 0), 1 + rng.below(length) as u32]
        } else {
            Vec::from_iter((0..rng.one_of([1, 1, 1, 2, 2, 3])).map(|_| self.turn(rng, operation, Act::GiveWay)))
        };
        for turn in turns {
            let switch = Effect::handing_over(Act::GiveWay, turn, rng.below(4));
            script.effects.push(self.aimed(switch, rng, operation));
        }
    }

    fn add_faults(&self, script: &mut Script, rng: &mut Rng, operation: usize, hazards: Hazards) {
        let may_fail = hazards.fail && self.stats.has_attempts;
        let kinds: &[Act] = match (hazards.cancel, hazards.crash) {
            (false, false) => &[Act::Fail],
            (true, false) => &[Act::Fail, Act::Cancel],
            (false, true) => &[Act::Fail, Act::Crash],
            (true, true) => &[Act::Fail, Act::Cancel, Act::Crash],
        };
        let Some(&act) = rng.pick(&kinds[usize::from(!may_fail)..]) else { return };
        // What cleans up after a failure may be cut short too.
        if may_fail && (act == Act::Fail || rng.chance(FAILS_TOO)) {
            add_failures(script, rng);
        }
        match act {
            Act::Cancel => script.effects.push(Effect::new(act, early_turn(rng))),
            Act::Crash if rng.chance(KEEPS_CRASH) => script.effects.push(self.crash(rng, operation)),
            _ => {}
        }
    }

    fn crash(&self, rng: &mut Rng, operation: usize) -> Effect {
        // A line has a few occasions even outside a loop.
        let places = self.stats.places(operation);
        if self.stats.length(operation, Act::Crash) > 6 * places && rng.chance(AIMS_AT_A_PLACE) {
            // A crash ends the count, so there may be one place more than is known.
            return Effect::crash_by_place(rng.below(places + 1) as u32, early_turn(rng));
        }
        Effect::new(Act::Crash, self.turn(rng, operation, Act::Crash))
    }

    /// Now and then moves a switch to an atomic operation.
    fn aimed(&self, switch: Effect, rng: &mut Rng, operation: usize) -> Effect {
        match self.stats.atomics(operation) {
            count @ 1.. if rng.chance(AIMS_AT_ATOMICS) => {
                Effect::handing_over(switch.act, turn_within(rng, count), rng.below(4)).at_atomics()
            }
            _ => switch,
        }
    }

    /// A wait crashes only at a file operation, and a restart needs no crash before it.
    fn add_file_faults(&self, script: &mut Script, rng: &mut Rng, operation: usize, hazards: Hazards) {
        let at_files =
            |rng: &mut Rng, act| Effect::at_files(act, turn_within(rng, self.stats.file_operations(operation, act)));
        match script.effects.iter_mut().find(|effect| effect.act == Act::Crash) {
            Some(crash) if rng.chance(AIMS_AT_FILES) => *crash = at_files(rng, Act::Crash),
            Some(_) => {}
            None if hazards.crash => return,
            None => script.effects.extend(hazards.crash_at_files.then(|| at_files(rng, Act::Crash))),
        }
        let crashes_restart = hazards.crash_restart && rng.chance(CRASHES_RESTART);
        script.effects.extend(crashes_restart.then(|| at_files(rng, Act::CrashRestart)));
        for earlier in 0..=crashes_restart.into() {
            if hazards.cut_power && rng.chance(CUTS_POWER) {
                script.effects.push(Effect::power_cut(earlier, rng.word() as u32));
            }
        }
    }

    /// How many calls, up to `most`, a step that begins with this `operation` is to have.
    pub(super) fn group_size(&mut self, rng: &mut Rng, operation: usize, most: usize) -> usize {
        if self.groups_left == 0 || !rng.chance(self.groups) {
            return 1;
        }
        // The first call is the one that is held up, and a long one has more places for that.
        let (length, longest) = self.stats.share_of_switches(operation);
        if length > 0 && rng.below(longest) >= length && rng.chance(PREFERS_LONG_CALLS) {
            return 1;
        }
        self.groups_left -= 1;
        self.begin_group(rng, most, PAIR)
    }

    /// The size, up to `most`, of a group that is sure to come. So many of 256 are `pairs`.
    pub(super) fn begin_group(&mut self, rng: &mut Rng, most: usize, pairs: u8) -> usize {
        let size = if most == 2 || rng.chance(pairs) { 2 } else { 3 + rng.below(most - 2) };
        let interleaving = match rng.below(8) {
            0..2 => Interleaving::Loose,
            2..5 if size == 2 => Interleaving::Crossed,
            2 => Interleaving::Crossed,
            _ => Interleaving::Nested,
        };
        self.group = (interleaving, size);
        size
    }

    /// Gives a call of the latest group its switches.
    pub(super) fn add_switches(
        &self,
        script: &mut Script,
        rng: &mut Rng,
        operation: usize,
        hazards: Hazards,
        is_first: bool,
    ) {
        if is_first && hazards.on_threads && rng.chance(ON_THREADS) {
            script.effects.push(Effect::new(Act::OnThreads, 0));
        }
        if hazards.wake_early && rng.chance(WAKES_EARLY) {
            script.effects.push(Effect::new(Act::WakeEarly, 0));
        }
        let rate = if self.stats.has_slow_groups { STALLS } else { STALLS_ON_SPEC };
        let stalls = is_first && hazards.give_way && rng.chance(rate);
        let act = if stalls { Act::Stall } else { Act::Switch };
        let count = match (self.group.0, is_first) {
            (Interleaving::Nested, false) => 0,
            (Interleaving::Nested | Interleaving::Crossed, _) => 1,
            (Interleaving::Loose, true) => rng.one_of([0, 1, 2, 2, 2, 3]),
            (Interleaving::Loose, false) => rng.one_of([0, 1, 1, 2]),
        };
        for _ in 0..count {
            let is_last_to_begin = is_first && hazards.has_waiters && rng.chance(LETS_WAITERS_BEGIN);
            let turn = if is_last_to_begin { 0 } else { self.turn(rng, operation, Act::Switch) };
            let switch = Effect::handing_over(act, turn, rng.below(4));
            script.effects.push(self.aimed(switch, rng, operation));
        }
        // Left to itself, a call that ends hands back to the first.
        if let ((Interleaving::Nested, 3..), false) = (self.group, is_first) {
            script.effects.push(Effect::handing_over(Act::Switch, LAST_TURN, 1));
        }
    }
}

/// A turn that is likely to come, whether the call has a few occasions or hundreds.
fn turn_within(rng: &mut Rng, length: usize) -> u32 {
    let guess = 1 << rng.one_of([1, 2, 3, 3, 4, 4, 5, 6, 8]);
    let most = match rng.below(16) {
        // A crash ends the count, so only a turn beyond the known length can show that there are more.
        _ if length == 0 => guess,
        0 => guess.max(2 * length),
        // One long call must not hide the short ones of the same operation.
        1..6 => guess.min(length),
        _ => length,
    };
    rng.below(most) as u32
}

fn early_turn(rng: &mut Rng) -> u32 {
    let most = 1 << rng.one_of([0, 1, 1, 2, 2, 3, 3, 4, 6]);
    rng.below(most) as u32
}

/// Mostly one, sometimes a few, and now and then enough in a row to use up a loop of retries.
fn add_failures(script: &mut Script, rng: &mut Rng) {
    let mut turn = early_turn(rng);
    let count = rng.one_of([1, 1, 1, 1, 1, 2, 2, 3, 5, 12]);
    let in_a_row = count > 3 || rng.chance(IN_A_ROW);
    let losses = rng.one_of([0, 128, 128, 255]);
    for _ in 0..count {
        script.effects.push(Effect::new(if rng.chance(losses) { Act::LoseReply } else { Act::Fail }, turn));
        turn += 1 + if in_a_row { 0 } else { rng.below(3) as u32 };
    }
}
