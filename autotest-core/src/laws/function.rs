//! Laws on free functions. A case is one call, which the function's expansion judges while it has the typed values.

use super::{axis, reorder};
use crate::host::noise::Outline;
use crate::plan::{Plan, Vacancy, Verdict, cast};
use crate::run::{Case, Declaration, Exposure, Judges, Law, Step, StepResult, Tally, nothing_but_noise};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum FunctionLaw {
    Property,
    NeverPanics,
    Ensures,
    Idempotent,
    Confluent,
}

/// What a call that held leaves as its result.
#[derive(Default)]
pub(crate) struct Exercised {
    /// How often it put the law at risk.
    pub times: u64,
    /// An outcome of which nothing was left but noise.
    noise: Option<String>,
}

impl Exercised {
    /// Two outcomes were alike in what is `left` without their noise.
    pub(crate) fn add_alike(&mut self, left: &Outline) {
        if left.has_substance() {
            self.times += 1;
        } else {
            self.noise = Some(left.to_string());
        }
    }
}

struct Function {
    law: FunctionLaw,
    exercised: Exercised,
}

impl Declaration {
    pub fn of_function(law: FunctionLaw) -> Self {
        let axis = match law {
            FunctionLaw::Property => &axis::PROPERTY,
            FunctionLaw::NeverPanics => &axis::NEVER_PANICS,
            FunctionLaw::Ensures => &axis::ENSURES,
            FunctionLaw::Idempotent => &axis::IDEMPOTENCY,
            FunctionLaw::Confluent => &axis::CONFLUENCE,
        };
        Self::new(axis, move |_: &Plan| Ok(Function { law, exercised: Exercised::default() }))
    }
}

impl Law for Function {
    fn judges(&self) -> Judges {
        Judges::Calls
    }

    /// Where a case makes several calls, they must all meet the same world.
    fn exposure(&self) -> Exposure {
        if matches!(self.law, FunctionLaw::Idempotent | FunctionLaw::Confluent) {
            Exposure::None
        } else {
            Exposure::All
        }
    }

    fn start(&mut self, case: &Case, step: &Step, result: &StepResult<'_>) -> Verdict {
        self.after(case, step, result)
    }

    fn after(&mut self, _: &Case, _: &Step, result: &StepResult<'_>) -> Verdict {
        if let Some(Exercised { times, noise }) = result.value().map(cast) {
            self.exercised.times += times;
            self.exercised.noise = self.exercised.noise.take().or(noise.clone());
        }
        Ok(())
    }

    fn exercised(&self) -> u64 {
        self.exercised.times
    }

    fn gap(&self, _: &Tally) -> Option<Vacancy> {
        let because = match self.law {
            _ if self.exercised.times > 0 => return None,
            FunctionLaw::Confluent => {
                return self.exercised.noise.as_deref().map(nothing_but_noise).or(reorder::gap(0));
            }
            FunctionLaw::Idempotent => "it never returned anything but its own first argument",
            FunctionLaw::Ensures => "every call was refused",
            FunctionLaw::Property | FunctionLaw::NeverPanics => "no call ran to its end",
        };
        Some(Vacancy::new(because, "Aim its arguments with `#[with(…)]`."))
    }
}
