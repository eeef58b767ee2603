//! Overlapping calls give what the same calls give one at a time, in some order. The type is its own reference.

use super::{axis, unless_exercised};
use crate::host::{Skip, panics};
use crate::plan::{Answer, Exhibit, Failure, Plan, Reply, Stop, Vacancy, Verdict};
use crate::run::{Case, Declaration, Exposure, Fork, Judges, Law, Record, Step, StepKind, StepResult, Tally, orders};
use std::collections::BTreeSet;

/// How many ways to order the groups of a case are tried before it is given up.
const MOST_TRIES: usize = 400;
/// How many of them a report shows.
const MOST_SHOWN: usize = 6;

/// One entry of the history.
struct Observed {
    /// What its calls gave, if the law judges them.
    replies: Option<Vec<Reply>>,
    /// The orders that its calls could have had, and the one that explains the case so far.
    orders: Vec<Vec<usize>>,
    order: usize,
    first_line: usize,
}

/// An instance that has gone through some of the history one call at a time.
struct Witness {
    instance: Fork,
    replies: Vec<Option<Vec<Reply>>>,
}

#[derive(Default)]
struct Linearizable {
    seen: Vec<Observed>,
    witness: Option<Witness>,
    groups: u64,
    /// A result or a state that could have differed has been compared.
    has_compared: bool,
    /// The operations whose results, in a group, had no `Debug`.
    opaque: BTreeSet<String>,
}

impl Declaration {
    pub fn linearizable() -> Self {
        Self::new(&axis::LINEARIZABILITY, |_: &Plan| Ok(Linearizable::default()))
    }
}

impl Witness {
    fn new(case: &Case) -> Verdict<Self> {
        Ok(Self { instance: case.past().rebuild(1)?, replies: vec![None] })
    }

    /// Goes through the next entry. False if it cannot.
    fn advance(&mut self, case: &Case, seen: &[Observed]) -> Verdict<bool> {
        let at = self.replies.len();
        let replies = match &case.history[at] {
            Record::Call(_) | Record::Group(_) => self.instance.in_turn(case, &seen[at].orders[seen[at].order])?,
            _ => self.instance.catch_up(case, at + 1).map(|()| Some(Vec::new()))?,
        };
        let is_possible = replies.is_some();
        self.replies.push(replies);
        Ok(is_possible)
    }

    /// Catches up with the case, and gives the first entry that it does not explain.
    fn mismatch(&mut self, case: &Case, seen: &[Observed]) -> Verdict<Option<usize>> {
        for at in self.replies.len()..seen.len() {
            // In an order that the case did not have, a later call may well be one that nobody would have made.
            let is_possible = panics::catch(|| self.advance(case, seen)).unwrap_or(Ok(false))?;
            let ours = self.replies.get(at).and_then(Option::as_ref);
            if !is_possible
                || seen[at].replies.as_ref().zip(ours).is_some_and(|(theirs, ours)| !are_alike(theirs, ours))
            {
                return Ok(Some(at));
            }
        }
        let differs = is_comparable(case) && !case.lens.same(case.state(), self.instance.state(), &());
        Ok(differs.then_some(seen.len() - 1))
    }

    /// What it gave from the first group on, in words.
    fn account(&self, case: &Case, seen: &[Observed]) -> String {
        let mut calls = Vec::new();
        for (entry, replies) in seen.iter().zip(&self.replies).skip_while(|(entry, _)| entry.orders.len() == 1) {
            for &member in &entry.orders[entry.order] {
                let gave = replies
                    .as_ref()
                    .and_then(|replies| replies.get(member))
                    .map_or(Some("is ruled out"), |reply| reply.shown());
                calls.push(format!(
                    "call {}{}",
                    entry.first_line + member,
                    gave.map(|gave| format!(" -> {gave}")).unwrap_or_default()
                ));
            }
        }
        let is_whole = case.lens.can_compare() && self.replies.len() == seen.len();
        calls.extend(is_whole.then(|| format!("leaving {}", case.lens.text(self.instance.state(), &()).line)));
        calls.join(", ")
    }
}

fn is_comparable(case: &Case) -> bool {
    case.lens.can_compare() && case.lens.same(case.state(), case.state(), &())
}

/// Whether a reply says more than that the call has ended well.
fn tells_something(reply: &Reply) -> bool {
    matches!(reply.answer, Answer::Err | Answer::None) || reply.shown().is_some_and(|text| text != "Ok(())")
}

fn are_alike(a: &[Reply], b: &[Reply]) -> bool {
    a.iter().zip(b).all(|(a, b)| a.answer == b.answer && a.shown() == b.shown())
}

