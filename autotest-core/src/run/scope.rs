//! Which calls a law judges.

use super::Judges;
use crate::plan::{Operation, Plan, Role, Vacancy};

pub(crate) enum Scope {
    Block {
        only: Vec<String>,
        except: Vec<String>,
    },
    /// A method or a constructor, and its trait.
    Method {
        name: &'static str,
        owner: &'static str,
    },
}

/// A scope, worked out for one plan.
pub(super) struct Selection {
    pub operations: Box<[bool]>,
    pub starts: Vec<bool>,
    /// The operations that must have run for the law to count.
    pub required: Vec<bool>,
    /// The constructor that the law stands on.
    pub only_start: Option<usize>,
    /// Present if some methods in scope cannot be called, or not as the law needs.
    pub unjudged: Option<Vacancy>,
}

impl Scope {
    /// Whether the law speaks of every value, and not of what some methods leave behind.
    pub(crate) fn is_about_the_type(&self) -> bool {
        matches!(self, Self::Block { only, except } if only.is_empty() && except.is_empty())
    }

    pub(super) fn is_block(&self) -> bool {
        matches!(self, Self::Block { .. })
    }

    /// Without faults there are no `restarts` either, unless the law stands on that very method.
    pub(super) fn resolve(&self, plan: &Plan, judges: Judges, restarts: bool) -> Result<Selection, String> {
        match self {
            Self::Block { only, except } => of_block(only, except, plan, judges, restarts),
            Self::Method { name, owner } => {
                let is_it = |operation: &Operation| operation.name == *name && operation.owner == *owner;
                let required: Vec<bool> = plan.operations.all.iter().map(is_it).collect();
                // A constructor that is the restart may also bring back what another began.
                let only_start = plan.starts.all.iter().position(is_it).filter(|_| !required.contains(&true));
                if only_start.is_none() && !required.contains(&true) {
                    return Err(format!(
                        "`{name}` takes no `self` and makes no `{}`, so an `invariant` has no value to judge. Move the \
                         law to the block, or state it of the result with `#[ensures(|result| …)]`",
                        plan.name
                    ));
                }
                // An event's consequences show up in other calls, so an event law sees them all wherever it stands.
                let sees_all = judges == Judges::Events;
                Ok(Selection {
                    operations: required.iter().map(|&is_it| is_it || sees_all).collect(),
                    starts: plan.starts.all.iter().map(|start| is_it(start) || sees_all).collect(),
                    required,
                    only_start,
                    unjudged: None,
                })
            }
        }
    }
}

fn of_block(
    only: &[String],
    except: &[String],
    plan: &Plan,
    judges: Judges,
    restarts: bool,
) -> Result<Selection, String> {
    let operations = || plan.operations.all.iter().map(|operation| operation.name.as_str());
    let judgeable = || operations().chain(plan.omissions.uncallable.iter().map(|method| method.0));
    let misspelt = (only.iter().find(|name| !judgeable().any(|known| known == *name))).or_else(|| {
        except.iter().find(|name| !judgeable().chain(plan.omissions.others.iter().copied()).any(|known| known == *name))
    });
    if let Some(name) = misspelt {
        let known = operations().collect::<Vec<_>>().join(", ");
        return Err(format!("`{name}` is not an operation of `{}`. Its operations are: {known}", plan.name));
    }
    let is_named = |list: &[String], name: &str| list.iter().any(|listed| listed == name);
    let covers = |name: &str| (only.is_empty() || is_named(only, name)) && !is_named(except, name);
    let is_judged = |operation: &Operation| {
        covers(&operation.name)
            && (restarts || operation.role != Role::Restart)
            && (operation.role < Role::Wait || judges != Judges::Calls || is_named(only, &operation.name))
    };
    let operations: Box<[bool]> = plan.operations.all.iter().map(is_judged).collect();
    Ok(Selection {
        required: plan
            .operations
            .all
            .iter()
            .zip(&operations)
            .map(|(it, &is_judged)| is_judged && !it.is_incidental)
            .collect(),
        operations,
        starts: vec![true; plan.starts.all.len()],
        only_start: None,
        unjudged: unjudged(&plan.omissions.uncallable, &covers),
    })
}

/// All of them at once, as each would otherwise cost the user a run.
fn unjudged(uncallable: &[(&str, &str)], covers: &dyn Fn(&str) -> bool) -> Option<Vacancy> {
    let (mut names, mut reasons) = (Vec::new(), Vec::new());
    for &(name, why) in uncallable {
        if covers(name) {
            names.push(name);
            if !reasons.contains(&why) {
                reasons.push(why);
            }
        }
    }
    let (names, reasons) = (names.join(", "), reasons.join("; or "));
    (!names.is_empty()).then(|| Vacancy {
        because: format!("the law covers `{names}`, which cannot be called: {reasons}"),
        next: format!(
            "Write `except({names})` in the law, or use `#[autotest(skip)]`. To test such a method, give its arguments \
             `#[with(…)]` if they lack a source, or call it from a wrapper in a `#[cfg(test)]` block."
        ),
    })
}
