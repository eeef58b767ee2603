//! The public builder: a type's starts, operations and settings.

mod laws;
mod models;
mod refinements;
mod returned;

pub use returned::Returned;

use crate::draw::Source;
use crate::draw::effects::awaited;
use crate::gens::{self, Generator};
use crate::host::debug_text::Formatter;
use crate::plan::{
    Answer, Cancellation, Context, Extremes, Measure, Operation, Plan, Role, Shower, Slot, Traits, cast,
};
use crate::report::Report;
use crate::session::{self, Success};
use crate::sketch::Term;
use std::any::{Any, TypeId, type_name};
use std::fmt::Debug;
use std::marker::PhantomData;
use std::sync::Arc;
use std::time::Duration;

/// States laws about a type without attributes, which also serves types from other crates.
///
/// Name a start, add operations, add laws, and end with [`run`](Self::run) or [`check`](Self::check). A method that
/// refines a law, such as [`when`](Self::when), applies to the law added last.
///
/// The search runs on a thread of its own, so closures and generators must be `Send`, `Sync` and `'static`. The state
/// need not be `Send` or `Sync`.
#[must_use = "nothing is tested until `run` or `check` is called"]
pub struct AutoTest<S: 'static> {
    plan: Plan,
    laws: Vec<laws::Stated>,
    /// Whether the operation added last is async.
    ends_in_async: bool,
    state: PhantomData<fn(S) -> S>,
}

impl<S: Debug + 'static> AutoTest<S> {
    /// Begins with the value that every case starts from.
    pub fn new(start: impl Fn() -> S + Send + Sync + 'static) -> Self {
        Self::empty(Some(Traits::shower::<S>())).starting_with(start)
    }

    /// Begins with a generator of start values. Those that break an invariant are drawn again.
    pub fn generated(starts: impl Generator<Value = S> + Send + Sync + 'static) -> Self {
        let mut test = Self::empty(Some(Traits::shower::<S>()));
        let draw = move |source: &mut Source| {
            source.argument(
                "start",
                Some(S::fmt),
                |_, _| Term::Unknown,
                |source| gens::try_draw::<_, S>(source, &starts),
            )
        };
        test.plan.add(Operation::generated("start", draw));
        test
    }
}

