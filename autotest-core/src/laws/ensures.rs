//! A promise about the state before a call, the state after it, and its result.

use super::refusals::{Refusals, unexcused};
use super::{axis, unless_exercised};
use crate::plan::{Answer, Output, Plan, Request, Slot, Stop, Vacancy, Verdict};
use crate::run::{Case, Declaration, Earlier, Exposure, Fork, Judges, Law, Needs, Past, Step, StepResult, Tally};
use std::any::Any;
use std::cell::Cell;
use std::sync::Arc;

/// Once the law is in doubt, a search looks into one false promise in so many. Each look takes dozens of rebuilds.
const LOOKS_ONE_IN: usize = 32;

/// Takes the old state, the new one, the arguments and the result. `None` if the result is not of the expected type.
type OfResult = dyn Fn(&dyn Any, &dyn Any, &dyn Any, &dyn Any) -> Option<bool> + Send + Sync;

/// Takes the same but for the result, and then a copy of the old state and arguments to call it with. Gives the text of
/// the result too.
type OfBorrow =
    dyn Fn(&dyn Any, &dyn Any, &dyn Any, &mut Slot, &mut dyn Any) -> Option<(bool, Option<String>)> + Send + Sync;

#[derive(Clone)]
enum Promise {
    OfResult {
        holds: Arc<OfResult>,
        reads_result: bool,
    },
    /// The result borrows from the state. So the call is made again, on a fork that the result may hold on to.
    OfBorrow(Arc<OfBorrow>),
}

struct Ensures {
    text: &'static str,
    promise: Promise,
    reads_old: bool,
    refusals: Refusals,
    accepted: u64,
    /// Present once the promise has been false of an `old` that cannot be trusted.
    doubt: Option<Vacancy>,
}

impl Declaration {
    pub fn ensures(
        text: &'static str,
        reads_old: bool,
        reads_result: bool,
        holds: impl Fn(&dyn Any, &dyn Any, &dyn Any, &dyn Any) -> Option<bool> + Send + Sync + 'static,
    ) -> Self {
        Self::promising(text, reads_old, Promise::OfResult { holds: Arc::new(holds), reads_result })
    }

    #[allow(clippy::type_complexity, reason = "it is `OfBorrow` with the type of its arguments")]
    pub fn ensures_of_a_borrow<A: 'static>(
        text: &'static str,
        reads_old: bool,
        holds: fn(&dyn Any, &dyn Any, &dyn Any, &mut Slot, A) -> (bool, Option<String>),
    ) -> Self {
        let holds: Arc<OfBorrow> = Arc::new(move |old, new, arguments, slot, own| {
            Some(holds(old, new, arguments, slot, own.downcast_mut::<Option<A>>()?.take()?))
        });
        Self::promising(text, reads_old, Promise::OfBorrow(holds))
    }

    fn promising(text: &'static str, reads_old: bool, promise: Promise) -> Self {
        Self::new(&axis::ENSURES, move |_: &Plan| {
            Ok(Ensures {
                text,
                promise: promise.clone(),
                reads_old,
                refusals: Refusals::default(),
                accepted: 0,
                doubt: None,
            })
        })
    }
}

impl Ensures {
    fn reads_result(&self) -> bool {
        !matches!(self.promise, Promise::OfResult { reads_result: false, .. })
    }

    /// Whether a false promise is the call's fault. A rebuilt `old` has other ids and times than the state really had.
    fn is_to_blame(&mut self, case: &Case, step: &Step) -> Verdict<bool> {
        let needs_old = self.reads_old || matches!(self.promise, Promise::OfBorrow(_));
        if !needs_old || matches!(*case.past().before(step)?, Earlier::Cloned(_)) {
            return Ok(true);
        }
        if self.doubt.is_some() && case.sample(step.since, LOOKS_ONE_IN).is_some_and(|turn| turn > 0) {
            return Ok(false);
        }
        if let (true, Promise::OfResult { holds, .. }) = (case.instance.has_files(), self.promise.clone())
            && Past::optional(|| tells_folders_apart(&*holds, case, step))? == Some(true)
        {
            return self.is_false_in_one_folder(&*holds, case, step);
        }
        let Some(left) = case.sameness(&case.lens, &()).noise()? else { return Ok(true) };
        if let Promise::OfResult { holds, .. } = &self.promise
            && Past::optional(|| is_false_whatever_the_noise(&**holds, case, step))? == Some(true)
        {
            return Ok(true);
        }
        let name = &case.operation(&step.call).name;
        let because =
            format!("it cannot judge `{name}`, as `old` is rebuilt and has noise, which differs in each run: {left}");
        self.doubt = Some(Vacancy::new(because, "Derive `Clone`, so that `old` is the state as it really was."));
        Ok(false)
    }

    /// Asks the promise of a clone and its original, whose paths are the same.
    fn is_false_in_one_folder(&mut self, holds: &OfResult, case: &Case, step: &Step) -> Verdict<bool> {
        let Some(clone) = case.plan().traits.clone else {
            let name = &case.operation(&step.call).name;
            let because =
                format!("it cannot judge `{name}`, as it compares paths and `old` is rebuilt in another folder");
            self.doubt = Some(Vacancy::new(because, "Compare the names of the files, or derive `Clone`."));
            return Ok(false);
        };
        let mut fork = case.past().rebuild(step.since)?;
        let old = clone(fork.state());
        let output = attempt_for_its_result(&mut fork, case, step)?;
        Ok(output.and_then(|output| holds(&*old, fork.state(), step.arguments(), output.result().unwrap_or(&())))
            == Some(false))
    }

