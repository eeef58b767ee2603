//! Draws one call or wait, and tells whoever asked.

use super::{Runner, Trial};
use crate::draw::effects::{Act, Effect, Script};
use crate::draw::{Frame, Mismatch, Mode};
use crate::host::Skip;
use crate::plan::{Operation, Phase, Plan, Role};
use crate::run::case::Step;
use crate::run::{Line, Stop, Verdict};
use crate::tape::{Kind, Seal};
use std::time::Duration;

/// A call or a wait that has been drawn. It is filled in where it stands, as moving it costs a tenth of a cheap call.
pub(super) struct Drawn {
    /// Its place on the tape.
    pub at: usize,
    pub wait: Option<Duration>,
    pub script: Option<Box<Script>>,
    /// How many calls are to overlap from this one on, where that is not up to the followed tape.
    pub group: usize,
}

impl Drawn {
    pub(super) const ALONE: Self = Self { at: 0, wait: None, script: None, group: 1 };
}

/// Where a call comes from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    Followed,
    /// The search has picked this operation.
    Picked(usize),
    /// It is the call at this place on the tape once more: a retry, or a double click.
    Twin(usize),
}

impl Runner {
    /// Leaves the call in `case.step`, and its arguments in their place. `joins` counts the calls that it is to overlap.
    #[inline(always)]
    pub(super) fn draw(
        &mut self,
        plan: &Plan,
        trial: &mut Trial<'_>,
        origin: Origin,
        joins: usize,
        drawn: &mut Drawn,
    ) -> Verdict<bool> {
        let (case, names, position) = (&mut self.case, &plan.operations.names, self.progress.made + joins);
        let (context, state) = (&mut case.instance.context, case.instance.slot.value());
        let (source, mut fallback, mut seal, mut followed, mut detour) =
            (&mut context.source, 0, Seal::NONE, None, None);
        source.handles.position = (position, usize::MAX);
        match origin {
            Origin::Followed => {
                (seal, followed) = (source.cursor.upcoming().map_or(seal, |call| call.seal), source.upcoming_script());
                source.handles.position.1 = self.progress.followed;
                self.progress.followed += 1;
            }
            Origin::Picked(operation) => fallback = operation,
            Origin::Twin(at) => detour = Some(source.follow_own(at)),
        }
        let (frame, index) = source.open_variant(Kind::Call, names.len(), names, fallback);
        if followed.is_some() || detour.is_some() {
            source.pass_over_effects();
        }
        let (operation, judged) = (&plan.operations.all[index], self.coverage.operations[index]);
        let is_wait = matches!(operation.role, Role::Wait);
        context.phase = Phase::Arguments;
        case.step = Step { operation: index, is_wait, judged, since: case.history.len(), position, ..Step::NONE };
        let wait = if is_wait { Some(source.wait(&self.law.aims(case.instance.now))) } else { None };
        let mut is_drawn = is_wait || operation.body.draw(state, source, &mut *self.arguments[index], true);
        if (joins > 0 && operation.sharing.is_none())
            || (matches!(operation.role, Role::Restart) && !self.staging.hazards.crash && !judged)
        {
            (is_drawn, source.skip) = (false, Skip::Requires);
        }
        if is_drawn && judged {
            self.law.draw(source);
        }
        if is_drawn {
            source.close(frame);
        } else {
            source.abandon(frame);
        }
        if let Some(detour) = detour {
            source.resume(detour);
        }
        if !is_drawn {
            return self.require_no_token().map(|()| false);
        }
        (drawn.at, drawn.wait) = (frame.at, wait);
        if followed.is_some() || self.staging.improviser.is_some() {
            self.add_script(drawn, operation, followed, !matches!(origin, Origin::Followed), joins);
        }
        self.announce(operation, frame, seal, wait, trial)?;
        if judged && self.declaration.reads_arguments {
            self.draw_for_law(operation, frame.at, wait);
        }
        Ok(true)
    }

