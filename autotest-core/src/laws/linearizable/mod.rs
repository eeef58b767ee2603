//! Overlapping calls give what the same calls give one at a time, in some order. The type is its own reference.

mod explanation;
mod observed;
mod witness;

use super::{axis, unless_exercised};
use crate::draw::Source;
use crate::plan::{Plan, Vacancy, Verdict};
use crate::run::{
    Case, Declaration, Exposure, Judges, Law, Record, Step, StepKind, StepResult, Tally, nothing_but_noise,
    orders_in_real_time,
};
use explanation::Explanation;
use observed::{Expected, Observed};
use std::collections::{BTreeSet, HashMap};

/// If no result has depended on the state in so many groups, a state without `==` is compared by its text. The law then
/// needs as many more.
const GROUPS_TO_TELL: u64 = 100;

#[derive(Default)]
struct Linearizable {
    explanation: Explanation,
    can_compare_state: bool,
    groups: u64,
    /// What each call has given, by its operation and arguments, until one has given two things.
    first_replies: HashMap<(usize, u64), String>,
    do_results_tell: bool,
    /// The number of groups after which the search began to compare the text of the state.
    reads_text_since: Option<u64>,
    /// A result of which nothing was left but noise.
    noise: Option<String>,
    /// The operations whose results, in a group, had neither `==` nor `Debug`.
    opaque: BTreeSet<String>,
}

impl Declaration {
    pub fn linearizable() -> Self {
        Self::new(&axis::LINEARIZABILITY, |plan: &Plan| {
            Ok(Linearizable { can_compare_state: plan.lens().can_compare(), ..Linearizable::default() })
        })
    }
}

impl Linearizable {
    /// Notes what the latest step, which has been explained, has shown of the means to tell two orders apart.
    fn take_stock(&mut self, case: &Case) {
        let Explanation { history, compares_state, state_left, .. } = &self.explanation;
        let calls = case.history.last().map_or(&[][..], Record::calls);
        for (call, expected) in calls.iter().zip(&history[history.len() - 1].replies) {
            if calls.len() > 1 && expected.reply.text.is_none() && expected.reply.specimen.is_none() {
                self.opaque.insert(case.operation(call).name.clone());
            }
            // The tape does not say which value such an argument had.
            let is_given_in_full = !call.takes_a_handle(case.tape()) && !case.operation(call).reads_state;
            if !self.do_results_tell && is_given_in_full {
                let words = expected.words();
                let key = (call.operation, call.digest_of_arguments(case.tape()));
                self.do_results_tell = *self.first_replies.entry(key).or_insert_with(|| words.clone()) != words;
                self.noise = expected.left.as_ref().map(|_| words).or(self.noise.take());
            }
        }
        if self.do_results_tell {
            case.noise().add_judged();
        } else if *compares_state {
            case.sameness(&case.lens, &()).count(state_left.as_ref());
        } else if self.groups >= GROUPS_TO_TELL {
            self.reads_text_since.get_or_insert(self.groups);
        }
    }
}

impl Law for Linearizable {
    fn judges(&self) -> Judges {
        Judges::Steps
    }

    fn exposure(&self) -> Exposure {
        Exposure::LoneFaults
    }

    fn keeps_replies(&self) -> bool {
        true
    }

    fn start(&mut self, case: &Case, step: &Step, result: &StepResult<'_>) -> Verdict {
        self.explanation.compares_state = self.can_compare_state;
        self.after_other(case, step, result)
    }

    /// Whether the text counts is on the tape, as a replay has not seen the cases that led to it.
    fn draw(&mut self, source: &mut Source) {
        self.explanation.compares_state |= source.optional_mark(self.reads_text_since.is_some());
    }

    fn after_other(&mut self, case: &Case, step: &Step, result: &StepResult<'_>) -> Verdict {
        let history = &mut self.explanation.history;
        for record in &case.history[history.len()..] {
            let is_group = matches!(record, Record::Group(..));
            let orders =
                if is_group { orders_in_real_time(result.stints) } else { vec![vec![0; record.calls().len()]] };
            let first_line = step.call.line.unwrap_or(0);
            history.push(Observed { replies: Vec::new(), orders, order: 0, first_line, is_group });
        }
        Ok(())
    }

    fn after(&mut self, case: &Case, step: &Step, result: &StepResult<'_>) -> Verdict {
        self.after_other(case, step, result)?;
        let history = &mut self.explanation.history;
        if let Some(last) = history.last_mut() {
            last.replies = result.replies.iter().map(|reply| Expected { reply: reply.clone(), left: None }).collect();
        }
        if !history.iter().any(|observed| observed.is_group) {
            return Ok(());
        }
        self.groups += u64::from(matches!(step.kind, StepKind::Group { .. }));
        case.past().experiment(|| self.explanation.extend(case))?;
        self.take_stock(case);
        Ok(())
    }

    fn forget(&mut self) {
        self.explanation = Explanation::default();
    }

    fn exercised(&self) -> u64 {
        self.groups
    }

    fn warnings(&self) -> Vec<String> {
        let warning =
            |name| format!("the result of `{name}` is not compared, as it has neither `PartialEq` nor `Debug`.");
        self.opaque.iter().map(warning).collect()
    }

    fn gap(&self, tally: &Tally) -> Option<Vacancy> {
        let has_read_text = self.reads_text_since.is_some_and(|since| self.groups >= since + GROUPS_TO_TELL);
        if self.groups == 0
            || self.can_compare_state
            || self.do_results_tell
            || (has_read_text && tally.has_seen_a_change())
        {
            let because = "no group of calls that it judges was ever formed";
            return unless_exercised(self.groups, because, "Widen `only`, `except` or `when`.");
        }
        Some(self.noise.as_deref().map(nothing_but_noise).unwrap_or_else(|| {
            Vacancy::new(
                "no result could tell two orders of the calls apart, and nor could the state's `Debug`",
                "Add a getter, or write `#[autotest(view = |s| …)]`.",
            )
        }))
    }
}
