//! A constructor that is also the way to restart.

use super::{Answer, Operation, Plan, Role};
use crate::draw::Cloner;
use std::any::Any;

/// Shows each argument in a tuple to [`KeptArguments::keep`].
pub type Keeper = fn(&mut dyn Any, &mut KeptArguments);

/// Clones of the arguments that a constructor was given. A fake that they share outlives the value so.
#[derive(Default)]
pub struct KeptArguments(Vec<Option<Box<dyn Any>>>);

#[derive(Clone, Copy)]
pub(crate) struct Reopening {
    pub keeper: Keeper,
    pub parameters: usize,
}

impl KeptArguments {
    /// Keeps a clone of the argument at this `position`, or replaces it by one of what has been kept.
    pub fn keep<T: 'static>(&mut self, position: usize, argument: &mut T, clone: Option<Cloner>) {
        match self.0.get(position).map(Option::as_deref) {
            None => self.0.push(clone.map(|clone| clone(argument))),
            Some(kept) => {
                if let Some(Ok(kept)) = kept.zip(clone).map(|(kept, clone)| clone(kept).downcast()) {
                    *argument = *kept;
                }
            }
        }
    }
}

impl Plan {
    /// Has the constructor that was added last be the restart too.
    pub fn restarts_by_constructor(&mut self, parameters: usize, keeper: Keeper) {
        let Some(constructor) = self.starts.all.last_mut() else { return };
        let reopening = Some(Reopening { keeper, parameters });
        constructor.reopening = reopening;
        // The runner calls the constructor in its place.
        let restart = Operation::of(&constructor.name, Role::Restart, |_, _| Some(()), None, |_, (), _| Answer::Done);
        let restart = Operation { reopening, ..restart.of_trait(constructor.owner) };
        self.add(restart);
    }

    /// The constructor that is its restart.
    pub(crate) fn reopener(&self) -> Option<(&Operation, Reopening)> {
        self.starts.all.iter().find_map(|start| Some((start, start.reopening?)))
    }

    pub(super) fn check_restarts(&mut self) {
        let mut restarts = self.operations.all.iter().filter(|operation| operation.role == Role::Restart);
        let problem = match (restarts.next(), restarts.next()) {
            (_, Some(_)) => format!("`{}` has two ways to restart. Mark one method `#[autotest(restart)]`", self.name),
            (Some(restart), _) if restart.reopening.is_some() && self.reopener().is_none() => format!(
                "`{}` restarts with the arguments that it started with, and `start` takes its place. Take `start` off",
                restart.name
            ),
            _ => return,
        };
        self.problems.push(problem);
    }
}
