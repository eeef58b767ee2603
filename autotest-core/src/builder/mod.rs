//! The public builder: a type's starts, operations and settings. The macros expand to it.

mod laws;
mod returned;

pub use returned::Returned;

use crate::gens::{self, Generator};
use crate::laws::{Declaration, Measure, Reader};
use crate::machine::{Answer, Context, Operation, Plan, Role, Runner, Traits};
use crate::session::{self, Pass};
use crate::trial::Subject;
use crate::{Report, Source, registry};
use std::fmt::Debug;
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
    plan: Plan<S>,
    laws: Vec<laws::Stated<S>>,
}

impl<S: Debug + 'static> AutoTest<S> {
    /// Begins with the value that every case starts from.
    pub fn new(start: impl Fn() -> S + Send + Sync + 'static) -> Self {
        Self::empty(Some(S::fmt)).starting_with(start)
    }

    /// Begins with a generator of start values. Those that break an invariant are drawn again.
    pub fn generated(starts: impl Generator<Value = S> + Send + Sync + 'static) -> Self {
        let mut test = Self::empty(Some(S::fmt));
        let draw = move |source: &mut Source| {
            source.argument("start", Some(S::fmt), |source| gens::try_draw::<_, S>(source, &starts))
        };
        test.plan.add(Operation::generated("start", draw));
        test
    }
}

impl<S: 'static> AutoTest<S> {
    fn empty(debug: Option<crate::debug_text::Formatter<S>>) -> Self {
        let mut plan = Plan::new();
        plan.traits.debug = debug;
        Self { plan, laws: Vec::new() }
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
        self.plan.traits.eq = Some(S::eq);
        self
    }

    /// Keeps earlier states by cloning them. Otherwise they are rebuilt by making the same calls again.
    pub fn cloneable(mut self) -> Self
    where
        S: Clone,
    {
        self.plan.traits.clone = Some(S::clone);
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
        self.add(
            name,
            false,
            move |_, source| draw(source, &arguments),
            move |state, arguments, _| call(state, arguments),
        )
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
        self.add(
            name,
            false,
            move |_, source| draw(source, &arguments),
            move |state, arguments, context| context.block_on(call(state, arguments)),
        )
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
        self.add(
            name,
            true,
            move |state, source| draw(source, &arguments(state?)),
            move |state, arguments, _| call(state, arguments),
        )
    }

    fn add<A: 'static, R: Returned>(
        mut self,
        name: &str,
        reads_state: bool,
        draw: impl Fn(Option<&S>, &mut Source) -> Option<A> + Send + Sync + 'static,
        call: impl Fn(&mut S, A, &Context) -> R + Send + Sync + 'static,
    ) -> Self {
        if self.plan.operations.iter().any(|known| known.name == name) {
            self.plan.problems.push(format!("two operations are named `{name}`. Give each a name of its own"));
        }
        let perform = move |slot: &mut Option<S>, arguments, context: &mut Context| {
            let result = call(crate::support::present(slot.as_mut()), arguments, context);
            let answer = result.answer();
            context.tell(&result, Some(R::fmt));
            if context.wants_result {
                context.result = Some(Box::new(result));
            }
            answer
        };
        self.plan.add(Operation { reads_state, ..Operation::new(name, Role::Method, draw, |_, _| true, perform) });
        self
    }

    /// Says how virtual time passes.
    pub fn clock(mut self, advance: impl Fn(&mut S, Duration) + Send + Sync + 'static) -> Self {
        self.plan.add(Operation::clock("wait", move |slot, (duration,), _| {
            slot.iter_mut().for_each(|state| advance(state, duration));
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
        self.plan.events = crate::support::events(move |state, from, visit| {
            log(state).iter().skip(from).for_each(|event| visit(event))
        });
        self
    }

    /// The same for a log that has to be copied out, such as one behind a lock.
    pub fn copied_events<E: Debug + 'static>(mut self, log: impl Fn(&S) -> Vec<E> + Send + Sync + 'static) -> Self {
        self.plan.events = crate::support::events(move |state, from, visit| {
            log(state).iter().skip(from).for_each(|event| visit(event))
        });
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
        self.plan.settings.extremes_fail = true;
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
    fn outcomes(mut self, remembers: bool) -> impl Iterator<Item = Result<Pass, Report>> {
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
        self.laws.into_iter().map(move |law| {
            let (plan, declaration) = (plan.clone(), Arc::new(law.declaration));
            let (about, settings) = (declaration.about.clone(), plan.settings);
            let factory = Arc::new(move |pulse| -> Result<Box<dyn Subject>, String> {
                Ok(Box::new(Runner::new(plan.clone(), declaration.clone(), pulse)?))
            });
            session::examine(about, settings, factory, remembers)
        })
    }

    /// The type as its `#[autotest]` blocks describe it, with one law.
    #[doc(hidden)]
    pub fn annotated(declaration: Declaration<S>) -> Self {
        let plan = registry::plan_of().unwrap_or_else(|| {
            let mut plan = Plan::new();
            plan.problems.push("its block was not registered, as this platform runs no code before `main`".to_owned());
            plan
        });
        Self { plan, laws: vec![laws::Stated::of(declaration)] }
    }
}

#[inline(always)]
fn draw<G: Generator<Value: Debug + 'static>>(source: &mut Source, generator: &G) -> Option<G::Value> {
    let debug: crate::debug_text::Formatter<G::Value> = if G::IS_TUPLE { without_parentheses } else { G::Value::fmt };
    source.argument("its argument", Some(debug), |source| gens::try_draw::<G, G::Value>(source, generator))
}

fn without_parentheses<T: Debug>(tuple: &T, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
    let text = format!("{tuple:?}");
    out.write_str(text[1..text.len() - 1].trim_end_matches(','))
}

fn measure<S: 'static, V: Debug + PartialEq + 'static>(
    text: &'static str,
    read: impl Fn(&S) -> V + Send + Sync + 'static,
) -> Measure<V, impl Reader<S, V>> {
    let mut measure = Measure::new(text, move |state: &S, _: &dyn std::any::Any| read(state));
    measure.traits = Traits { debug: Some(V::fmt), eq: Some(V::eq), clone: None };
    measure
}
