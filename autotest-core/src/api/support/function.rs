//! What the law of a free function judges its call with.

use crate::draw::{Source, effects};
use crate::host::labels::mute_labels;
use crate::host::noise::{self, Outline, RERUNS, Sifted};
use crate::host::{Skip, debug_text, panics};
use crate::laws::function::Exercised;
use crate::laws::reorder;
use crate::plan::{Answer, Context, Failure, Operation, Phase, Plan, Precondition, Role, Stop, Verdict};
use crate::sketch::FunctionSketch;
use std::any::{Any, TypeId};
use std::fmt::Debug;

type Draw<A> = fn(&dyn Any, &mut Source) -> Option<A>;

/// One case of a function that takes the tuple `A`.
pub struct FunctionCall<'a, A> {
    pub context: Context<'a>,
    draw: Draw<A>,
    requires: Precondition<A>,
    exercised: Exercised,
}

impl Plan {
    /// A plan whose one start is a call of the function, which `judge` makes.
    pub fn of_function<A: 'static>(
        name: &'static str,
        sketch: Option<&'static FunctionSketch>,
        draw: Draw<A>,
        requires: Precondition<A>,
        judge: fn(&mut FunctionCall<'_, A>, A) -> Verdict,
    ) -> Self {
        let mut plan = Self::new(TypeId::of::<()>(), name);
        plan.add(
            Operation::with_verdict(name, Role::Function, draw, requires, move |_, arguments, context| {
                let mut call = FunctionCall { context, draw, requires, exercised: Exercised::default() };
                judge(&mut call, arguments)?;
                call.context.keep(call.exercised);
                Ok(call.context.finish(Answer::Done))
            })
            .sketched(sketch),
        );
        plan
    }
}

/// What a `#[property]` may return.
#[diagnostic::on_unimplemented(
    message = "a `#[property]` returns nothing, a `bool` or a `Result` of those, and not `{Self}`"
)]
pub trait PropertyResult {
    /// How it failed, if it did.
    fn failure(&self) -> Option<String>;
}

impl PropertyResult for () {
    fn failure(&self) -> Option<String> {
        None
    }
}

impl PropertyResult for bool {
    fn failure(&self) -> Option<String> {
        (!self).then(|| "false".to_owned())
    }
}

impl<T: PropertyResult, E: Debug> PropertyResult for Result<T, E> {
    fn failure(&self) -> Option<String> {
        self.as_ref().map_or_else(|error| Some(format!("Err({})", debug_text::of(error))), T::failure)
    }
}