impl<S: 'static> AutoTest<S> {
    fn empty(debug: Option<Shower>) -> Self {
        let mut plan = Plan::new(TypeId::of::<S>(), type_name::<S>());
        plan.traits = Traits::of::<S>(debug, None, None);
        Self { plan, laws: Vec::new(), ends_in_async: false, state: PhantomData }
    }

    fn starting_with(mut self, start: impl Fn() -> S + Send + Sync + 'static) -> Self {
        self.plan.start_as(Operation::fixed("start", start));
        self
    }

    /// Begins with a start value that has no `Debug`, and the [`view`](Self::view) to show it by.
    pub fn viewed<V: Debug + PartialEq + 'static>(
        start: impl Fn() -> S + Send + Sync + 'static,
        view: impl Fn(&S) -> V + Send + Sync + 'static,
    ) -> Self {
        Self::empty(None).starting_with(start).view(view)
    }

    /// Shows and compares states by what `view` returns.
    pub fn view<V: Debug + PartialEq + 'static>(mut self, view: impl Fn(&S) -> V + Send + Sync + 'static) -> Self {
        self.plan.view = Some(measure("the view", view).lens());
        self
    }

    /// Compares states with their `PartialEq`. Laws that compare whole states need this or a view.
    pub fn comparable(mut self) -> Self
    where
        S: PartialEq,
    {
        self.plan.traits.eq = Some(Traits::comparer::<S>());
        self
    }

    /// Keeps earlier states by cloning them. Otherwise they are rebuilt by making the same calls again.
    pub fn cloneable(mut self) -> Self
    where
        S: Clone,
    {
        self.plan.traits.clone = Some(Traits::cloner::<S>());
        self
    }

    /// Adds an operation. `arguments` is one generator, a tuple of them, or `()`.
    pub fn operation<G, R>(
        self,
        name: &str,
        arguments: G,
        call: impl Fn(&mut S, G::Value) -> R + Send + Sync + 'static,
    ) -> Self
    where
        G: Generator<Value: Debug + 'static> + Send + Sync + 'static,
        R: Returned,
    {
        self.add(name, false, move |_, source| draw(source, &arguments), call)
    }

    /// Adds an operation whose future is awaited.
    pub fn async_operation<G, R>(
        self,
        name: &str,
        arguments: G,
        call: impl AsyncFn(&mut S, G::Value) -> R + Send + Sync + 'static,
    ) -> Self
    where
        G: Generator<Value: Debug + 'static> + Send + Sync + 'static,
        R: Returned,
    {
        let call = move |state: &mut S, arguments| awaited(call(state, arguments));
        Self { ends_in_async: true, ..self.add(name, false, move |_, source| draw(source, &arguments), call) }
    }

    /// Adds an operation whose arguments depend on the state. An empty range or list skips the call.
    pub fn operation_with<G, R>(
        self,
        name: &str,
        arguments: impl Fn(&S) -> G + Send + Sync + 'static,
        call: impl Fn(&mut S, G::Value) -> R + Send + Sync + 'static,
    ) -> Self
    where
        G: Generator<Value: Debug + 'static> + 'static,
        R: Returned,
    {
        self.add(name, true, move |state, source| draw(source, &arguments(cast(state))), call)
    }

    fn add<A: 'static, R: Returned>(
        mut self,
        name: &str,
        reads_state: bool,
        draw: impl Fn(&dyn Any, &mut Source) -> Option<A> + Send + Sync + 'static,
        call: impl Fn(&mut S, A) -> R + Send + Sync + 'static,
    ) -> Self {
        if self.plan.operations.all.iter().any(|known| known.name == name) {
            self.plan.problems.push(format!("two operations are named `{name}`. Give each a name of its own"));
        }
        let perform = move |slot: &mut Slot, arguments, context: &mut Context| {
            let result = call(slot.get_mut(), arguments);
            let answer = result.answer();
            context.tell(Some(&result));
            if context.request.keeps_result {
                context.keep(result);
            }
            answer
        };
        self.plan.add(Operation { reads_state, ..Operation::of(name, Role::Method, draw, None, perform) });
        Self { ends_in_async: false, ..self }
    }

    /// Lets the operation added last, which must be async, be cancelled wherever it is suspended.
    pub fn cancel(mut self) -> Self {
        match self.plan.operations.all.last_mut().filter(|_| self.ends_in_async) {
            Some(operation) => operation.cancellation = Some(Cancellation::OfMethod),
            None => self.plan.problems.push("`cancel` must come right after an `async_operation`".to_owned()),
        }
        self
    }

    /// Says how the value comes back from what is durable. It runs between calls, and after a call is crashed.
    pub fn restart<R: Returned>(self, name: &str, restart: impl Fn(&mut S) -> R + Send + Sync + 'static) -> Self {
        let mut test = self.add(name, false, |_, _| Some(()), move |state, ()| restart(state));
        test.plan.operations.all.last_mut().into_iter().for_each(|operation| operation.role = Role::Restart);
        test
    }

    /// Says how virtual time passes.
    pub fn clock(mut self, advance: impl Fn(&mut S, Duration) + Send + Sync + 'static) -> Self {
        self.plan.add(Operation::clock("wait", move |slot, (duration,), _| {
            advance(slot.get_mut(), duration);
            Answer::Done
        }));
        self
    }

    /// Runs each case on a tokio runtime of its own, whose clock is paused.
    #[cfg(feature = "tokio")]
    pub fn tokio(mut self) -> Self {
        self.plan.settings.tokio = true;
        self
    }

    /// Says where the events are. `log` gives every event so far, oldest first.
    pub fn events<E: Debug + 'static>(mut self, log: impl Fn(&S) -> &[E] + Send + Sync + 'static) -> Self {
        self.plan.events(move |state, from, visit| log(cast(state)).iter().skip(from).for_each(|event| visit(event)));
        self
    }

    /// The same for a log that has to be copied out, such as one behind a lock.
    pub fn copied_events<E: Debug + 'static>(mut self, log: impl Fn(&S) -> Vec<E> + Send + Sync + 'static) -> Self {
        self.plan.events(move |state, from, visit| log(cast(state)).iter().skip(from).for_each(|event| visit(event)));
        self
    }

    /// Offers numbers that matter to the code, and their neighbours. The macros find these by themselves.
    pub fn constants(mut self, numbers: impl IntoIterator<Item = i128>) -> Self {
        numbers.into_iter().for_each(|number| self.plan.constants().add_number(number));
        self
    }

    /// Sets the number of cases for each law. The default is 1,000.
    pub fn cases(mut self, cases: u64) -> Self {
        self.plan.settings.cases = Some(cases);
        self.refuse_zero(cases == 0, "cases")
    }

    /// Sets the most calls in a case. The default is 64.
    pub fn steps(mut self, steps: usize) -> Self {
        self.plan.settings.steps = Some(steps);
        self.refuse_zero(steps == 0, "steps")
    }

    /// Sets how much real time one call may take. The default is 30 seconds.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.plan.settings.timeout = Some(timeout);
        self.refuse_zero(timeout.is_zero(), "timeout")
    }

    fn refuse_zero(mut self, is_zero: bool, setting: &str) -> Self {
        self.plan.problems.extend(is_zero.then(|| format!("`{setting}` must be more than zero")));
        self
    }

    /// Makes an overflow at an extreme number a failure. Otherwise such a case is set aside with a warning.
    pub fn extremes_fail(mut self) -> Self {
        self.plan.settings.extremes = Extremes::Fail;
        self
    }

    /// Draws no extreme numbers.
    pub fn extremes_off(mut self) -> Self {
        self.plan.settings.extremes = Extremes::Off;
        self
    }

    /// Tries to break each law, and prints how it went.
    ///
    /// # Panics
    ///
    /// With the report, if a law fails.
    #[track_caller]
    pub fn run(self) {
        session::conclude(self.outcomes(true));
    }

    /// Tries to break each law, and prints nothing.
    ///
    /// # Errors
    ///
    /// The report of the first law that fails.
    #[track_caller]
    pub fn check(self) -> Result<(), Report> {
        self.outcomes(false).try_for_each(|outcome| outcome.map(drop))
    }

    #[track_caller]
    fn outcomes(mut self, remembers: bool) -> impl Iterator<Item = Result<Success, Report>> {
        if self.laws.is_empty() {
            self.plan
                .problems
                .push("no law was stated, so there is nothing to test. Add one, such as `never_panics`".to_owned());
            self = self.never_panics("(no law)");
        }
        for law in &self.laws {
            if let (Some(holds), when) = (law.condition.clone(), law.declaration.when.clone()) {
                self.plan
                    .valid_if(move |state| when.as_ref().is_some_and(|when| !when(state, &())) || holds(state, &()));
            }
        }
        let plan = Arc::new(self.plan.finished());
        self.laws.into_iter().map(move |law| law.declaration.over(&plan).examine(remembers))
    }
}

fn draw<G: Generator<Value: Debug + 'static>>(source: &mut Source, generator: &G) -> Option<G::Value> {
    let debug: Formatter<G::Value> = if G::IS_TUPLE { without_parentheses } else { G::Value::fmt };
    source.argument(
        "its argument",
        Some(debug),
        |_, _| Term::Unknown,
        |source| gens::try_draw::<G, G::Value>(source, generator),
    )
}

fn without_parentheses<T: Debug>(tuple: &T, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
    let text = format!("{tuple:?}");
    out.write_str(text[1..text.len() - 1].trim_end_matches(','))
}

/// What `read` gives, which reports call by these `words`.
fn measure<S: 'static, V: Debug + PartialEq + 'static>(
    words: &'static str,
    read: impl Fn(&S) -> V + Send + Sync + 'static,
) -> Measure<V> {
    let traits = Traits::of::<V>(Some(Traits::shower::<V>()), Some(Traits::comparer::<V>()), None);
    Measure::of(words, move |state, _| read(cast(state))).with(traits)
}
