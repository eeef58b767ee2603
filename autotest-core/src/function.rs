//! Laws on free functions, where a case is one call.

use crate::debug_text::{self, Formatter};
use crate::laws::axis::{self, Axis};
use crate::laws::reorder;
use crate::machine::{Answer, Context, Settings, Traits};
use crate::panics;
use crate::report::Line;
use crate::runtime::Runtime;
use crate::session::{self, About, Pulse};
use crate::source::{Constants, Mode, Skip, Source};
use crate::tape::{Kind, Seal};
use crate::trial::{Failure, Phase, Stop, Subject, Trial, Vacancy, Verdict};
use std::fmt::Debug;
use std::sync::Arc;

type Draw<A> = Box<dyn Fn(&mut Source) -> Option<A> + Send + Sync>;
type Judge<A> = Box<dyn Fn(&mut Call<'_, A>, A) -> Verdict + Send + Sync>;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum FunctionLaw {
    Property,
    NeverPanics,
    Ensures,
    Idempotent,
    Confluent,
}

/// A law on a function that takes the tuple `A`.
pub struct Function<A> {
    pub about: About,
    pub settings: Settings,
    pub constants: Constants,
    name: &'static str,
    law: FunctionLaw,
    draw: Draw<A>,
    requires: Box<dyn Fn(&A) -> bool + Send + Sync>,
    judge: Judge<A>,
}

impl<A: 'static> Function<A> {
    pub fn new(
        name: &'static str,
        law: FunctionLaw,
        draw: impl Fn(&mut Source) -> Option<A> + Send + Sync + 'static,
        requires: impl Fn(&A) -> bool + Send + Sync + 'static,
        judge: impl Fn(&mut Call<'_, A>, A) -> Verdict + Send + Sync + 'static,
    ) -> Self {
        let axis: &Axis = match law {
            FunctionLaw::Property => &axis::PROPERTY,
            FunctionLaw::NeverPanics => &axis::NEVER_PANICS,
            FunctionLaw::Ensures => &axis::ENSURES,
            FunctionLaw::Idempotent => &axis::IDEMPOTENCY,
            FunctionLaw::Confluent => &axis::CONFLUENCE,
        };
        let (about, settings, constants) = (About::new(axis), Settings::default(), Constants::default());
        Self {
            about,
            settings,
            constants,
            name,
            law,
            draw: Box::new(draw),
            requires: Box::new(requires),
            judge: Box::new(judge),
        }
    }

    pub fn run(mut self) {
        let (about, settings, constants) =
            (self.about.clone(), self.settings, Arc::new(std::mem::take(&mut self.constants)));
        let function = Arc::new(self);
        let factory = Arc::new(move |pulse| -> Result<Box<dyn Subject>, String> {
            let (function, context) = (function.clone(), Context::new(constants.clone()));
            Ok(Box::new(Caller { function, context, pulse, phase: Phase::Call, counts: Counts::default() }))
        });
        session::conclude([session::examine(about, settings, factory, true)]);
    }
}

#[derive(Default)]
struct Counts {
    tried: u64,
    completed: u64,
    exercised: u64,
    last_skip: Option<Skip>,
}

/// What a law's expansion judges a call with.
pub struct Call<'a, A> {
    pub context: &'a mut Context,
    function: &'a Function<A>,
    phase: &'a mut Phase,
    exercised: &'a mut u64,
    pulse: &'a Pulse,
}

/// What a `#[property]` may return.
#[diagnostic::on_unimplemented(
    message = "a `#[property]` returns nothing, a `bool` or a `Result` of those, and not `{Self}`"
)]
pub trait Outcome {
    /// How it failed, if it did.
    fn failure(&self) -> Option<String>;
}

impl Outcome for () {
    fn failure(&self) -> Option<String> {
        None
    }
}

impl Outcome for bool {
    fn failure(&self) -> Option<String> {
        (!self).then(|| "false".to_owned())
    }
}

