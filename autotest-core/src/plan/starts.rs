//! Where a case's first value comes from.

use super::{Operation, Plan};
use crate::draw::{Source, Speller};
use crate::gens::{self, Generator};
use crate::host::debug_text::Formatter;
use crate::sketch::Callee;
use std::any::Any;

type Condition = Box<dyn Fn(&dyn Any) -> bool + Send + Sync>;

/// What bears on the starts, besides the constructors.
#[derive(Default)]
pub(super) struct Starts {
    /// The type's `Default` and `Generate`.
    default: Option<Operation>,
    generate: Option<Operation>,
    /// The one that replaces all others.
    given: Option<Operation>,
    /// What generated ones must meet.
    conditions: Vec<Condition>,
    is_reference: bool,
}

impl Plan {
    /// Notes the type's own ways to make a value, where it has them.
    pub fn starts_by_itself<S: 'static>(
        &mut self,
        default: Option<fn() -> S>,
        generate: Option<fn(&mut Source) -> S>,
        debug: Option<Formatter<S>>,
        spell: Speller<S>,
    ) {
        self.other_starts.default = default.map(|default| Operation::fixed("default", default));
        if let Some(default) = &mut self.other_starts.default {
            default.callee = Callee::Default;
        }
        self.other_starts.generate = generate.map(|generate| {
            Operation::generated("Generate", move |source| {
                source.argument("start", debug, spell, |source| source.attempt(generate))
            })
        });
    }

    /// Replaces the constructors, `Default` and `Generate`.
    pub fn start_as(&mut self, start: Operation) {
        self.other_starts.given = Some(start);
    }

    pub fn start_from<S: 'static, G: Generator<Value = S> + 'static>(
        &mut self,
        debug: Option<Formatter<S>>,
        spell: Speller<S>,
        generator: fn() -> G,
    ) {
        // To build a value of the type would take this very start.
        let draw =
            move |source: &mut Source| source.within::<S, _>(|source| gens::try_draw::<_, S>(source, &generator()));
        self.start_as(Operation::generated("start", move |source| source.argument("start", debug, spell, draw)));
    }

    /// Adds a condition that generated starts must meet.
    pub fn valid_if(&mut self, holds: impl Fn(&dyn Any) -> bool + Send + Sync + 'static) {
        self.other_starts.conditions.push(Box::new(holds));
    }

    /// Notes that the block is for a reference to the type that it names.
    pub fn is_for_reference(&mut self) {
        self.other_starts.is_reference = true;
    }

    pub(crate) fn is_valid(&self, state: &dyn Any) -> bool {
        self.other_starts.conditions.iter().all(|holds| holds(state))
    }

    pub(super) fn settle_starts(&mut self) {
        let (others, starts) = (&mut self.other_starts, &mut self.starts.all);
        if let Some(given) = others.given.take() {
            *starts = vec![given];
            self.omissions.uncallable_starts.clear();
        } else {
            let default = others.default.take().filter(|_| starts.iter().all(|start| start.name != "default"));
            starts.extend(default.into_iter().chain(others.generate.take()));
        }
        if starts.is_empty() {
            self.problems.push(self.why_no_start());
        }
        self.omissions.passed_over.append(&mut self.omissions.uncallable_starts);
    }

    fn why_no_start(&self) -> String {
        let name = self.name;
        if self.other_starts.is_reference {
            return format!(
                "this block is for a reference to `{name}`, which is a type of its own and has no way to start. Put \
                 the law on a method of `{name}` that makes the call, in a `#[cfg(test)]` block"
            );
        }
        let reasons = self.omissions.of_starts();
        let advice = if reasons.is_empty() {
            "None of its `#[autotest]` blocks has a constructor. Put `#[autotest]` on a block with one"
        } else {
            "Wrap one in a plain constructor, in a `#[cfg(test)]` block with `#[autotest]`"
        };
        format!(
            "`{name}` has no way to start.{reasons} {advice}, derive `Default` or `Generate`, or write \
             `#[autotest(start = || …)]`"
        )
    }
}
