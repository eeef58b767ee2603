//! One run of one case, and whoever wants to be told of its calls.

use super::{Case, Line, Step, StepKind, Story};
use crate::draw::{Frame, Input};
use crate::host::debug_text::Text;
use crate::plan::{Operation, Role, Stop, Verdict};
use crate::tape::{Choice, Seal};
use crate::world::Jumps;

/// Asked before each call, with its position, the tape up to it and the story so far. A no ends the run.
pub(crate) type Admission<'a> = &'a mut dyn FnMut(usize, &[Choice], Option<&Story>) -> bool;

pub(crate) struct Trial<'a> {
    pub input: &'a Input,
    /// Present when the run is to be put into words.
    pub story: Option<&'a mut Story>,
    pub gate: Option<Admission<'a>>,
}

impl Trial<'_> {
    /// Tells of the call that has just been drawn, and gives its line in the story. `seal` is that of the call that it
    /// followed.
    pub(super) fn announce(
        &mut self,
        case: &mut Case,
        operation: &Operation,
        step: &Step,
        frame: Frame,
        seal: Seal,
    ) -> Verdict<Option<usize>> {
        let position = step.call.position;
        let arguments = case.source.seal(frame, seal);
        if let Some(mismatch) = case.source.cursor.mismatch {
            return stale(case, position, mismatch.cause());
        }
        let name = match operation.role {
            Role::Generated => None,
            Role::Constructor if operation.name != "start" => Some(format!("{}::{}", case.plan().name, operation.name)),
            _ => Some(operation.name.clone()),
        };
        let wait = if let StepKind::Wait(wait) = step.kind { Some(wait) } else { None };
        let line = Line { name, callee: operation.callee, arguments, wait, ..Line::default() };
        let line = self.story.as_mut().map(|story| story.add(line, Jumps::sparing(|| state_in_words(case))));
        let is_admitted = self.gate.as_mut().is_none_or(|gate| gate(position, case.tape(), self.story.as_deref()));
        if is_admitted { Ok(line) } else { Stop::Gated.raise() }
    }
}

/// The call at `position` of a token no longer fits the code.
pub(super) fn stale<T>(case: &Case, position: usize, cause: &str) -> Verdict<T> {
    let call = if case.plan().is_function() { "the call in".to_owned() } else { format!("call {} of", position + 1) };
    Stop::Stale(format!("{call} the token {cause}")).raise()
}

pub(super) fn state_in_words(case: &Case) -> Option<Text> {
    let text = || case.lens.text(case.state(), &());
    (!case.instance.slot.is_empty()).then(|| case.instance.surroundings.entrance().enter(text))
}
