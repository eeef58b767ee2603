//! What happened in a case, for a report to put into words.

use super::executor::Execution;
use super::{Moment, Step, StepKind};
use crate::draw::Argument;
use crate::draw::effects::{Act, Met};
use crate::host::debug_text::Text;
use crate::host::noise::Outline;
use crate::plan::{Answer, Plan, Reply};
use crate::sketch::{Aftermath, Callee};
use std::time::Duration;

/// A start, a call or a wait.
#[derive(Debug, Clone, Default)]
pub(crate) struct Line {
    /// A generated start has none: it is its one argument.
    pub name: Option<String>,
    pub callee: Callee,
    pub arguments: Vec<Argument>,
    pub wait: Option<Duration>,
    pub result: Option<String>,
    /// Absent if it did not return.
    pub answer: Option<Answer>,
    /// What happened during it, and the method that brought the value back if it crashed.
    pub met: Vec<Met>,
    pub restart: Option<String>,
}

/// Who ran when, in one group.
#[derive(Debug, Clone)]
pub(crate) struct Schedule {
    pub first_line: usize,
    pub calls: usize,
    pub trace: Vec<(usize, Moment)>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Story {
    pub lines: Vec<Line>,
    pub schedules: Vec<Schedule>,
    /// The state before the last line, and at the end.
    pub before: Option<Text>,
    pub after: Option<Text>,
    /// The state after the last line, where time then passed for events to settle.
    pub unsettled: Option<Text>,
    /// When it began and ended, since 1970, if its code read the date of a world.
    pub dates: Option<[Duration; 2]>,
    pub aftermath: Aftermath,
}

impl Story {
    /// Gives the number of the line. Waits in a row become one.
    pub(super) fn add(&mut self, line: Line, before: Option<Text>) -> usize {
        if let (Some(Line { wait: Some(total), .. }), Some(wait)) = (self.lines.last_mut(), line.wait) {
            *total += wait;
        } else {
            self.lines.push(line);
            self.before = before;
        }
        self.lines.len()
    }

    /// The closures among the arguments have given their last answers.
    pub(super) fn end_case(&mut self) {
        self.lines.iter_mut().flat_map(|line| &mut line.arguments).for_each(Argument::end_case);
    }

    /// Leaves out the parts of results that differ when the case runs `again`, unless later calls may refer to them.
    pub(crate) fn leave_out_noise(&mut self, again: &Self) {
        let arguments = |story: &Self| {
            Vec::from_iter(story.lines.iter().flat_map(|line| &line.arguments).map(|argument| argument.text.clone()))
        };
        if arguments(self) != arguments(again) {
            return;
        }
        for (line, other) in self.lines.iter_mut().zip(&again.lines) {
            if let (Some(result), Some(other)) = (&mut line.result, &other.result)
                && result != other
            {
                let mut left = Outline::of(result);
                left.leave_out_noise(&Outline::of(other));
                *result = left.to_string();
            }
        }
    }

    /// Adds what the calls of the latest step gave and met.
    pub(super) fn add_execution(&mut self, step: &Step, execution: &Execution, plan: &Plan) {
        let Some(first_line) = step.call.line else { return };
        let lines = &mut self.lines[first_line - 1..];
        let shown = |reply: &Reply| reply.shown().map(str::to_owned);
        lines[0].answer = execution.output.as_ref().ok().map(|output| output.answer);
        if let (StepKind::Call, Ok(output)) = (step.kind, &execution.output) {
            lines[0].result = shown(&output.reply());
        }
        for (line, (_, played)) in lines.iter_mut().zip(execution.scripted.iter().flat_map(|it| &it.played)) {
            let has_crashed = played.has_crashed || played.met.iter().any(|met| met.effect.act == Act::CrashRestart);
            line.restart = plan.restart().filter(|_| has_crashed).map(|restart| restart.name.clone());
            line.met.extend_from_slice(&played.met);
        }
        if let Some(overlap) = execution.overlap() {
            for (line, reply) in lines.iter_mut().zip(&overlap.replies) {
                line.result = reply.as_ref().and_then(shown);
            }
            self.schedules.push(Schedule { first_line, calls: overlap.replies.len(), trace: overlap.trace.clone() });
        }
    }
}
