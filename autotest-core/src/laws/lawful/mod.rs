//! The standard traits keep their promises, on pairs and triples of the values that a case reaches.
//!
//! A case may start again from any constructor, so that its values need not descend from each other.

mod claims;
mod relatives;
mod standing;

pub use claims::Claims;

use super::mirrors::attempt;
use super::{axis, unless_exercised};
use crate::host::debug_text;
use crate::plan::{Answer, Context, Failure, Operation, Original, Output, Plan, Role, Slot, Vacancy, Verdict};
use crate::run::{Case, Declaration, Exposure, Fork, Judges, Law, Rule, Step, StepResult, Tally, build_by};
use claims::Broken;
use relatives::Way;
use standing::{Code, INTRANSITIVE, Standing};
use std::any::Any;
use std::sync::Arc;

/// How many values each new one is compared with.
const KEPT: usize = 10;
/// The relatives of a value are made for so many calls, and after that only at the end of the case.
const EARLY: usize = 8;

struct Lawfulness {
    claims: Claims,
    /// The first of the operations that start again.
    first_fresh: usize,
    excuses_panics: bool,
    /// Builds the arguments of the type itself, where a panic on the way is excused too.
    builder: Option<Arc<Plan>>,
}

/// A call that panics leaves no value, so that the case goes on as if it had not been made.
fn perform_excused(
    operation: &Original,
    slot: &mut Slot,
    arguments: &mut dyn Any,
    context: Context<'_>,
) -> Verdict<Output> {
    attempt(|| operation.get().body.perform(slot, arguments, context)).unwrap_or_else(|_| {
        slot.0 = None;
        Ok(Output::undone("a panic"))
    })
}

fn excusing_builder(original: &Arc<Plan>) -> Plan {
    let mut plan = original.emptied();
    let changes = |it: &Original| !it.get().is_query && !it.get().is_incidental;
    for operation in original.original_starts().chain(original.original_operations().filter(changes)) {
        plan.add(operation.performed_by(perform_excused));
    }
    plan.finished()
}

impl Declaration {
    pub(crate) fn lawful(claims: Claims, excuses_panics: bool) -> Self {
        Self::new(&axis::LAWFUL, Lawfulness { claims, first_fresh: 0, excuses_panics, builder: None })
    }

    /// The plan with an operation for each start, if this is that law.
    pub(crate) fn plan_with_fresh_starts(&mut self, original: &Arc<Plan>) -> Option<Plan> {
        let (terms, mut plan) = (self.terms::<Lawfulness>()?, original.emptied());
        plan.wanted.clone_from(&original.wanted);
        plan.omissions.uncallable.clone_from(&original.omissions.uncallable);
        plan.omissions.passed_over.clone_from(&original.omissions.passed_over);
        let excuses_panics = terms.excuses_panics;
        let is_excused = move |role| excuses_panics && matches!(role, Role::Constructor | Role::Method);
        for operation in original.original_starts().chain(original.original_operations()) {
            plan.add(if is_excused(operation.get().role) {
                operation.performed_by(perform_excused)
            } else {
                operation.copy()
            });
        }
        terms.builder = excuses_panics.then(|| Arc::new(excusing_builder(original)));
        terms.first_fresh = plan.operations.all.len();
        for start in original.original_starts() {
            let fresh = start.performed_by(move |start, slot, arguments, context| {
                let mut fresh = Slot::default();
                let mut output = if is_excused(start.get().role) {
                    perform_excused(start, &mut fresh, arguments, context)?
                } else {
                    start.get().body.perform(&mut fresh, arguments, context)?
                };
                if fresh.is_empty() || (start.get().role == Role::Generated && !start.plan.is_valid(fresh.value())) {
                    output.answer = Answer::Err;
                } else {
                    output.answer = Answer::Done;
                    *slot = fresh;
                }
                Ok(output)
            });
            let name = format!("{}::{}", plan.name, fresh.name);
            plan.add(Operation { name, role: Role::Method, ..fresh }.incidental());
        }
        Some(plan.finished())
    }
}

impl Rule for Lawfulness {
    fn law(&self, plan: &Plan) -> Result<Box<dyn Law>, String> {
        if let Some(builder) = &self.builder {
            build_by(plan.id, builder.clone());
        }
        let Self { claims, first_fresh, .. } = *self;
        Ok(Box::new(Lawful {
            claims,
            first_fresh,
            since: 0,
            latest: None,
            kept: Vec::new(),
            pairs: 0,
            has_variety: false,
        }))
    }
}