impl<T: Outcome, E: Debug> Outcome for Result<T, E> {
    fn failure(&self) -> Option<String> {
        self.as_ref().map_or_else(|error| Some(format!("Err({})", debug_text::of(error))), T::failure)
    }
}

impl<A> Call<'_, A> {
    /// The same arguments once more.
    pub fn arguments(&mut self) -> Verdict<A> {
        self.pulse.beat();
        let (arguments, _) = self.context.source.again(0, &self.function.draw);
        arguments
            .ok_or_else(|| Box::new(Stop::Discarded(Skip::Because("its arguments could not be made a second time"))))
    }

    pub fn property(&mut self, outcome: &impl Outcome) -> Verdict {
        *self.exercised += 1;
        outcome.failure().map_or(Ok(()), |failure| Failure::of_law(format!("it returned {failure}")).raise())
    }

    pub fn ensures<R>(
        &mut self,
        text: &str,
        result: &R,
        answer: Answer,
        debug: Option<Formatter<R>>,
        holds: impl FnOnce() -> bool,
    ) -> Verdict {
        *self.phase = Phase::Law;
        *self.exercised += u64::from(matches!(answer, Answer::Done | Answer::Some));
        if holds() {
            return Ok(());
        }
        Failure::of_law(format!("{text} is false"))
            .row("Produced", Traits { debug, ..Traits::NONE }.show(result))
            .raise()
    }

    /// `step` calls the function and turns its result into a first argument, or gives `None` if it was refused.
    pub fn idempotent<T: PartialEq + Debug>(
        &mut self,
        arguments: A,
        first: fn(&mut A) -> &mut T,
        step: impl Fn(A, &Context) -> Option<T>,
    ) -> Verdict {
        let Some(once) = step(arguments, self.context) else { return Ok(()) };
        let mut fed = self.arguments()?;
        let changed = *first(&mut fed) != once;
        // The result need not be `Clone`, so the one to feed back comes from a call of its own.
        let Some(same) = step(self.arguments()?, self.context).filter(|same| *same == once) else {
            let detail = "two calls with the same arguments gave results that are not equal (is one a NaN?)";
            return Failure::of_law(detail.to_owned()).row("Once gave", debug_text::of(&once)).raise();
        };
        *first(&mut fed) = same;
        if !(self.function.requires)(&fed) {
            return Ok(());
        }
        *self.exercised += u64::from(changed);
        let twice = match step(fed, self.context) {
            Some(twice) if twice == once => return Ok(()),
            twice => twice.map_or_else(|| "a refusal".to_owned(), |twice| debug_text::of(&twice)),
        };
        let failure = Failure::of_law("fed its own result, it gave another".to_owned());
        failure.row("Once gave", debug_text::of(&once)).row("Twice gave", twice).raise()
    }

    /// `differ` makes both calls, and gives the texts of their outcomes if those are not equal.
    pub fn confluent(
        &mut self,
        name: &str,
        rearrange: impl Fn(&mut A, usize) -> Option<String>,
        differ: impl Fn(A, A, &Context) -> Option<(String, String)>,
    ) -> Verdict {
        for turn in 0..reorder::ORDERS {
            let mut other = self.arguments()?;
            let Some(order) = rearrange(&mut other, turn).filter(|_| (self.function.requires)(&other)) else {
                continue;
            };
            *self.exercised += 1;
            if let Some((ours, theirs)) = differ(self.arguments()?, other, self.context) {
                return reorder::failure(name, ours.into(), order, theirs.into()).raise();
            }
        }
        Ok(())
    }
}

/// The texts of two outcomes, if they are not equal.
pub fn differ<T: PartialEq + Debug>(a: &T, b: &T) -> Option<(String, String)> {
    (a != b).then(|| (debug_text::of(a), debug_text::of(b)))
}

struct Caller<A> {
    function: Arc<Function<A>>,
    context: Context,
    pulse: Arc<Pulse>,
    phase: Phase,
    counts: Counts,
}

