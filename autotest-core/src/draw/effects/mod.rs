//! The choices that are made during a call: fail here, stop here, who runs next.
//!
//! They are drawn before the call, as a [`Script`] that names no place: "the third attempt fails". What comes of it
//! names its function, and replaces it on the tape.

mod atomics;
mod burial;
mod dead;
mod files;
mod halting;
mod places;
mod playback;
mod power;
mod recording;
mod sharing;
mod stats;
pub(crate) mod warm_up;

pub(crate) use atomics::{Access, contested, on_atomic};
pub(crate) use burial::restarting;
pub use burial::{Burial, PendingBurial};

pub(crate) use halting::{awaited, halted, take_swallowed_crash};
pub(crate) use playback::{
    Effects, Met, Played, crashes_at, current, enter, may_crash, take_sightings, task_gives_way,
};
pub(crate) use recording::{
    has_groups, needs_a_world, needs_instruments, outset_on, switch_turns, with_outset, with_switch,
};
pub(crate) use sharing::{meet_threads, share, share_with_the_old};
pub(crate) use stats::CodeStats;

use crate::tape::{Choice, Kind};

/// What an effect does. Tokens hold these numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Act {
    Fail = 0,
    LoseReply = 1,
    Cancel = 2,
    Crash = 3,
    Choose = 4,
    /// The call overlaps the one before it.
    Join = 5,
    /// Another call of the group goes on.
    Switch = 6,
    /// The next call comes before the tasks that this one leaves ready.
    DeferTasks = 7,
    /// A thread gives way to one that the code started, or one of those to another, or a task to the other tasks.
    GiveWay = 8,
    /// The async calls of its group run on threads, as under a multi-threaded runtime.
    OnThreads = 9,
    /// A switch, after which the call is held up for as long as the others can move.
    Stall = 10,
    /// Stands on the start of a token, and holds the seed of its world and any time that passes before it.
    Seed = 11,
    /// Each wait of a call in a group ends once for no reason, as a condition variable's may.
    WakeEarly = 12,
    /// A power cut whose losses are yet to be drawn, from the seed that is its turn.
    CutPower = 13,
    /// A power cut takes the last unsynced bytes of a file, or some of its unsynced sectors.
    LoseTail = 14,
    LoseSectors = 15,
    /// The restart that the call is, or that its crash brings, crashes before a file operation.
    CrashRestart = 16,
}

impl Act {
    const ALL: [Self; 17] = [
        Self::Fail,
        Self::LoseReply,
        Self::Cancel,
        Self::Crash,
        Self::Choose,
        Self::Join,
        Self::Switch,
        Self::DeferTasks,
        Self::GiveWay,
        Self::OnThreads,
        Self::Stall,
        Self::Seed,
        Self::WakeEarly,
        Self::CutPower,
        Self::LoseTail,
        Self::LoseSectors,
        Self::CrashRestart,
    ];

    pub(crate) fn is_fault(self) -> bool {
        self <= Self::Crash || self >= Self::CutPower
    }

    /// Whether it is a crash, or comes only with a restart.
    pub(crate) fn is_of_a_restart(self) -> bool {
        self == Self::Crash || self >= Self::CutPower
    }

    /// The act whose turns it shares. An attempt may fail in either way.
    fn occasion(self) -> Self {
        match self {
            Self::LoseReply => Self::Fail,
            Self::Stall => Self::Switch,
            _ => self,
        }
    }

    /// Whether it says who runs when.
    pub(crate) fn is_of_a_schedule(self) -> bool {
        matches!(self, Self::Join | Self::Switch | Self::GiveWay | Self::Stall | Self::WakeEarly)
    }
}

/// What may happen to a call.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Hazards {
    /// Attempts may fail.
    pub fail: bool,
    pub choose: bool,
    pub cancel: bool,
    /// It may crash at a point. It may crash before a file operation, and so may the restart that it is or brings.
    pub crash: bool,
    pub crash_at_files: bool,
    pub crash_restart: bool,
    pub cut_power: bool,
    pub defer_tasks: bool,
    /// A wait may end before the threads that are due have run.
    pub defer_timers: bool,
    /// It comes before a thread that is ready has run.
    pub overtakes: bool,
    /// Its group may have calls that wait for it.
    pub has_waiters: bool,
    /// Its waits in a group may end for no reason.
    pub wake_early: bool,
    /// It may be part of a group.
    pub overlap: bool,
    /// It may take turns with the threads of its world.
    pub give_way: bool,
    /// Its group may have async calls that can run on those.
    pub on_threads: bool,
}

impl Hazards {
    pub(crate) fn without_restarts(self) -> Self {
        Self { crash: false, crash_at_files: false, crash_restart: false, cut_power: false, ..self }
    }

