//! The choices that are made during a call: fail here, stop here, who runs next.
//!
//! They are drawn before the call, as a [`Script`] that names no place: "the third attempt fails". What comes of it
//! names its function, and replaces it on the tape.

mod burial;
mod dead;
mod halting;
mod playback;
mod recording;
mod stats;
pub(crate) mod warm_up;

pub(crate) use burial::restarting;
pub use burial::{Burial, PendingBurial};
pub(crate) use halting::{awaited, halted, take_swallowed_crash};
pub(crate) use playback::{Effects, Met, Played, crashes_at, current, enter, may_crash, take_sightings};
pub(crate) use recording::switch_turns;
pub(crate) use stats::CodeStats;

use crate::tape::Choice;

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
}

impl Act {
    const ALL: [Self; 8] = [
        Self::Fail,
        Self::LoseReply,
        Self::Cancel,
        Self::Crash,
        Self::Choose,
        Self::Join,
        Self::Switch,
        Self::DeferTasks,
    ];

    pub(crate) fn is_fault(self) -> bool {
        self <= Self::Crash
    }

    /// The act whose turns it shares. An attempt may fail in either way.
    fn occasion(self) -> Self {
        if self == Self::LoseReply { Self::Fail } else { self }
    }
}

/// What may happen to a call.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Hazards {
    /// Attempts may fail.
    pub fail: bool,
    pub choose: bool,
    pub cancel: bool,
    pub crash: bool,
    pub defer_tasks: bool,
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
            Act::DeferTasks => self.defer_tasks,
            Act::Join | Act::Switch => self.overlap,
        }
    }
}

/// Stands for any function.
const ANYWHERE: u32 = 0;
/// Is added to a function's hashed name for the places inside its macros, which have turns of their own.
const IN_MACROS: u32 = 1 << 30;
/// Stands for all other places together, in whichever function, as the turns of a switch are counted.
const OUTSIDE_MACROS: u32 = 1 << 31;
/// Stands for the turn at which a call of a group ends or blocks.
pub(super) const LAST_TURN: u32 = u32::MAX - 1;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Effect {
    pub act: Act,
    /// The hashed name of the function that it happens in.
    function: u32,
    /// How many occasions for it pass first, in that function and in this call.
    turn: u32,
    /// The choices of a chosen value, or the one of whom to switch to.
    pub(super) value: Vec<Choice>,
}

impl Effect {
    pub(crate) fn new(act: Act, turn: u32) -> Self {
        Self { act, function: ANYWHERE, turn, value: Vec::new() }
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
