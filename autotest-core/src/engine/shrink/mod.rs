//! Finds the simplest case that fails in the same way. It edits tapes, and knows nothing of laws or types.

mod delete;
mod explore;
mod keys;
mod long;
mod lower;
mod periods;
mod ratios;
mod regrow;
mod relate;
mod reshape;
mod tie;

use super::{Bug, Outcome, Run, Target};
use crate::draw::{Input, Mode, Watching};
use crate::tape::{Choice, children, digest, order::is_simpler};
use std::collections::HashSet;
use std::time::{Duration, Instant};

const BUDGET: Duration = Duration::from_secs(20);

type Pass = fn(&mut Shrinker<'_>);

/// A stage runs only when those before it find nothing, so the costly ones see small cases.
const STAGES: [&[Pass]; 6] = [
    &[delete::runs, relate::equals, relate::neighbours, lower::each],
    &[
        long::lengths,
        delete::dimensions,
        reshape::built_as_case,
        reshape::siblings,
        reshape::variants,
        delete::with_shift,
        relate::merges,
        delete::everywhere,
        relate::pairs,
    ],
    &[
        reshape::move_items,
        relate::renamings,
        relate::character_pairs,
        keys::lists,
        lower::numerals,
        ratios::factors,
        ratios::zeros,
        relate::trades,
        relate::some_equals,
        regrow::trees,
        lower::each_thoroughly,
    ],
    &[tie::to_state],
    &[periods::numbers],
    &[explore::shorter_cases],
];

/// The failure and the tape of a run that shows the `wanted` bug.
fn failing(run: Run<'_>, wanted: Bug) -> Option<(Bug, Vec<Choice>)> {
    match run.outcome {
        Outcome::Failed(bug) if bug.id == wanted.id => Some((bug, run.tape.to_vec())),
        _ => None,
    }
}

pub(crate) struct Shrinker<'a> {
    pub best: Vec<Choice>,
    pub bug: Bug,
    pub shrinks: u64,
    pub is_out_of_budget: bool,
    target: &'a mut dyn Target,
    tried: HashSet<u64>,
    /// Whether numbers that came from the state change with it.
    is_tying: bool,
    /// The length of the longest case around which shorter ones have been searched for in vain.
    explored: usize,
    /// What is left of the work that may go into trying periods.
    period_work: usize,
    deadline: Instant,
}

impl<'a> Shrinker<'a> {
    pub(crate) fn new(target: &'a mut dyn Target, tape: Vec<Choice>, bug: Bug) -> Self {
        let (tried, deadline) = (HashSet::from([digest(&tape)]), Instant::now() + BUDGET);
        Self {
            best: tape,
            bug,
            shrinks: 0,
            is_out_of_budget: false,
            target,
            tried,
            is_tying: false,
            explored: 0,
            period_work: periods::WORK,
            deadline,
        }
    }

    pub(crate) fn shrink(&mut self) {
        let (mut stage, mut creeps) = (0, 0);
        while stage < STAGES.len() && !self.is_out_of_budget {
            let (before, length) = (self.shrinks, self.best.len());
            STAGES[stage].iter().for_each(|pass| pass(self));
            // Two numbers can take turns to go down by one, and keep out the passes that would move both.
            creeps = if stage == 0 && self.shrinks > before && self.best.len() == length { creeps + 1 } else { 0 };
            if creeps > 2 {
                STAGES[1].iter().for_each(|pass| pass(self));
            }
            stage = if self.shrinks == before { stage + 1 } else { 0 };
        }
    }

    /// Makes `candidate` the best case if it is simpler and fails in the same way.
    fn adopt(&mut self, candidate: &[Choice]) -> bool {
        let key = digest(candidate);
        if self.is_out_of_budget || !self.tried.insert(key) {
            return false;
        }
        let input = self.input(candidate);
        // What the generators make of a candidate is known before its last call, and often settles the matter.
        let (last, best, tried) = (children(candidate, None).len().saturating_sub(1), &self.best, &mut self.tried);
        let is_hidden = self.bug.is_hidden;
        let mut gate = |position: usize, tape: &[Choice]| {
            position != last
                || ((is_hidden || is_simpler(tape, best)) && (digest(tape) == key || tried.insert(digest(tape))))
        };
        let failed = failing(self.target.run(&input, Some(&mut gate)), self.bug);
        self.consider(failed)
    }

    fn input(&self, candidate: &[Choice]) -> Input {
        Input::following(candidate, Mode::Shrink).watching(match () {
            () if self.is_tying => Watching::Tied,
            () if self.bug.needs_watching => Watching::Yes,
            () => Watching::No,
        })
    }

    /// Adopts a case that has `failed` in the same way, if it is better.
    fn consider(&mut self, failed: Option<(Bug, Vec<Choice>)>) -> bool {
        self.is_out_of_budget = Instant::now() > self.deadline;
        let is_better = |(bug, tape): &(Bug, Vec<Choice>)| {
            if bug.is_hidden == self.bug.is_hidden { is_simpler(tape, &self.best) } else { self.bug.is_hidden }
        };
        let Some((bug, tape)) = failed.filter(is_better) else { return false };
        self.tried.insert(digest(&tape));
        (self.best, self.bug, self.shrinks) = (tape, bug, self.shrinks + 1);
        true
    }

    /// Visits each position of the best case, which `visit` may change. It skips the inside of long runs.
    fn each_position(&mut self, mut visit: impl FnMut(&mut Self, usize)) {
        let mut at = 0;
        while at < self.best.len() && !self.is_out_of_budget {
            visit(self, at);
            at += 1;
            at += long::inside_run(&self.best, at);
        }
    }

    /// The number of the next child of `parent` that is worth a visit.
    fn next_child(&self, parent: Option<usize>, child: usize) -> usize {
        match parent {
            Some(list) if long::is_long(&self.best, list) => child + 1 + long::inside_run(&self.best, list + child + 2),
            _ => child + 1,
        }
    }

    /// Visits the calls, and then each list, with the index of the first child that may be deleted.
    fn each_sequence(&mut self, mut visit: impl FnMut(&mut Self, Option<usize>, usize)) {
        visit(self, None, 1);
        self.each_position(|shrinker, at| {
            if shrinker.best[at].kind == crate::tape::Kind::List && shrinker.best[at].len > 0 {
                visit(shrinker, Some(at), 0);
            }
        });
    }

    /// Sizes are often multiplied, so beside a large one no number is raised or drawn afresh.
    fn has_large_size(&self) -> bool {
        self.best.iter().any(|choice| choice.is_large_size)
    }

    /// How many children `parent` has now. An adopted case may have ended before it.
    fn count(&self, parent: Option<usize>) -> usize {
        if parent.is_some_and(|at| at >= self.best.len()) { 0 } else { children(&self.best, parent).len() }
    }
}
