//! A step of several calls that overlap.

use super::drawing::{Drawn, Origin};
use super::{Runner, Trial};
use crate::draw::effects::{Act, Effects, Script};
use crate::host::runtime;
use crate::plan::{Answer, Arguments, Phase, Plan};
use crate::run::overlap::{Member, Overlap, Timeouts};
use crate::run::{Call, Entry, Exhibit, Failure, FailureKind, Schedule, Verdict, orders};
use crate::tape::end_of;

/// How many lone calls a search first tries on a thread, and how far into a case.
const REHEARSALS: usize = 400;
const EARLY: usize = 10;

/// A call that has been drawn for a group.
pub(super) struct Joined {
    call: Call,
    arguments: Arguments,
    script: Script,
    line: Option<usize>,
}

/// What the cases so far have shown of calls that block.
#[derive(Default)]
pub(super) struct Blocking {
    rehearsals: usize,
    is_confirmed: bool,
}

impl Runner {
    /// Draws the calls that overlap the `first`, if any do. The step then stands for them all.
    pub(super) fn draw_group(
        &mut self,
        plan: &Plan,
        trial: &mut Trial<'_>,
        first: &mut Drawn,
    ) -> Verdict<Option<Vec<Joined>>> {
        if plan.operations.all[self.case.step.operation].sharing.is_none() || self.partner(plan, first, 1).is_none() {
            return Ok(None);
        }
        let (step, for_law, mut judged) = (self.case.step.clone(), self.case.arguments.take(), self.case.step.judged);
        let mut group = vec![self.joined(plan, first)?];
        while let Some(origin) = self.partner(plan, first, group.len()) {
            let mut drawn = Drawn::ALONE;
            if !self.draw(plan, trial, origin, group.len(), &mut drawn)? {
                break;
            }
            group.push(self.joined(plan, &mut drawn)?);
            if !self.allows_every_order(plan, &group)? {
                group.pop();
                self.case.instance.context.source.rewind(drawn.at);
                trial.story.iter_mut().for_each(|story| drop(story.lines.pop()));
                self.require_no_token()?;
                break;
            }
            judged &= self.case.step.judged;
        }
        (self.case.step, self.case.arguments) = (step, for_law);
        self.case.instance.context.source.handles.position.0 = group[group.len() - 1].call.position;
        if group.len() == 1
            && let Some(only) = group.pop()
        {
            (self.arguments[only.call.operation], first.script) = (only.arguments, Some(Box::new(only.script)));
            return Ok(None);
        }
        let are_twins = group.iter().all(|other| other.call.is_twin_of(&group[0].call, self.case.tape()));
        self.case.step.judged =
            judged && self.law.judges_groups(are_twins) && (are_twins || !self.declaration.reads_arguments);
        self.case.step.calls = group.len();
        Ok(Some(group))
    }

    /// Where the next call of a group that has `size` so far comes from, if it has one more.
    fn partner(&mut self, plan: &Plan, first: &Drawn, size: usize) -> Option<Origin> {
        let (source, operations) = (&mut self.case.instance.context.source, &plan.operations.all);
        if source.is_following() {
            return source
                .upcoming_script()
                .filter(|script| script.has(Act::Join) && size < plan.overlapping.most)
                .map(|_| Origin::Followed);
        }
        if size >= first.group {
            return None;
        }
        // Races are mostly for one key.
        if source.chooser.rng.chance(64) {
            return Some(Origin::Twin(first.at));
        }
        let picked = (0..8)
            .map(|_| self.operations.next(&mut source.chooser.rng))
            .find(|&picked| operations[picked].sharing.is_some());
        Some(picked.map_or(Origin::Twin(first.at), Origin::Picked))
    }

    fn joined(&mut self, plan: &Plan, drawn: &mut Drawn) -> Verdict<Joined> {
        let step = &self.case.step;
        let arguments = std::mem::replace(
            &mut self.arguments[step.operation],
            plan.operations.all[step.operation].body.no_arguments(),
        );
        let call = Call { operation: step.operation, at: drawn.at, position: step.position, script: None };
        let line = step.line;
        // It may be made alone, to find which orders are allowed or what they give.
        if plan.operations.all[call.operation].is_guarded || !self.staging.faults_in_groups {
            self.rehearse(&call)?;
        }
        Ok(Joined { call, arguments, script: drawn.script.take().map(|script| *script).unwrap_or_default(), line })
    }

    fn allows_every_order(&mut self, plan: &Plan, group: &[Joined]) -> Verdict<bool> {
        if group.iter().all(|joined| !plan.operations.all[joined.call.operation].is_guarded) {
            return Ok(true);
        }
        self.case.experiment(|case| {
            for order in orders(group.len()) {
                let mut copy = case.copy(case.history.len())?;
                for member in order {
                    if copy.attempt(&group[member].call, case.tape(), Some(case.state()))?.is_none() {
                        return Ok(false);
                    }
                }
            }
            Ok(true)
        })
    }

