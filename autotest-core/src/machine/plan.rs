//! All that is known of a type: its starts, operations and settings, gathered from its blocks or from the builder.

use super::{Answer, Lens, Operation, Role, Traits, Whole};
use crate::gens::{self, Generator};
use crate::source::Constants;
use crate::{Source, hash};
use std::any::{Any, TypeId};
use std::fmt::Debug;
use std::sync::Arc;
use std::time::Duration;

/// An entry of an event log.
pub trait Event: Any + Debug {}
impl<T: Any + Debug> Event for T {}

/// Visits a state's events from a position on.
pub type Events<S> = Arc<dyn Fn(&S, usize, &mut dyn FnMut(&dyn Event)) + Send + Sync>;

type Validity<S> = Box<dyn Fn(&S) -> bool + Send + Sync>;

#[derive(Debug, Clone, Copy, Default)]
pub struct Settings {
    pub cases: Option<u64>,
    pub steps: Option<usize>,
    pub timeout: Option<Duration>,
    pub extremes_fail: bool,
    pub tokio: bool,
}

pub struct Plan<S> {
    pub traits: Traits<S>,
    pub settings: Settings,
    pub(crate) constants: Arc<Constants>,
    pub events: Option<Events<S>>,
    pub view: Option<Arc<dyn Lens<S>>>,
    /// The type's `Default` and `Generate`.
    pub default: Option<fn() -> S>,
    pub generate: Option<fn(&mut Source) -> S>,
    pub(crate) starts: Vec<Operation<S>>,
    pub(crate) operations: Vec<Operation<S>>,
    /// What tapes call the starts and the operations.
    pub(crate) start_names: Vec<u32>,
    pub(crate) operation_names: Vec<u32>,
    /// The methods that cannot be called, and why.
    pub(crate) uncallable: Vec<(&'static str, &'static str)>,
    /// The same for functions that make or seem to change a value, and are not operations.
    pub(crate) passed_over: Vec<(&'static str, &'static str)>,
    uncallable_starts: Vec<(&'static str, &'static str)>,
    /// The names of all other methods, which `except` may mention.
    pub(crate) others: Vec<&'static str>,
    pub(crate) wanted: Vec<TypeId>,
    pub(crate) problems: Vec<String>,
    validity: Vec<Validity<S>>,
    given_start: Option<Operation<S>>,
    spelled: Vec<(&'static str, &'static str)>,
}

