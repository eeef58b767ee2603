//! Effects on the tape: a last child of their call, which is absent where there are none.

use super::{ANYWHERE, Act, Effect, OUTSIDE_MACROS, Script};
use crate::draw::{Source, UNBOUNDED};
use crate::tape::{self, Choice, EFFECTS, Kind, children, end_of};
use crate::world::Outset;
use std::time::Duration;

/// A century. No search gives as much, but a mistyped token might.
const LONGEST_DELAY_MILLIS: i128 = 100 * 365 * 24 * 3_600_000;

impl Effect {
    fn write(&self, tape: &mut Vec<Choice>) {
        tape.push(Choice { len: 3 + self.value.len() as u32, ..Choice::new(Kind::Group, 0, 0, 0) });
        // Only a lost reply and a stall have a simpler kin.
        tape.push(Choice::new(Kind::Pick, self.act as i128, self.act.occasion() as i128, self.act as i128));
        let function = if self.function == OUTSIDE_MACROS { ANYWHERE } else { self.function }.into();
        tape.push(Choice::new(Kind::Pick, function, function, function));
        tape.push(Choice::new(Kind::Int, self.turn.into(), 0, self.turn.max(64).into()));
        tape.extend_from_slice(&self.value);
    }

    /// `None` for what a shrinker or a mistyped token made of one.
    fn read(group: &[Choice]) -> Option<Self> {
        let [_, act, function, turn, value @ ..] = group else { return None };
        if [act, function, turn].iter().any(|choice| !choice.kind.is_leaf()) {
            return None;
        }
        let act = *Act::ALL.get(usize::try_from(act.value).ok()?)?;
        let function = function.value.try_into().ok()?;
        Some(Self {
            act,
            function: if act.occasion() == Act::Switch && function == ANYWHERE { OUTSIDE_MACROS } else { function },
            turn: turn.value.try_into().ok()?,
            value: value.to_vec(),
        })
    }
}

/// The script in the choices of a call.
fn script_in(call: &[Choice]) -> Option<Script> {
    let list = tape::effects_of(call, 0)? + 1;
    let groups = if list < call.len() { children(call, Some(list)) } else { Vec::new() };
    Some(Script {
        effects: groups.into_iter().filter_map(|at| Effect::read(tape::subtree(call, at))).collect(),
        ..Script::default()
    })
}

/// The effects on a tape, each with its place.
fn effects_on(tape: &[Choice]) -> impl Iterator<Item = (usize, Effect)> {
    let lists = (0..tape.len()).filter(|&at| tape[at].is_effects() && tape[at].len > 0);
    let groups = lists.flat_map(|at| children(tape, Some(at + 1)));
    groups.filter_map(|at| Some((at, Effect::read(tape::subtree(tape, at))?)))
}

/// Where a tape says at which turn each of its switches comes.
pub(crate) fn switch_turns(tape: &[Choice]) -> Vec<usize> {
    effects_on(tape).filter(|(_, effect)| effect.act == Act::Switch).map(|(at, _)| at + 3).collect()
}

/// Whether a tape has an effect that only a world can bring about.
pub(crate) fn needs_a_world(tape: &[Choice]) -> bool {
    effects_on(tape)
        .any(|(_, effect)| effect.act >= Act::GiveWay || effect.is_at_files() || effect.atomic_turn().is_some())
}

/// Whether it has a switch at an atomic operation, which only an instrumented build sees.
pub(crate) fn needs_instruments(tape: &[Choice]) -> bool {
    effects_on(tape).any(|(_, effect)| effect.atomic_turn().is_some())
}

/// The tape with this `switch` in the call at a `position`. Unless it `is_added`, that call has no other.
pub(crate) fn with_switch(tape: &[Choice], position: usize, switch: Effect, is_added: bool) -> Option<Vec<Choice>> {
    let at = *children(tape, None).get(position)?;
    let mut effects = script_in(tape::subtree(tape, at)).unwrap_or_default().effects;
    effects.retain(|effect| is_added || effect.act.occasion() != Act::Switch);
    effects.push(switch);
    let mut tape = tape.to_vec();
    write_effects(&mut tape, at, &effects);
    Some(tape)
}

pub(crate) fn has_groups(tape: &[Choice]) -> bool {
    effects_on(tape).any(|(_, effect)| effect.act == Act::Join)
}

pub(crate) fn outset_on(tape: &[Choice]) -> Option<Outset> {
    let (_, Effect { value, .. }) = effects_on(tape).find(|(_, effect)| effect.act == Act::Seed)?;
    let millis = value.get(1).map_or(0, |delay| delay.value.clamp(0, LONGEST_DELAY_MILLIS));
    Some(Outset { seed: value.first()?.value.try_into().ok()?, delay: Duration::from_millis(millis as u64) })
}

/// The tape with this outset on its first call.
pub(crate) fn with_outset(tape: &[Choice], Outset { seed, delay }: Outset) -> Vec<Choice> {
    let mut tape = tape.to_vec();
    if !tape.is_empty() {
        let mut effects = script_in(tape::subtree(&tape, 0)).unwrap_or_default().effects;
        let fixed = |number| Choice::new(Kind::Pick, number, number, number);
        let delay = (!delay.is_zero()).then(|| fixed(delay.as_millis() as i128));
        let value = Vec::from_iter([fixed(seed.into())].into_iter().chain(delay));
        effects.push(Effect { value, ..Effect::new(Act::Seed, 0) });
        write_effects(&mut tape, 0, &effects);
    }
    tape
}

/// Has the call at `at` end in these effects, in place of any others. Gives the place from which choices have moved.
fn write_effects(tape: &mut Vec<Choice>, at: usize, effects: &[Effect]) -> Option<usize> {
    let end = end_of(tape, at);
    let start = tape::effects_of(tape, at).unwrap_or(end);
    tape.drain(start..end);
    // They are written at the end of the tape, which is their place unless a group has later calls.
    let first = tape.len();
    if !effects.is_empty() {
        tape.push(Choice { name: EFFECTS, ..Choice::new(Kind::Call, 0, 0, 0) });
        tape.push(Choice::new(Kind::List, 0, 0, UNBOUNDED as i128));
        effects.iter().for_each(|effect| effect.write(tape));
        let inside = (tape.len() - first - 1) as u32;
        (tape[first].len, tape[first + 1].len) = (inside, inside - 1);
    }
    let written = tape.len() - first;
    tape[start..].rotate_right(written);
    tape[at].len = (start + written - at - 1) as u32;
    (written != end - start).then_some(start)
}

impl Source {
    /// The script of the call that is next to be followed.
    pub(crate) fn upcoming_script(&self) -> Option<Script> {
        script_in(self.cursor.upcoming_tree())
    }

    /// Passes over the effects of the call that has just been opened, so that only its arguments are left to follow.
    pub(crate) fn pass_over_effects(&mut self) {
        let (window, input) = (&mut self.cursor.window, &self.cursor.input);
        let mut at = window.next;
        while at < window.end && !input[at].is_effects() {
            at = end_of(input, at);
        }
        window.end = at;
    }

    /// Has the closed call at `at` end in these effects, in place of any others.
    pub(crate) fn record_effects(&mut self, at: usize, effects: &[Effect]) {
        if let Some(moved) = write_effects(&mut self.recorder.tape, at, effects) {
            self.chooser.earlier.forget_from(moved);
        }
    }
}