impl Linearizable {
    /// Moves on to the next way to order the groups that could change the entry at `mismatch`. False if there is none.
    fn reorder(&mut self, mismatch: usize) -> bool {
        let Some(at) = self.seen[..=mismatch].iter().rposition(|entry| entry.order + 1 < entry.orders.len()) else {
            return false;
        };
        self.seen[at].order += 1;
        self.seen[at + 1..].iter_mut().for_each(|entry| entry.order = 0);
        true
    }

    fn note_what_is_compared(&mut self, case: &Case) {
        let replies = self.seen.last().and_then(|last| last.replies.as_deref()).unwrap_or_default();
        self.has_compared = self.has_compared || replies.iter().any(tells_something) || is_comparable(case);
        if let Some(Record::Group(calls)) = case.history.last() {
            let opaque = calls.iter().zip(replies).filter(|(_, reply)| reply.text.is_none());
            self.opaque.extend(opaque.map(|(call, _)| case.plan().operations.all[call.operation].name.to_string()));
        }
    }

    /// Looks for an order that explains the case.
    fn explain(&mut self, case: &Case) -> Verdict {
        if let Some(mut witness) = self.witness.take()
            && witness.mismatch(case, &self.seen)?.is_none()
        {
            self.witness = Some(witness);
            return Ok(());
        }
        self.seen.iter_mut().for_each(|entry| entry.order = 0);
        let mut accounts = Vec::new();
        for _ in 0..MOST_TRIES {
            let mut witness = Witness::new(case)?;
            let Some(mismatch) = witness.mismatch(case, &self.seen)? else {
                self.witness = Some(witness);
                return Ok(());
            };
            accounts.extend(
                (self.seen[0].first_line > 0 && accounts.len() < MOST_SHOWN).then(|| witness.account(case, &self.seen)),
            );
            if !self.reorder(mismatch) {
                self.require_repeatable(case, &witness)?;
                let detail = "no order of the same calls, made one at a time, gives what these gave".to_owned();
                return Failure::of_law(detail).row("One at a time", Exhibit::Block(accounts)).raise();
            }
        }
        Stop::Discarded(Skip::Because("its groups could be ordered in too many ways")).raise()
    }

    /// A reference that gives random ids or real times can explain nothing.
    fn require_repeatable(&self, case: &Case, witness: &Witness) -> Verdict {
        let mut again = Witness::new(case)?;
        again.mismatch(case, &self.seen)?;
        let replies = witness.replies.iter().zip(&again.replies).all(|pair| match pair {
            (Some(a), Some(b)) => are_alike(a, b),
            (a, b) => a.is_some() == b.is_some(),
        });
        let (ours, theirs) = (witness.instance.state(), again.instance.state());
        if replies && (!case.lens.same(ours, ours, &()) || case.lens.same(ours, theirs, &())) {
            Ok(())
        } else {
            case.sameness(&case.lens, &()).unrepeatable()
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
        self.seen.clear();
        self.after_other(case, step, result)
    }

    fn after_other(&mut self, case: &Case, step: &Step, _: &StepResult<'_>) -> Verdict {
        for record in &case.history[self.seen.len()..] {
            let first_line = step.call.line.unwrap_or(0);
            self.seen.push(Observed { replies: None, orders: orders(record.calls().len()), order: 0, first_line });
        }
        Ok(())
    }

    fn after(&mut self, case: &Case, step: &Step, result: &StepResult<'_>) -> Verdict {
        self.after_other(case, step, result)?;
        if let Some(last) = self.seen.last_mut() {
            last.replies = Some(result.replies.to_vec());
        }
        if self.seen.iter().all(|entry| entry.orders.len() == 1) {
            return Ok(());
        }
        self.groups += u64::from(matches!(step.kind, StepKind::Group { .. }));
        self.note_what_is_compared(case);
        case.past().experiment(|| self.explain(case))
    }

    fn forget(&mut self) {
        self.witness = None;
    }

    fn exercised(&self) -> u64 {
        if self.has_compared { self.groups } else { 0 }
    }

    fn warnings(&self) -> Vec<String> {
        let warning = |name| format!("the result of `{name}` is not compared, as it has no `Debug`.");
        self.opaque.iter().map(warning).collect()
    }

    fn gap(&self, _: &Tally) -> Option<Vacancy> {
        if self.groups > 0 && !self.has_compared {
            return Some(Vacancy::new(
                "no call gave a result to compare, and the state cannot be compared",
                "Add a getter whose result has `Debug`, or write `#[autotest(view = |s| …)]`.",
            ));
        }
        unless_exercised(
            self.groups,
            "no group of calls that it judges was ever formed",
            "Widen `only`, `except` or `when`.",
        )
    }
}