impl<S: 'static> Plan<S> {
    pub(crate) fn new() -> Self {
        Self {
            traits: Traits::NONE,
            settings: Settings::default(),
            constants: Arc::default(),
            events: None,
            view: None,
            default: None,
            generate: None,
            starts: Vec::new(),
            operations: Vec::new(),
            start_names: Vec::new(),
            operation_names: Vec::new(),
            uncallable: Vec::new(),
            passed_over: Vec::new(),
            uncallable_starts: Vec::new(),
            others: Vec::new(),
            wanted: Vec::new(),
            problems: Vec::new(),
            validity: Vec::new(),
            given_start: None,
            spelled: Vec::new(),
        }
    }

    /// The plan that a registered block is handed.
    pub fn of(plan: &mut dyn Any) -> &mut Self {
        plan.downcast_mut().expect("blocks are registered by type")
    }

    pub fn constants(&mut self) -> &mut Constants {
        Arc::make_mut(&mut self.constants)
    }

    pub fn add(&mut self, operation: Operation<S>) {
        if operation.role < Role::Method { &mut self.starts } else { &mut self.operations }.push(operation);
    }

    pub fn cannot_call(&mut self, name: &'static str, why: &'static str) {
        self.uncallable.push((name, why));
    }

    pub fn cannot_start(&mut self, name: &'static str, why: &'static str) {
        self.uncallable_starts.push((name, why));
        self.others.push(name);
    }

    pub fn passes_over(&mut self, name: &'static str, why: &'static str) {
        self.passed_over.push((name, why));
        self.others.push(name);
    }

    pub fn leaves_alone(&mut self, name: &'static str) {
        self.others.push(name);
    }

    /// Notes that some argument is a `T`, so that returned ones are kept.
    pub fn wants<T: ?Sized + 'static>(&mut self) {
        if !self.wanted.contains(&TypeId::of::<T>()) {
            self.wanted.push(TypeId::of::<T>());
        }
    }

    /// Adds a condition that generated starts must meet.
    pub fn valid_if(&mut self, holds: impl Fn(&S) -> bool + Send + Sync + 'static) {
        self.validity.push(Box::new(holds));
    }

    /// Replaces the constructors, `Default` and `Generate`.
    pub fn start_as(&mut self, start: Operation<S>) {
        self.given_start = Some(start);
    }

    pub fn start_from<G: Generator<Value = S>>(&mut self, generator: impl Fn() -> G + Send + Sync + 'static) {
        let debug = self.traits.debug;
        let draw = move |source: &mut Source| {
            // To build a value of the type would take this very start.
            source.argument("start", debug, |source| {
                source.within::<S, _>(|source| gens::try_draw::<_, S>(source, &generator()))
            })
        };
        self.given_start = Some(Operation::generated("start", draw));
    }

    /// Notes how a block spells a setting, to catch another block that disagrees.
    pub fn spells(&mut self, setting: &'static str, value: &'static str) {
        match self.spelled.iter().find(|known| known.0 == setting) {
            Some((_, other)) if *other != value => self.problems.push(format!(
                "two `#[autotest]` blocks of `{}` disagree: one has `{setting} = {other}` and one `{setting} = {value}`. \
                 Settings hold for the type, so keep one of them",
                Self::type_name()
            )),
            _ => self.spelled.push((setting, value)),
        }
    }

    /// Settles what all the blocks add up to.
    pub(crate) fn finished(mut self) -> Self {
        if let Some(given) = self.given_start.take() {
            self.starts = vec![given];
            self.uncallable_starts.clear();
        } else {
            if let Some(default) = self.default.filter(|_| self.starts.iter().all(|start| start.name != "default")) {
                self.starts.push(Operation::fixed("default", default));
            }
            if let Some(generate) = self.generate {
                let debug = self.traits.debug;
                let draw =
                    move |source: &mut Source| source.argument("start", debug, |source| source.attempt(generate));
                self.starts.push(Operation::generated("Generate", draw));
            }
        }
        match self.operations.iter().filter(|operation| operation.role == Role::Wait).count() {
            0 if self.settings.tokio => self.operations.push(Operation::clock("wait", |_, _, _| Answer::Done)),
            0 | 1 => {}
            _ => self
                .problems
                .push(format!("`{}` has two clocks. Mark one method `#[autotest(clock)]`", Self::type_name())),
        }
        if self.starts.is_empty() {
            self.problems.push(self.why_no_start());
        }
        self.passed_over.append(&mut self.uncallable_starts);
        // A law on the block would otherwise pass on the other starts alone.
        if self.has_only_starts() {
            self.uncallable.append(&mut self.passed_over);
        }
        self.start_names = tape_names(&self.starts);
        self.operation_names = tape_names(&self.operations);
        self
    }

    /// For building a value, to which queries add only cost.
    pub(crate) fn without_queries(mut self) -> Self {
        self.operations.retain(|operation| !operation.is_query);
        self
    }

    fn why_no_start(&self) -> String {
        let name = Self::type_name();
        match self.uncallable_starts.first() {
            _ if std::any::type_name::<S>().starts_with('&') => format!(
                "this block is for a reference to `{name}`, which is a type of its own and has no way to start. Put the \
                 law on a method of `{name}` that makes the call, in a `#[cfg(test)]` block"
            ),
            Some((constructor, why)) => format!(
                "`{name}` has no way to start, as `{constructor}` cannot be called: {why}. Call it from a constructor in a \
                 `#[cfg(test)]` block, or write `#[autotest(start = || …)]`"
            ),
            None => format!(
                "`{name}` has no way to start. Give one of its `#[autotest]` blocks a constructor that can be called, \
                 derive `Default` or `Generate`, or write `#[autotest(start = || …)]`"
            ),
        }
    }

    /// Whether no operation can change a value once it is made.
    pub(crate) fn has_only_starts(&self) -> bool {
        self.operations.iter().all(|operation| operation.is_query)
    }

    pub(crate) fn is_valid(&self, state: &S) -> bool {
        self.validity.iter().all(|holds| holds(state))
    }

    pub(crate) fn clock(&self) -> Option<&Operation<S>> {
        self.operations.iter().find(|operation| operation.role == Role::Wait)
    }

    /// How whole states are shown and compared.
    pub(crate) fn lens(&self) -> Arc<dyn Lens<S>> {
        self.view.clone().unwrap_or_else(|| Arc::new(Whole(self.traits)))
    }

    /// The type's name without its module or its arguments.
    pub(crate) fn type_name() -> &'static str {
        let path = std::any::type_name::<S>().split('<').next().unwrap_or_default();
        path.rsplit("::").next().unwrap_or(path)
    }
}

/// A method goes by its own name wherever it moves. Where two share one, neither keeps it, so that a
/// token from before the second was added cannot run the wrong one.
fn tape_names<S>(operations: &[Operation<S>]) -> Vec<u32> {
    let name_of = |operation: &Operation<S>| {
        let is_shared = operations.iter().filter(|other| other.name == operation.name).count() > 1;
        match operation.owner {
            _ if operation.role == Role::Wait => hash::name("(wait)"),
            owner if is_shared => hash::name(&format!("{owner}::{}", operation.name)),
            _ => hash::name(&operation.name),
        }
    };
    operations.iter().map(name_of).collect()
}
