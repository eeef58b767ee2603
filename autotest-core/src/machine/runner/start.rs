//! The first call of a case, which makes its value.

use super::Runner;
use crate::machine::{Answer, Past, Plan, Role};
use crate::source::{Mode, Skip};
use crate::tape::{Kind, Seal};
use crate::trial::{Phase, Stop, Trial, Verdict};

const START_TRIES: usize = 40;

impl<S> Runner<S> {
    /// Whether the case has a start. A token whose only call is a constructor that now refuses has none, and passes.
    pub(super) fn start(&mut self, plan: &Plan<S>, trial: &mut Trial<'_>) -> Verdict<bool> {
        let _current = self.case.world.enter();
        self.followed = 1;
        for tries in 1..=START_TRIES {
            let source = &mut self.case.world.context.source;
            let (was_free, seal) = (source.is_free(), source.upcoming().map_or(Seal::NONE, |call| call.seal));
            let fallback = if was_free { source.dice.below(plan.starts.len()) } else { 0 };
            let fallback = self.reach.only_start.filter(|_| was_free).unwrap_or(fallback);
            let (frame, index) = source.open_variant(Kind::Call, plan.starts.len(), &plan.start_names, fallback);
            let (start, mut arguments) = (&plan.starts[index], plan.starts[index].body.no_arguments());
            self.case.phase = Phase::Arguments;
            let drawn = start.body.draw(None, source, &mut *arguments, true);
            if self.announce(start, frame, seal, drawn, None, trial)? {
                self.case.phase = Phase::Call;
                self.case.world.context.source.handles.position = (0, 0);
                self.case.world.context.wants_text = false;
                self.case.world.perform(start, &mut *arguments)?;
                self.case.phase = Phase::Law;
                self.case.world.state.take_if(|state| start.role == Role::Generated && !plan.is_valid(state));
                let answer = if self.case.world.state.is_some() { Answer::Done } else { Answer::Err };
                self.tally.starts[index].answers[answer as usize] += 1;
                if answer == Answer::Done {
                    return self.judge_start(index, trial).map(|()| true);
                }
            } else {
                self.tally.starts[index].last_skip = Some(self.case.world.context.source.skip);
            }
            let source = &mut self.case.world.context.source;
            if source.mode == Mode::Token {
                let is_whole = !source.is_following() && start.role == Role::Constructor;
                return if is_whole { Ok(false) } else { self.stale("no longer gives a valid start") };
            }
            if !was_free {
                break;
            }
            source.rewind(0);
            if tries % 4 == 0 {
                source.lean_otherwise();
            }
            if let Some(story) = &mut trial.story {
                story.lines.clear();
            }
        }
        Err(Box::new(Stop::Discarded(Skip::Because("no start was valid"))))
    }

    fn judge_start(&mut self, index: usize, trial: &mut Trial<'_>) -> Verdict {
        self.case.history.push(Past::Start { start: index });
        self.made = 1;
        if trial.script.watched && (trial.script.ties || !self.case.world.context.source.is_following()) {
            self.case.phase = Phase::Watch;
            self.watch.read(&self.case);
            self.learn(trial);
        }
        self.case.phase = Phase::Law;
        self.case.step.judged =
            self.reach.starts[index] && (!(self.needs.judges_states || self.needs.every_step) || self.meets_when());
        self.law.start(&mut self.case)
    }
}