    /// The script goes on the tape at once, so that a call which never returns has it in its token.
    fn add_script(
        &mut self,
        drawn: &mut Drawn,
        operation: &Operation,
        followed: Option<Script>,
        is_free: bool,
        joins: usize,
    ) {
        let mut script = self.script(operation, followed, is_free);
        let may_overlap = is_free && self.staging.hazards.overlap && self.staging.hazards_of(operation).overlap;
        if script.is_none() && !may_overlap {
            return;
        }
        let (most, source) = (self.case.plan().overlapping.most, &mut self.case.instance.context.source);
        if let Some(improviser) = self.staging.improviser.as_mut().filter(|_| may_overlap) {
            let rng = &mut source.chooser.rng;
            drawn.group = if joins > 0 { 0 } else { improviser.group_size(rng, most) };
            if drawn.group != 1 {
                improviser.add_switches(script.get_or_insert_default(), rng, self.case.step.operation, joins == 0);
            }
        }
        if let Some(script) = &mut script {
            script.effects.retain(|effect| effect.act != Act::Join);
            script.effects.extend((joins > 0).then(|| Effect::new(Act::Join, 0)));
            source.record_effects(drawn.at, &script.effects);
            self.case.step.may_meet_a_fault = script.has_faults();
        }
        drawn.script = script.map(Box::new);
    }

    /// Makes a second set of the arguments, as the call consumes its own. Without one, the call is not judged.
    fn draw_for_law(&mut self, operation: &Operation, at: usize, wait: Option<Duration>) {
        let (instance, mut arguments) = (&mut self.case.instance, operation.body.no_arguments());
        let (drawn, mismatch) = instance
            .context
            .source
            .again(at, |source| operation.body.draw(instance.slot.value(), source, &mut *arguments, false));
        self.case.arguments = match wait {
            Some(wait) => Some(Box::new(Some((wait,)))),
            None => (drawn && mismatch != Some(Mismatch::NoHandle)).then_some(arguments),
        };
        self.case.step.judged = self.case.arguments.is_some();
    }

    /// A call could not be drawn, which only a token may not pass over.
    pub(super) fn require_no_token(&self) -> Verdict {
        let cursor = &self.source().cursor;
        if cursor.mode == Mode::Token {
            self.stale(cursor.mismatch.map_or("is now ruled out", Mismatch::cause))
        } else {
            Ok(())
        }
    }

    pub(super) fn stale<T>(&self, cause: &str) -> Verdict<T> {
        let call = if self.plan().is_function() {
            "the call in".to_owned()
        } else {
            format!("call {} of", self.progress.made.max(self.case.step.position) + 1)
        };
        Stop::Stale(format!("{call} the token {cause}")).raise()
    }

    /// Tells whoever asked of the call that has been drawn.
    #[inline(always)]
    pub(super) fn announce(
        &mut self,
        operation: &Operation,
        frame: Frame,
        seal: Seal,
        wait: Option<Duration>,
        trial: &mut Trial<'_>,
    ) -> Verdict {
        self.case.instance.context.heartbeat.reach(self.case.step.position);
        match (&trial.story, &trial.gate) {
            (None, None) => Ok(()),
            _ => self.tell(operation, frame, seal, wait, trial),
        }
    }

    fn tell(
        &mut self,
        operation: &Operation,
        frame: Frame,
        seal: Seal,
        wait: Option<Duration>,
        trial: &mut Trial<'_>,
    ) -> Verdict {
        let (context, position) = (&mut self.case.instance.context, self.case.step.position);
        let arguments = context.source.seal(frame, seal);
        if let Some(mismatch) = context.source.cursor.mismatch {
            return self.stale(mismatch.cause());
        }
        if let Some(story) = &mut trial.story {
            let name = match operation.role {
                Role::Generated => None,
                Role::Constructor if operation.name != "start" => {
                    Some(format!("{}::{}", self.plan().name, operation.name))
                }
                _ => Some(operation.name.clone()),
            };
            story.add(Line { name, arguments, wait, ..Line::default() }, self.state_in_words());
            self.case.step.line = Some(story.lines.len());
        }
        let is_admitted =
            trial.gate.as_mut().is_none_or(|gate| gate(position, self.case.tape(), trial.story.as_deref()));
        if is_admitted { Ok(()) } else { Stop::Gated.raise() }
    }
}
