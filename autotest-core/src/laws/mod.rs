//! The laws. Each either watches the steps of a case, or runs an experiment from the state that a step reached.

pub(crate) mod atomic;
pub(crate) mod axis;
pub(crate) mod confluent;
pub(crate) mod conserves;
pub(crate) mod ensures;
pub(crate) mod events;
pub(crate) mod idempotent;
pub(crate) mod invariant;
mod measure;
pub(crate) mod monotonic;
pub(crate) mod never_panics;
pub(crate) mod reorder;
mod scope;
pub(crate) mod transitions;

pub use measure::{Measure, Reader};
pub(crate) use scope::Reach;
pub use scope::Scope;

use crate::machine::{Answer, Case, Lens, Plan, Sprint};
use crate::session::About;
use crate::trial::{Failure, Vacancy, Verdict};
use axis::Axis;
use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

/// What a law asks of the runner. Whatever it does not ask for costs nothing.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Needs {
    /// It judges states and not moves, so `when` is asked of the state after a call.
    pub judges_states: bool,
    /// It is shown the steps that it does not judge too.
    pub every_step: bool,
    /// It is vacuous until each constructor has given a value.
    pub every_constructor: bool,
    /// On a block, it judges waits as well as calls.
    pub waits: bool,
    /// Its verdict depends on whether a call changed the state,
    pub change: bool,
    /// or on whether a `None` did.
    pub refusals: bool,
    pub result: bool,
    /// How many of the states before judged calls it goes back to.
    pub checkpoints: usize,
    /// Its verdict rests on snapshots or clones of the state.
    pub copies: bool,
    /// It makes recorded calls again.
    pub experiments: bool,
    /// Each judged call comes with a wait to repeat it after.
    pub delay: bool,
    /// Right after a judged call, [`Law::before`] has nothing to do.
    pub carries_over: bool,
}

pub(crate) trait Law<S> {
    fn needs(&self) -> Needs;

    /// A case has its start value.
    fn start(&mut self, _case: &mut Case<S>) -> Verdict {
        Ok(())
    }

    /// A judged step is about to be taken.
    fn before(&mut self, _case: &mut Case<S>) {}

    /// Waits that would end at a moment of interest.
    fn aims(&self, _now: Duration) -> Vec<Duration> {
        Vec::new()
    }

    /// Lets a wait pass, or as much of it as the case has patience for.
    fn wait(&mut self, case: &mut Case<S>, duration: Duration) -> Verdict {
        let mut patience = case.patience;
        case.wait(duration, &mut |_, _| {
            patience = patience.saturating_sub(1);
            patience > 0
        })
    }

    fn after(&mut self, case: &mut Case<S>) -> Verdict;

    /// No law overrides this. It is here so that the loop is compiled for each law, with the law's check inside it.
    fn sprint(&mut self, case: &mut Case<S>, sprint: Sprint<'_, S>) -> Verdict<bool> {
        sprint.run(self, case)
    }

    /// The last step has been taken.
    fn finish(&mut self, _case: &mut Case<S>) -> Verdict {
        Ok(())
    }

    /// How often the law has really been at risk.
    fn exercised(&self) -> u64;

    /// What has never happened that must.
    fn gap(&self) -> Option<Vacancy>;
}

/// A closure over a state and the arguments of the judged call.
pub(crate) type Predicate<S> = Arc<dyn Fn(&S, &dyn Any) -> bool + Send + Sync>;

type Maker<S> = Box<dyn Fn(&Plan<S>) -> Result<Box<dyn Law<S>>, String> + Send + Sync>;

/// A law as the user wrote it.
pub struct Declaration<S> {
    pub about: About,
    pub scope: Scope,
    /// Whether one of its expressions names an argument of the method.
    pub reads_arguments: bool,
    pub(crate) when: Option<Predicate<S>>,
    /// Makes the law, with nothing counted yet, or says why it cannot judge this type.
    pub(crate) make: Maker<S>,
}

impl<S: 'static> Declaration<S> {
    fn new<L: Law<S> + 'static>(
        axis: &'static Axis,
        make: impl Fn(&Plan<S>) -> Result<L, String> + Send + Sync + 'static,
    ) -> Self {
        Self {
            about: About::new(axis),
            scope: Scope::Block { only: Vec::new(), except: Vec::new() },
            reads_arguments: false,
            when: None,
            make: Box::new(move |plan| Ok(Box::new(make(plan)?))),
        }
    }

    pub fn when(&mut self, holds: impl Fn(&S, &dyn Any) -> bool + Send + Sync + 'static) {
        self.when = Some(Arc::new(holds));
    }
}

/// The lens that a law compares through: its own part, or the whole state.
fn comparing<S: 'static>(part: &Option<Arc<dyn Lens<S>>>, plan: &Plan<S>) -> Result<Arc<dyn Lens<S>>, String> {
    Some(part.clone().unwrap_or_else(|| plan.lens())).filter(|lens| lens.can_compare()).ok_or_else(|| {
        let name = Plan::<S>::type_name();
        format!(
            "this law compares states of `{name}`. Give it `PartialEq` (and on the builder, call `comparable`), or a \
             `view` whose value has it"
        )
    })
}

/// Tells refusals from accepted calls, for a law that excuses refusals.
///
/// Without `PartialEq`, only `Debug` says that a `None` changed nothing, and it may leave the change out. So it is not
/// believed of an operation whose `None` has come with a change earlier in the case, as that of a map's `insert` does.
#[derive(Default)]
struct Refusals {
    changed_with_none: Vec<usize>,
}

impl Refusals {
    fn forget(&mut self) {
        self.changed_with_none.clear();
    }

    /// Whether the latest call was refused. Ask it of every judged call.
    #[inline(always)]
    fn excuses<S>(&mut self, case: &Case<S>) -> bool {
        let step = &case.step;
        if !matches!(step.answer, Answer::None) || case.lens.can_compare() {
            return step.is_refused();
        }
        let is_known = self.changed_with_none.contains(&step.operation);
        if step.changed && !is_known {
            self.changed_with_none.push(step.operation);
        }
        !step.changed && !is_known
    }
}

/// The failure of a call that was not excused. Where it looked refused, this says why it was judged.
fn unexcused(detail: String, looked_refused: bool) -> Verdict {
    let next = "This `None` counts as accepted, as an earlier one came with a change and `Debug` may hide another. If it \
                is a refusal, derive `PartialEq` or write `#[autotest(view = |s| …)]`.";
    Failure { advice: looked_refused.then_some(next), ..Failure::of_law(detail) }.raise()
}

/// The vacancy of a law that has been exercised `times` times.
fn unless_exercised(times: u64, because: &str, next: &str) -> Option<Vacancy> {
    (times == 0).then(|| Vacancy { because: because.to_owned(), next: next.to_owned() })
}

/// The advice for a law whose calls never did anything.
const MAKE_IT_CHANGE: &str = "Add a start or an operation that gives the call something to do, or aim its arguments with \
    `#[with(…)]`. If `Debug` and `PartialEq` do not show the change, write `#[autotest(view = |s| …)]`.";