enum Held {
    Clone(Box<dyn Any>),
    Made(Box<Fork>),
}

/// A value as a report names it: by the number of the last call that made it, and the way if that is another.
#[derive(Clone, Copy)]
struct Value<'a> {
    state: &'a dyn Any,
    origin: (usize, Option<Way>),
}

struct Sample {
    held: Held,
    origin: (usize, Option<Way>),
    /// How it stands to each value that was kept before it, the latest last.
    standings: Vec<Code>,
}

impl Sample {
    fn value(&self) -> Value<'_> {
        let state = match &self.held {
            Held::Clone(clone) => &**clone,
            Held::Made(instance) => instance.state(),
        };
        Value { state, origin: self.origin }
    }
}

struct Lawful {
    claims: Claims,
    first_fresh: usize,
    /// Where in the history the present value was started.
    since: usize,
    /// The number of the latest call in the report, if the state after it is judged.
    latest: Option<usize>,
    kept: Vec<Sample>,
    pairs: u64,
    /// Two values have been seen that are not the same.
    has_variety: bool,
}

fn fail<T>(case: &Case, broken: String, values: &[Value<'_>]) -> Verdict<T> {
    let mut failure = Failure::of_law(broken);
    for (label, Value { state, origin: (call, way) }) in ["a", "b", "c"].into_iter().zip(values) {
        let origin = match way {
            Some(way) => format!("as after call {call}, but {}", way.words()),
            None => format!("the value after call {call}"),
        };
        failure = failure.row(label, case.words(|| case.lens.text(*state, &()))).row("", origin);
    }
    failure.raise()
}

/// By `==`, or else by the view, or else by the text.
fn look_alike(case: &Case, a: &dyn Any, b: &dyn Any) -> bool {
    match case.plan().traits.eq {
        Some(eq) => eq(a, b),
        None if case.lens.can_compare() => case.lens.same(a, b, &()),
        None => debug_text::is_same(&case.lens.text(a, &()).line, &case.lens.text(b, &()).line),
    }
}

impl Lawful {
    fn of_clones(&self, case: &Case, a: &dyn Any, b: &dyn Any) -> Broken {
        let clones = self.claims.clones.filter(|_| look_alike(case, a, a))?(a, b);
        let wrong = clones.iter().position(|clone| !look_alike(case, &**clone, a))?;
        let (what, text) =
            (["`a.clone()`", "`b` after `b.clone_from(&a)`"][wrong], case.lens.text(&*clones[wrong], &()));
        Some(format!("{what} is not equal to `a`: it is {}", text.line))
    }

    fn judge_pair(&self, case: &Case, a: Value<'_>, b: Value<'_>, is_thorough: bool) -> Verdict {
        let costly = || {
            let extremes = || self.claims.of_extremes(a.state, b.state, case.plan().traits.clone?);
            self.of_clones(case, a.state, b.state).or_else(extremes)
        };
        let broken = self.claims.of_two(a.state, b.state).or_else(|| is_thorough.then(costly).flatten());
        broken.map_or(Ok(()), |broken| fail(case, broken, &[a, b]))
    }

    /// Judges a value alone and with those that are kept, and gives how it stands to each.
    fn judge(&mut self, case: &Case, new: Value<'_>) -> Verdict<Vec<Code>> {
        if let Some(broken) = self.claims.of_one(new.state).or_else(|| self.of_clones(case, new.state, new.state)) {
            return fail(case, broken, &[new]);
        }
        let mut standings = Vec::with_capacity(self.kept.len());
        for (at, old) in self.kept.iter().map(Sample::value).enumerate() {
            // Cloning costs the most, so it is tried with the latest values only.
            let is_thorough = at + 3 >= self.kept.len();
            self.judge_pair(case, old, new, is_thorough)?;
            self.judge_pair(case, new, old, is_thorough)?;
            standings.push(self.claims.standing(new.state, old.state).code());
            self.has_variety = self.has_variety || !look_alike(case, old.state, new.state);
        }
        self.pairs += standings.len() as u64;
        let intransitive = &*INTRANSITIVE;
        for (later, kept) in self.kept.iter().enumerate() {
            for earlier in 0..later {
                let between = kept.standings[kept.standings.len() + earlier - later];
                if intransitive[standings[later]][between][standings[earlier]] {
                    self.judge_triple(case, [self.kept[earlier].value(), kept.value(), new])?;
                }
            }
        }
        Ok(standings)
    }

    /// Asks again, as a clone that shares with the state may have changed since it was kept.
    fn judge_triple(&self, case: &Case, values: [Value<'_>; 3]) -> Verdict {
        for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
            let [a, b, c] = order.map(|at| values[at]);
            let standings = [(a, b), (b, c), (a, c)].map(|(x, y)| self.claims.standing(x.state, y.state));
            if let Some(broken) = Standing::of_three(standings) {
                return fail(case, broken.to_owned(), &[a, b, c]);
            }
        }
        Ok(())
    }

    fn judge_state(&mut self, case: &Case) -> Verdict {
        let origin = (self.latest.unwrap_or(0), None);
        let standings = self.judge(case, Value { state: case.state(), origin })?;
        let is_early = case.history.len() <= EARLY;
        let held = match case.plan().traits.clone {
            Some(clone) => Some(Held::Clone(clone(case.state()))),
            None if case.history.len() - self.since <= EARLY || case.affords_experiment() => {
                let calls = relatives::lineage(case, self.first_fresh, self.since);
                Way::Same.follow(case, &calls).map(|instance| Held::Made(Box::new(instance)))
            }
            None => None,
        };
        if let Some(held) = held {
            self.kept.drain(..usize::from(self.kept.len() == KEPT));
            self.kept.push(Sample { held, origin, standings });
        }
        if is_early && !case.is_retracing() { self.judge_relatives(case) } else { Ok(()) }
    }

    /// They meet the value itself, as a clone may have tidied up what tells them apart.
    fn judge_relatives(&mut self, case: &Case) -> Verdict {
        let calls = &relatives::lineage(case, self.first_fresh, self.since);
        let present = Value { state: case.state(), origin: (self.latest.unwrap_or(0), None) };
        for way in Way::ALL {
            let Some(instance) = way.follow(case, calls).filter(|it| case.meets_when(it.state())) else { continue };
            let relative = Value { state: instance.state(), origin: (present.origin.0, Some(way)) };
            self.judge_pair(case, present, relative, false)?;
            self.judge_pair(case, relative, present, false)?;
            if way != Way::Same {
                self.judge(case, relative)?;
            }
        }
        Ok(())
    }

    fn note_step(&mut self, case: &Case, step: &Step, result: &StepResult<'_>) {
        self.latest = result.is_judged.then(|| step.call.line.unwrap_or(0));
        let is_fresh =
            step.lone_call().is_some_and(|call| call.operation >= self.first_fresh) && result.answer == Answer::Done;
        if is_fresh || case.history.len() == 1 {
            self.since = case.history.len() - 1;
        }
    }
}

impl Law for Lawful {
    fn judges(&self) -> Judges {
        Judges::States
    }

    fn exposure(&self) -> Exposure {
        Exposure::None
    }

    fn start(&mut self, case: &Case, step: &Step, result: &StepResult<'_>) -> Verdict {
        if result.is_judged { self.after(case, step, result) } else { self.after_other(case, step, result) }
    }

    fn after(&mut self, case: &Case, step: &Step, result: &StepResult<'_>) -> Verdict {
        self.note_step(case, step, result);
        self.judge_state(case)
    }

    fn after_other(&mut self, case: &Case, step: &Step, result: &StepResult<'_>) -> Verdict {
        self.note_step(case, step, result);
        Ok(())
    }

    fn finish(&mut self, case: &mut Case, _: bool) -> Verdict {
        if case.history.len() > EARLY && self.latest.is_some() { self.judge_relatives(case) } else { Ok(()) }
    }

    fn forget(&mut self) {
        self.kept.clear();
    }

    fn exercised(&self) -> u64 {
        if self.has_variety { self.pairs } else { 0 }
    }

    fn gap(&self, tally: &Tally) -> Option<Vacancy> {
        let next = "Add a constructor or an operation that leads to another value, or derive `Generate`.";
        tally
            .constructor_gap()
            .or_else(|| unless_exercised(self.exercised(), "all the values that were reached are equal", next))
    }
}