impl<A> FunctionCall<'_, A> {
    /// The same arguments once more.
    pub fn arguments(&mut self) -> Verdict<A> {
        self.context.heartbeat.beat();
        let (arguments, _) = self.context.source.again(0, |source| (self.draw)(&(), source));
        arguments
            .ok_or_else(|| Box::new(Stop::Discarded(Skip::Because("its arguments could not be made a second time"))))
    }

    fn allows(&self, arguments: &A) -> bool {
        self.requires.is_none_or(|requires| requires(&(), arguments))
    }

    pub fn property(&mut self, outcome: &impl PropertyResult) -> Verdict {
        self.exercised.times += 1;
        outcome.failure().map_or(Ok(()), |failure| Failure::of_law(format!("it returned {failure}")).raise())
    }

    pub fn ensures(
        &mut self,
        text: &str,
        result: Option<&dyn Debug>,
        answer: Answer,
        holds: impl FnOnce() -> bool,
    ) -> Verdict {
        let _outer = effects::enter(None);
        self.exercised.times += u64::from(matches!(answer, Answer::Done | Answer::Some));
        if panics::catch(holds).or_else(|caught| Stop::from_caught(caught, Phase::Law).raise())? {
            return Ok(());
        }
        let failure = Failure::of_law(format!("{text} is false"));
        result.into_iter().fold(failure, |failure, result| failure.row("Produced", debug_text::of(result))).raise()
    }

    /// `step` calls the function and turns its result into a first argument, or gives `None` if it was refused.
    pub fn idempotent<T: PartialEq + Debug>(
        &mut self,
        arguments: A,
        first: fn(&mut A) -> &mut T,
        step: impl Fn(A, &mut Context) -> Option<T>,
    ) -> Verdict {
        let Some(once) = step(arguments, &mut self.context) else { return Ok(()) };
        let _muted = mute_labels();
        let mut fed = self.arguments()?;
        let changed = differ(first(&mut fed), &once).is_some();
        // The result need not be `Clone`, so the one to feed back comes from a call of its own.
        let Some(same) = step(self.arguments()?, &mut self.context) else { return Ok(()) };
        let is_noisy = differ(&same, &once).is_some();
        let before = debug_text::of(&same);
        *first(&mut fed) = same;
        if !self.allows(&fed) {
            return Ok(());
        }
        self.exercised.times += u64::from(changed);
        let twice = step(fed, &mut self.context);
        let after = twice.as_ref().map_or_else(|| "a refusal".to_owned(), |twice| debug_text::of(twice));
        if twice.is_some_and(|twice| {
            if is_noisy { debug_text::is_same(&before, &after) } else { differ(&once, &twice).is_none() }
        }) {
            return Ok(());
        }
        // A result is compared exactly with the value that was fed in, but for an order that differs in each run.
        if Outline::of(&before).fits_in_any_order(&Outline::of(&after)) {
            let sifted = noise::sift([&before, &after], RERUNS, |_| -> Verdict<_> {
                let again = step(self.arguments()?, &mut self.context);
                Ok(again.and_then(|again| differ(&once, &again)).map(|[_, again]| again))
            })?;
            if !matches!(sifted, Sifted::Steady) {
                return Ok(());
            }
        }
        let failure = Failure::of_law("fed its own result, it gave another".to_owned());
        failure.row("Once gave", before).row("Twice gave", after).raise()
    }

    /// `differ` makes two calls, and gives the texts of their outcomes if those are not equal.
    pub fn confluent(
        &mut self,
        name: &str,
        rearrange: impl Fn(&mut A, usize) -> Option<String>,
        differ: impl Fn(A, A, &mut Context) -> Option<[String; 2]>,
    ) -> Verdict {
        for turn in 0..reorder::ORDERS {
            let mut other = self.arguments()?;
            let Some(order) = rearrange(&mut other, turn).filter(|_| self.allows(&other)) else {
                continue;
            };
            let Some([ours, theirs]) = differ(self.arguments()?, other, &mut self.context) else {
                self.exercised.times += 1;
                continue;
            };
            let texts = [ours.as_str(), &theirs];
            let sifted = noise::sift(texts, RERUNS, |rerun| -> Verdict<_> {
                let mut twins = [self.arguments()?, self.arguments()?];
                for twin in twins.iter_mut().filter(|_| rerun.side == 1) {
                    rearrange(twin, turn);
                }
                let [a, b] = twins;
                Ok(differ(a, b, &mut self.context).map(|[a, b]| if a == texts[rerun.side] { b } else { a }))
            })?;
            let [ours, theirs] = match sifted {
                Sifted::Steady => [ours, theirs],
                Sifted::Apart(outlines) => outlines.map(|outline| outline.to_string()),
                Sifted::Alike(left) => {
                    self.exercised.add_alike(&left);
                    continue;
                }
            };
            return reorder::failure(name, ours.into(), order, theirs.into()).raise();
        }
        Ok(())
    }
}

/// The texts of two outcomes, if they are not equal. Where a NaN stands in the way of `==`, the texts decide.
pub fn differ<T: PartialEq + Debug>(a: &T, b: &T) -> Option<[String; 2]> {
    let texts = (a != b).then(|| [debug_text::of(a), debug_text::of(b)]);
    texts.filter(|[ours, theirs]| T::eq(a, a) || !debug_text::is_same(ours, theirs))
}