    /// A deadlock is believed at once only while a confirmed one is being shrunk.
    fn timeouts(&self) -> Timeouts {
        if self.blocking.is_confirmed && self.case.step.line.is_none() { Timeouts::QUICK } else { Timeouts::THOROUGH }
    }

    pub(super) fn overlap(&mut self, group: Vec<Joined>, trial: &mut Trial<'_>) -> Verdict {
        let (mut calls, mut members, first_line, with_faults) =
            (Vec::new(), Vec::new(), self.case.step.line, self.staging.faults_in_groups);
        for Joined { call, arguments, script, line } in group {
            let script = script
                .into_only(|act| !matches!(act, Act::Crash | Act::DeferTasks) && (with_faults || !act.is_fault()));
            members.push(Member {
                operation: call.operation,
                arguments,
                effects: self.stage(script, call.at, Some(call.operation), line),
            });
            calls.push(call);
        }
        self.case.has_raced |= self.case.instance.needs_threads(calls.iter().map(|call| call.operation));
        self.case.enter(Phase::Call);
        let (timeouts, mut overlap) = (self.timeouts(), Overlap::default());
        let verdict = self.case.instance.overlap(members, timeouts, first_line.is_some(), &mut overlap);
        if let (Some(story), Some(first_line)) = (&mut trial.story, first_line) {
            for (line, reply) in (first_line..).zip(&overlap.replies) {
                story.answer(Some(line), reply.as_ref().and_then(|reply| reply.text.clone()));
            }
            story.schedules.push(Schedule {
                first_line,
                calls: calls.len(),
                trace: std::mem::take(&mut overlap.trace),
            });
        }
        verdict?;
        let scripts = self.unstage(trial.story.as_deref_mut());
        self.require_progress(&overlap, "the calls of a group wait for each other for ever")?;
        let mut at = calls[0].at;
        for (call, script) in calls.iter_mut().zip(scripts) {
            (call.at, call.script) = (at, script);
            at = end_of(self.case.tape(), at);
        }
        self.note_group(calls, overlap);
        Ok(())
    }

    fn note_group(&mut self, calls: Vec<Call>, overlap: Overlap) {
        let (case, hazards) = (&mut self.case, &mut self.tally.hazards);
        hazards.groups += 1;
        hazards.overlaps += u64::from(overlap.did_overlap);
        let _current = runtime::enter(&case.instance.runtime);
        hazards.overtakings += u64::from(!overlap.did_overlap && runtime::has_tasks());
        case.replies = overlap.replies.into_iter().flatten().collect();
        for (call, reply) in calls.iter().zip(&case.replies).skip(1) {
            self.tally.operations[call.operation].answers[reply.answer as usize] += 1;
        }
        // The group is accepted if any of its calls is.
        let answers = || case.replies.iter().map(|reply| reply.answer);
        case.step.answer = [Answer::Done, Answer::Some, Answer::None]
            .into_iter()
            .find(|&best| answers().any(|answer| answer == best))
            .unwrap_or(Answer::Err);
        case.instance.context.record.has_values = false;
        self.progress.made += calls.len();
        case.history.push(Entry::Group(calls.into()));
    }

    fn require_progress(&mut self, overlap: &Overlap, detail: &str) -> Verdict {
        if overlap.stuck.is_empty() {
            return Ok(());
        }
        self.blocking.is_confirmed = true;
        let first_line = self.case.step.line.unwrap_or(self.case.step.position + 1);
        let waits = Exhibit::Waits(overlap.stuck.iter().map(|&(member, site)| (first_line + member, site)).collect());
        let advice = if overlap.replies.len() > 1 {
            "Take the locks in one order everywhere, or hold only one at a time."
        } else {
            "If it is meant to wait for another call, say when it may be made with `#[requires(…)]`."
        };
        Failure { advice: Some(advice), ..Failure::new(FailureKind::Deadlock, detail.to_owned()) }
            .row("Waiting", waits)
            .raise()
    }

    /// A lone call runs on the case's own thread, where blocking would end the test. So while that seems likely, it is
    /// first made on a copy, on a thread that can be given up.
    pub(super) fn rehearse(&mut self, call: &Call) -> Verdict {
        let (case, blocking) = (&mut self.case, &mut self.blocking);
        let is_early = blocking.rehearsals < REHEARSALS && call.position <= EARLY;
        let is_due = is_early || blocking.is_confirmed || case.step.line.is_some();
        if !is_due || !self.staging.hazards.overlap || !case.instance.needs_threads([call.operation].into_iter()) {
            return Ok(());
        }
        blocking.rehearsals += 1;
        let (timeouts, mut overlap) = (self.timeouts(), Overlap::default());
        // Whatever else goes wrong is for the real call to show.
        let _ = crate::host::panics::catch(|| {
            let mut copy = self.case.rebuilt(self.case.history.len()).ok()?;
            let arguments = copy.arguments_of(call, self.case.tape())?;
            let effects = Effects::new(Script::default(), copy.plan.constants.clone());
            copy.overlap(vec![Member { operation: call.operation, arguments, effects }], timeouts, false, &mut overlap)
                .ok()
        });
        self.require_progress(&overlap, "the last call blocks for ever even when it is alone")
    }
}