impl<A> Caller<A> {
    fn play(&mut self, trial: &mut Trial<'_>) -> Verdict {
        let function = &*self.function;
        self.context.runtime = function.settings.tokio.then(Runtime::new).transpose().map_err(Stop::Misuse)?;
        let _current = self.context.runtime.as_ref().map(Runtime::enter);
        let source = &mut self.context.source;
        source.begin(trial.script, trial.story.is_some());
        self.phase = Phase::Arguments;
        let seal = source.upcoming().map_or(Seal::NONE, |call| call.seal);
        let (frame, _) = source.open_variant(Kind::Call, 1, &[], 0);
        let drawn = (function.draw)(source);
        let skip = if drawn.is_some() { Skip::Requires } else { source.skip };
        let Some(arguments) = drawn.filter(&function.requires) else {
            source.close_all();
            return Err(Box::new(Stop::Discarded(skip)));
        };
        source.close(frame);
        let spoken = source.seal(frame, seal);
        if let Some(misfit) = source
            .misfit
            .or((source.mode == Mode::Token && source.is_following()).then_some(crate::source::Misfit::Shape))
        {
            return Err(Box::new(Stop::Stale(format!("the call in the token {}", misfit.cause()))));
        }
        if let Some(story) = &mut trial.story {
            story.add(Line { name: Some(function.name.to_owned()), arguments: spoken, wait: None, result: None }, None);
        }
        if !trial.admits(0, &source.tape) {
            return Err(Box::new(Stop::Gated));
        }
        self.phase = Phase::Call;
        self.context.outcome.set(None);
        let (phase, exercised) = (&mut self.phase, &mut self.counts.exercised);
        (function.judge)(
            &mut Call { context: &mut self.context, function, phase, exercised, pulse: &self.pulse },
            arguments,
        )?;
        let Some(runtime) = &self.context.runtime else { return Ok(()) };
        runtime.run_until(runtime.now(), &mut |_| true);
        panics::take_task_panic().map_or(Ok(()), |panic| Failure::of_panic(panic, Phase::Task).raise())
    }
}

impl<A> Subject for Caller<A> {
    fn run(&mut self, trial: &mut Trial<'_>) -> Verdict {
        self.pulse.reach(0);
        let verdict = panics::catch(|| self.play(trial)).unwrap_or_else(|caught| {
            self.context.source.close_all();
            Err(Stop::from_caught(caught, self.phase))
        });
        if self.context.runtime.take().is_some() {
            panics::take_task_panic();
        }
        self.counts.tried += 1;
        match verdict.as_ref().map_err(Box::as_ref) {
            Err(Stop::Discarded(skip)) => self.counts.last_skip = Some(*skip),
            _ => self.counts.completed += 1,
        }
        verdict
    }

    fn source(&self) -> &Source {
        &self.context.source
    }

    fn outcome(&self) -> Option<u64> {
        self.context.outcome.get()
    }

    fn vacancy(&self) -> Option<Vacancy> {
        let Counts { tried, completed, exercised, last_skip } = self.counts;
        if let Some(skip) = last_skip.filter(|_| completed < 100 && completed * 1000 < tried || completed == 0) {
            let Vacancy { because, next } = skip.vacancy(self.function.name);
            let because =
                if completed == 0 { because } else { format!("all but {completed} of {tried} cases were discarded") };
            return Some(Vacancy { because, next });
        }
        let because = match self.function.law {
            _ if exercised > 0 => return None,
            FunctionLaw::Confluent => return reorder::gap(0),
            FunctionLaw::Idempotent => "it never returned anything but its own first argument",
            FunctionLaw::Ensures => "every call was refused",
            FunctionLaw::Property | FunctionLaw::NeverPanics => "no call ran to its end",
        };
        Some(Vacancy { because: because.to_owned(), next: "Aim its arguments with `#[with(…)]`.".to_owned() })
    }

    fn summary(&self) -> String {
        format!("exercised {} times, {} discarded", self.counts.exercised, self.counts.tried - self.counts.completed)
    }

    fn steps(&self) -> Option<usize> {
        None
    }
}