    pub(crate) fn allow(self, act: Act) -> bool {
        match act {
            Act::Fail | Act::LoseReply => self.fail,
            Act::Choose => self.choose,
            Act::Cancel => self.cancel,
            Act::Crash => self.crash || self.crash_at_files,
            Act::CrashRestart => self.crash_restart,
            Act::CutPower | Act::LoseTail | Act::LoseSectors => self.cut_power,
            Act::DeferTasks => self.defer_tasks,
            Act::Join | Act::Switch => self.overlap,
            Act::GiveWay => self.give_way,
            Act::OnThreads => self.overlap && self.on_threads,
            Act::Stall => self.overlap && self.give_way,
            Act::Seed => false,
            Act::WakeEarly => self.wake_early,
        }
    }
}

/// Stands for any function.
const ANYWHERE: u32 = 0;
/// Is added to a function's hashed name for the places inside its macros, which have turns of their own.
const IN_MACROS: u32 = 1 << 30;
/// Stands for all other places together, in whichever function, as the turns of a switch are counted.
const OUTSIDE_MACROS: u32 = 1 << 31;
/// Stands for the operations on the files of the case, in whichever function.
const AT_FILES: u32 = OUTSIDE_MACROS + 1;
/// Stands for the atomic operations, in whichever crate.
const AT_ATOMICS: u32 = OUTSIDE_MACROS + 2;
/// Has the turn say which of the lines that a call comes to is meant, and the value which of its visits there.
const BY_PLACE: u32 = OUTSIDE_MACROS + 3;
/// Stands for the turn at which a call of a group ends or blocks.
pub(super) const LAST_TURN: u32 = u32::MAX - 1;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Effect {
    pub act: Act,
    /// The hashed name of the function that it happens in. For a power cut, how many restarts the call has had before it.
    function: u32,
    /// How many occasions for it pass first, in that function and in this call. For a loss, which file it is of.
    turn: u32,
    /// The choices of a chosen value, or the one of whom to switch to.
    pub(super) value: Vec<Choice>,
}

impl Effect {
    pub(crate) fn new(act: Act, turn: u32) -> Self {
        Self { act, function: ANYWHERE, turn, value: Vec::new() }
    }

    /// A crash before the file operation with this turn.
    pub(crate) fn at_files(act: Act, turn: u32) -> Self {
        Self { function: AT_FILES, ..Self::new(act, turn) }
    }

    /// Has the `whom`th of the others go on.
    pub(crate) fn handing_over(act: Act, turn: u32, whom: usize) -> Self {
        Self { value: vec![Choice::new(Kind::Pick, whom as i128, 0, 3)], ..Self::new(act, turn) }
    }

    /// The same effect, where its turn counts atomic operations.
    pub(crate) fn at_atomics(self) -> Self {
        Self { function: AT_ATOMICS, ..self }
    }

    /// The turn of the atomic operation before which it comes, if it does.
    pub(crate) fn atomic_turn(&self) -> Option<u32> {
        (self.function == AT_ATOMICS).then_some(self.turn)
    }

    /// A crash at the `place`th of the lines that its call comes to, after so many `visits` there.
    pub(crate) fn crash_by_place(place: u32, visits: u32) -> Self {
        let value = vec![Choice::new(Kind::Pick, visits.into(), visits.into(), visits.into())];
        Self { function: BY_PLACE, value, ..Self::new(Act::Crash, place) }
    }

    pub(crate) fn is_at_files(&self) -> bool {
        self.function == AT_FILES
    }

    /// Which of the others a switch goes to.
    fn whom(&self) -> usize {
        self.value.first().map_or(0, |whom| whom.value as usize)
    }
}

/// What is to happen during one call.
#[derive(Debug, Clone, Default)]
pub(crate) struct Script {
    pub effects: Vec<Effect>,
    /// Present where values that it does not hold are chosen at random.
    pub(super) seed: Option<u64>,
    /// How many occasions have passed, for each kind and function. Only a piece of a wait begins with any.
    turns: Vec<(Act, u32, u32)>,
}

impl Script {
    pub(crate) fn has(&self, act: Act) -> bool {
        self.effects.iter().any(|effect| effect.act == act)
    }

    pub(crate) fn has_faults(&self) -> bool {
        self.effects.iter().any(|effect| effect.act.is_fault())
    }

    /// The same with only some of its acts.
    pub(crate) fn keeping(&self, wanted: impl Fn(Act) -> bool) -> Self {
        self.clone().into_only(wanted)
    }

    pub(crate) fn into_only(mut self, wanted: impl Fn(Act) -> bool) -> Self {
        self.effects.retain(|effect| wanted(effect.act));
        self
    }
}