    fn holds_of_result(&self, holds: &OfResult, case: &Case, step: &Step, result: &StepResult<'_>) -> Verdict<bool> {
        let holds_from = |old: &dyn Any| holds(old, case.state(), step.arguments(), result.value().unwrap_or(&()));
        let answer = if self.reads_old {
            case.past().ask(step, &|old| Ok(holds_from(old.state())))?
        } else {
            holds_from(case.state())
        };
        answer.map_or_else(
            || {
                Stop::Misuse(format!(
                    "`ensures` cannot see the result of `{}`: it must be of the type that the closure takes and borrow \
                     nothing, and if it holds the next state, that must be `Clone`",
                    case.operation(&step.call).name
                ))
                .raise()
            },
            Ok,
        )
    }
}

fn attempt_for_its_result(fork: &mut Fork, case: &Case, step: &Step) -> Verdict<Option<Output>> {
    fork.attempt_altered(case, &step.call, None, &Request { keeps_result: true, ..Request::default() })
}

/// Makes the step again on rebuilt states. The promise must be false of them each time, and must not tell a state from
/// one that the same calls made.
fn is_false_whatever_the_noise(holds: &OfResult, case: &Case, step: &Step) -> Verdict<Option<bool>> {
    if step.arguments.is_some() && (case.operation(&step.call).reads_state || step.call.takes_a_handle(case.tape())) {
        return Ok(None);
    }
    for _ in 0..case.reruns() {
        let old = case.past().rebuild(step.since)?;
        let mut new = case.past().rebuild(step.since)?;
        let output = attempt_for_its_result(&mut new, case, step)?;
        let Some(output) = output.filter(|output| output.answer != Answer::Err) else { return Ok(None) };
        let twin = case.past().rebuild(case.history.len())?;
        let ask = |old: &Fork| holds(old.state(), new.state(), step.arguments(), output.result().unwrap_or(&()));
        if ask(&old) != Some(false) || ask(&twin) != ask(&new) {
            return Ok(None);
        }
    }
    Ok(Some(true))
}

/// Whether the promise says one thing of a state and itself, and another of that and its twin in another folder.
fn tells_folders_apart(holds: &OfResult, case: &Case, step: &Step) -> Verdict<Option<bool>> {
    let mut new = case.past().rebuild(step.since)?;
    let output = attempt_for_its_result(&mut new, case, step)?;
    let ask = |old: &dyn Any| holds(old, new.state(), step.arguments(), output.as_ref()?.result().unwrap_or(&()));
    Ok(Some(ask(case.state()) != ask(new.state()) && case.sameness(&case.lens, &()).noise()?.is_none()))
}

/// Whether the promise holds and, if not, the text of the result. `None` if the call could not be made again.
fn holds_of_borrow(holds: &OfBorrow, case: &Case, step: &Step) -> Verdict<Option<(bool, Option<String>)>> {
    let first_text = Cell::new(None);
    let holds_from = |old: &Earlier| {
        let mut fork = case.past().fork_of(old)?;
        let Some(mut arguments) = fork.arguments_of(&step.call, case.tape()) else { return Ok(None) };
        let entrance = fork.instance.surroundings.entrance();
        let outcome = entrance
            .enter(|| holds(old.state(), case.state(), step.arguments(), &mut fork.instance.slot, &mut *arguments));
        let Some((holds, text)) = outcome else { return Ok(None) };
        first_text.set(first_text.take().or(text));
        Ok(Some(holds))
    };
    let answer = case.past().experiment(|| case.past().ask(step, &holds_from))?;
    Ok(answer.map(|holds| (holds, first_text.take())))
}

impl Law for Ensures {
    fn judges(&self) -> Judges {
        Judges::Calls
    }

    /// A second call would not meet the faults of the first.
    fn exposure(&self) -> Exposure {
        if matches!(self.promise, Promise::OfBorrow(_)) { Exposure::None } else { Exposure::All }
    }

    fn before(&mut self, _: &Case, _: &Step) -> Needs {
        let is_of_borrow = matches!(self.promise, Promise::OfBorrow(_));
        let past = (self.reads_old || is_of_borrow).into();
        Needs { refusal: true, result: self.reads_result() && !is_of_borrow, past, ..Needs::NOTHING }
    }

    fn after(&mut self, case: &Case, step: &Step, result: &StepResult<'_>) -> Verdict {
        let is_refused = self.refusals.excuses(case, step, result);
        let outcome = match &self.promise {
            _ if step.is_halted() || (is_refused && !self.reads_result()) => None,
            Promise::OfResult { holds, .. } => Some((self.holds_of_result(&**holds, case, step, result)?, None)),
            Promise::OfBorrow(holds) if case.affords_experiment() => holds_of_borrow(&**holds, case, step)?,
            Promise::OfBorrow(_) => None,
        };
        let Some((holds, text)) = outcome else { return Ok(()) };
        self.accepted += u64::from(!is_refused);
        if holds || !self.is_to_blame(case, step)? {
            return Ok(());
        }
        let of_result = text.map(|text| format!(" of the result {text}")).unwrap_or_default();
        unexcused(format!("{} is false{of_result}", self.text), result.is_refused() && !self.reads_result())
    }

    fn forget(&mut self) {
        self.refusals.forget();
    }

    fn exercised(&self) -> u64 {
        self.accepted
    }

    fn is_gap_final(&self) -> bool {
        self.doubt.is_some()
    }

    fn gap(&self, _: &Tally) -> Option<Vacancy> {
        let next =
            "Aim the arguments with `#[with(…)]`, or add a start or an operation after which the call is accepted.";
        self.doubt.clone().or_else(|| unless_exercised(self.accepted, "every call that it judges was refused", next))
    }
}
