//! Laws on free functions. A case is one call, which the function's expansion judges while it has the typed values.

use super::{axis, reorder};
use crate::plan::{Plan, cast};
use crate::run::{Case, Declaration, Exposure, Judges, Law, Tally, Vacancy, Verdict};
use std::cell::Cell;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum FunctionLaw {
    Property,
    NeverPanics,
    Ensures,
    Idempotent,
    Confluent,
}

/// What the call leaves as its result.
pub(crate) struct Judgement {
    pub verdict: Cell<Verdict>,
    pub exercised: u64,
}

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

    fn start(&mut self, case: &mut Case) -> Verdict {
        self.after(case)
    }

    fn after(&mut self, case: &mut Case) -> Verdict {
        let Some(judgement) = case.result().map(cast::<Judgement>) else { return Ok(()) };
        self.exercised += judgement.exercised;
        judgement.verdict.replace(Ok(()))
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
