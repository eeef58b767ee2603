//! Laws on free functions. A case is one call, which the function's expansion judges while it has the typed values.

use super::{axis, reorder};
use crate::plan::{Plan, Vacancy, Verdict, cast};
use crate::run::{Case, Declaration, Exposure, Judges, Law, Step, StepResult, Tally};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum FunctionLaw {
    Property,
    NeverPanics,
    Ensures,
    Idempotent,
    Confluent,
}

/// What a call that held leaves as its result: how often it put the law at risk.
pub(crate) struct Exercised(pub u64);

struct Function {
    law: FunctionLaw,
    exercised: u64,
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
        Self::new(axis, move |_: &Plan| Ok(Function { law, exercised: 0 }))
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
        self.exercised += result.value().map_or(0, |result| cast::<Exercised>(result).0);
        Ok(())
    }

    fn exercised(&self) -> u64 {
        self.exercised
    }

    fn gap(&self, _: &Tally) -> Option<Vacancy> {
        let because = match self.law {
            _ if self.exercised > 0 => return None,
            FunctionLaw::Confluent => return reorder::gap(0),
            FunctionLaw::Idempotent => "it never returned anything but its own first argument",
            FunctionLaw::Ensures => "every call was refused",
            FunctionLaw::Property | FunctionLaw::NeverPanics => "no call ran to its end",
        };
        Some(Vacancy::new(because, "Aim its arguments with `#[with(…)]`."))
    }
}
