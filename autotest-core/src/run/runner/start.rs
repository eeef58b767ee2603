//! The first call of a case, which makes its value. The call of a free function is the only one.

use super::step::Lingering;
use super::{Runner, Trial};
use crate::draw::effects::Act;
use crate::draw::{Mode, Watching};
use crate::host::{Skip, runtime};
use crate::plan::{Answer, Phase, Plan, Role, Wants};
use crate::run::{Call, Entry, Judges, Stop, Verdict};
use crate::tape::{Kind, Seal};

const START_TRIES: usize = 40;

impl Runner {
    /// Whether the case has a start. A token whose only call is a constructor that now refuses has none, and passes.
    pub(super) fn start(&mut self, plan: &Plan, trial: &mut Trial<'_>) -> Verdict<bool> {
        let runtime = self.case.instance.runtime.clone();
        let _current = runtime::enter(&runtime);
        self.progress.followed = 1;
        for tries in 1..=START_TRIES {
            let was_free = self.source().is_free();
            if self.try_to_start(plan, trial)? {
                return self.judge_start(trial).map(|()| true);
            }
            let source = &mut self.case.instance.context.source;
            if source.cursor.mode == Mode::Token {
                let is_whole =
                    !source.is_following() && plan.starts.all[self.case.step.operation].role == Role::Constructor;
                return if is_whole { Ok(false) } else { self.stale("no longer gives a valid start") };
            }
            if !was_free {
                break;
            }
            source.rewind(0);
            if tries % 4 == 0 {
                source.chooser.lean_otherwise();
            }
            trial.story.iter_mut().for_each(|story| story.lines.clear());
        }
        Stop::Discarded(Skip::Because("no start was valid")).raise()
    }

    fn try_to_start(&mut self, plan: &Plan, trial: &mut Trial<'_>) -> Verdict<bool> {
        self.case.enter(Phase::Arguments);
        let (source, starts) = (&mut self.case.instance.context.source, &plan.starts);
        let seal = source.cursor.upcoming().map_or(Seal::NONE, |call| call.seal);
        let fallback = if source.is_free() {
            self.coverage.only_start.unwrap_or_else(|| source.chooser.rng.below(starts.all.len()))
        } else {
            0
        };
        let (is_free, followed) = (source.is_free(), source.is_following().then(|| source.upcoming_script()).flatten());
        let (frame, index) = source.open_variant(Kind::Call, starts.all.len(), &starts.names, fallback);
        source.pass_over_effects();
        let (start, mut arguments) = (&starts.all[index], starts.all[index].body.no_arguments());
        self.case.step.operation = index;
        if !start.body.draw(&(), source, &mut *arguments, true) {
            self.tally.starts[index].last_skip = Some(source.skip);
            if start.role == Role::Function {
                source.recorder.close_all();
                return Stop::Discarded(source.skip).raise();
            }
            source.abandon(frame);
            return self.require_no_token().map(|()| false);
        }
        source.close(frame);
        let script = self.script(start, followed, is_free);
        script.iter().for_each(|script| self.case.instance.context.source.record_effects(0, &script.effects));
        self.announce(start, frame, seal, None, trial)?;
        self.case.instance.effects = script.map(|script| self.stage(script, 0, None, self.case.step.line));
        self.case.enter(Phase::Call);
        let instance = &mut self.case.instance;
        instance.context.source.handles.position = (0, 0);
        instance.context.wants = Wants { text: false, result: false, ..std::mem::take(&mut instance.context.wants) };
        instance.call(start, &mut *arguments)?;
        let script = self.unstage(trial.story.as_deref_mut()).pop().flatten();
        let instance = &mut self.case.instance;
        instance.context.phase = Phase::Law;
        if let Some(outcome) = instance.context.record.outcome {
            self.feedback.note_outcome(outcome, instance.context.source.position());
        }
        instance.slot.0.take_if(|state| start.role == Role::Generated && !plan.is_valid(&**state));
        let has_started = start.role == Role::Function || !instance.slot.is_empty();
        self.tally.starts[index].answers[if has_started { Answer::Done } else { Answer::Err } as usize] += 1;
        self.case.history.extend(has_started.then_some(Entry::Start(Call {
            operation: index,
            at: 0,
            position: 0,
            script,
        })));
        Ok(has_started)
    }

    fn judge_start(&mut self, trial: &mut Trial<'_>) -> Verdict {
        let (start, input) = (self.case.step.operation, trial.input);

        self.progress.made = 1;
        let is_fresh = input.profile.watching == Watching::Tied || !self.source().is_following();
        if input.is_watched() && is_fresh && !self.case.instance.slot.is_empty() {
            self.case.enter(Phase::Watch);
            self.case.step.operation = 0;
            self.watch.read(&self.case);
            self.learn(input);
        }
        self.case.enter(Phase::Law);
        self.case.step.judged =
            self.coverage.starts[start] && (matches!(self.judges, Judges::Steps | Judges::Calls) || self.meets_when());
        if matches!(&self.case.history[0], Entry::Start(call) if call.has(Act::DeferTasks)) {
            self.progress.lingering = Some(Lingering { judged: self.judges == Judges::States, since: 1, calls: 1 });
            self.case.step.judged &= self.judges == Judges::Events;
        }
        self.law.start(&mut self.case)
    }
}
