//! Each call gives what the same call gives on a simpler type.
//!
//! A result may borrow from its side, so it is judged inside the call. The law therefore runs on a plan of its own,
//! whose value is both [`Sides`], and whose operations call both.

mod absences;
mod assembly;
mod comparison;
mod hints;
mod ids;
pub(crate) mod likeness;
mod sides;
mod walk;
mod writes;

pub use assembly::{Mirror, Mirrored, Receiver};
pub use comparison::{Comparison, Panicked, attempt};
pub use ids::{paired, twice};
pub use sides::Sides;
pub(crate) use walk::{Back, Walker};
pub use walk::{Formatters, Steps};
pub use writes::Write;

use super::{MAKE_IT_CHANGE, axis, unless_exercised};
use crate::plan::{Plan, Role, Shower, Vacancy, Verdict};
use crate::run::{Case, Declaration, Exposure, Judges, Law, Rule, Scope, Step, StepResult, Tally, build_by};
use std::any::{Any, TypeId};
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

/// Adds mirrored starts and operations.
pub(crate) type Description = Box<dyn Fn(&mut Mirror) + Send + Sync>;

/// What is known of the model's type.
#[derive(Clone)]
pub struct Model {
    pub(crate) id: TypeId,
    pub(crate) debug: Option<Shower>,
    /// Its `Default`, or the builder's start.
    pub(crate) start: Option<Arc<dyn Fn() -> Box<dyn Any> + Send + Sync>>,
}

/// What the calls have found out, for the warnings of a pass.
#[derive(Default)]
struct Findings {
    has_compared: AtomicBool,
    /// The methods with a result that was neither compared nor of use to a later call.
    unjudged: Mutex<BTreeSet<&'static str>>,
    /// The methods that return a `&mut` to a type of which no value can be made.
    unwritten: Mutex<BTreeSet<&'static str>>,
}

pub(crate) struct Mirroring {
    model: Model,
    pub descriptions: Vec<Description>,
    findings: Arc<Findings>,
    /// Builds the arguments of the type itself, each with its model.
    builder: Option<Arc<Plan>>,
    /// No method changes a value, and constructors make many.
    is_immutable: bool,
}

impl Declaration {
    pub(crate) fn mirroring(model: Model, descriptions: Vec<Description>) -> Self {
        let terms = Mirroring { model, descriptions, findings: Arc::default(), builder: None, is_immutable: false };
        Self::new(&axis::MIRRORS, terms)
    }

    /// The plan in which only mirrored methods run, if this is that law.
    pub(crate) fn mirrored_plan(&mut self, plan: &Arc<Plan>) -> Option<Plan> {
        let (only, except) = match &self.scope {
            Scope::Block { only, except } => (only.clone(), except.clone()),
            Scope::Method { .. } => return None,
        };
        let terms = self.terms::<Mirroring>()?;
        let assemble = |terms: &Mirroring| Mirror::assemble(plan, terms, &only, &except);
        terms.builder = Some(Arc::new(assemble(terms).keeping(|operation| !operation.is_query).finished()));
        let mirrored = assemble(terms).finished();
        let varies = plan.starts.all.iter().any(|start| start.role == Role::Constructor && !start.takes_nothing());
        terms.is_immutable = plan.has_only_starts() && mirrored.has_only_starts() && varies;
        // What is left out is not in the plan at all.
        self.scope = Scope::Block { only: Vec::new(), except: Vec::new() };
        if let Some(when) = self.when.take() {
            self.when = Some(Arc::new(move |sides, arguments| when(Sides::own_state(sides), arguments)));
        }
        Some(mirrored)
    }
}

impl Rule for Mirroring {
    fn law(&self, _: &Plan) -> Result<Box<dyn Law>, String> {
        if let Some(builder) = &self.builder {
            build_by(TypeId::of::<Sides>(), builder.clone());
        }
        Ok(Box::new(Mirrors { findings: self.findings.clone(), calls: 0, was_at_risk: self.is_immutable }))
    }
}

struct Mirrors {
    findings: Arc<Findings>,
    calls: u64,
    was_at_risk: bool,
}

impl Law for Mirrors {
    fn judges(&self) -> Judges {
        Judges::Calls
    }

    fn exposure(&self) -> Exposure {
        Exposure::None
    }

    fn judges_last_calls(&self) -> bool {
        true
    }

    /// The call has judged itself.
    fn after(&mut self, case: &Case, step: &Step, result: &StepResult<'_>) -> Verdict {
        self.calls += 1;
        self.after_other(case, step, result)
    }

    fn after_other(&mut self, _: &Case, _: &Step, result: &StepResult<'_>) -> Verdict {
        self.was_at_risk |= result.changed;
        Ok(())
    }

    fn exercised(&self) -> u64 {
        if self.was_at_risk { self.calls } else { 0 }
    }

    fn warnings(&self) -> Vec<String> {
        let unjudged = self.findings.unjudged.lock().unwrap_or_else(PoisonError::into_inner);
        let warning = |name| {
            format!(
                "the result of `{name}` is not judged: it is not compared with the model's, and it is never given back \
                 as an id. Give the method a `#[mirrors(|model| …)]` whose value can be compared, or that gives `()`."
            )
        };
        // A few calls, as in a replay, may well have no result.
        let is_blind = self.calls > 100 && !self.findings.has_compared.load(Relaxed);
        let blind = is_blind.then(|| "no result was ever compared with the model's. Mirror a getter.".to_owned());
        let unwritten = self.findings.unwritten.lock().unwrap_or_else(PoisonError::into_inner);
        let unwritten = unwritten.iter().map(|name| {
            format!("nothing is written through the result of `{name}`. Give what it borrows `Generate` and `Debug`.")
        });
        unjudged.iter().map(warning).chain(unwritten).chain(blind).collect()
    }

    fn gap(&self, tally: &Tally) -> Option<Vacancy> {
        let because = if self.calls == 0 { "no method is mirrored" } else { "no mirrored call ever changed the state" };
        tally.constructor_gap().or_else(|| unless_exercised(self.exercised(), because, MAKE_IT_CHANGE))
    }
}
