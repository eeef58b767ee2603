//! Effects on the tape: a last child of their call, which is absent where there are none.

use super::{ANYWHERE, Act, Effect, OUTSIDE_MACROS, Script};
use crate::draw::{Source, UNBOUNDED};
use crate::tape::{self, Choice, EFFECTS, Kind, children, end_of};

impl Effect {
    fn write(&self, tape: &mut Vec<Choice>) {
        tape.push(Choice { len: 3 + self.value.len() as u32, ..Choice::new(Kind::Group, 0, 0, 0) });
        // Only a lost reply has a simpler kin.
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
            function: if act == Act::Switch && function == ANYWHERE { OUTSIDE_MACROS } else { function },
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

/// Where a tape says at which turn each of its switches comes.
pub(crate) fn switch_turns(tape: &[Choice]) -> Vec<usize> {
    let lists = (0..tape.len()).filter(|&at| tape[at].is_effects() && tape[at].len > 0);
    let groups = lists.flat_map(|at| children(tape, Some(at + 1)));
    let is_switch = |at: &usize| Effect::read(tape::subtree(tape, *at)).is_some_and(|effect| effect.act == Act::Switch);
    groups.filter(is_switch).map(|at| at + 3).collect()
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
        let tape = &mut self.recorder.tape;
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
        if written != end - start {
            self.chooser.earlier.forget_from(start);
        }
    }
}
