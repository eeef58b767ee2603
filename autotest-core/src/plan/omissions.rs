//! The functions of a type's blocks that are not called, each with the reason.

use super::{Operation, Plan};

/// Adds one method to a plan.
type Addition = fn(&mut Plan);

/// A function's name, and why it is not called.
pub(crate) type Omission = (&'static str, &'static str);

#[derive(Default)]
pub struct Omissions {
    /// The methods that would be operations, if they could be called.
    pub(crate) uncallable: Vec<Omission>,
    pub(super) uncallable_starts: Vec<Omission>,
    /// The functions that make or seem to change a value, and are not operations.
    pub(crate) passed_over: Vec<Omission>,
    /// The names of all that are not `uncallable`, which `except` may mention.
    pub(crate) others: Vec<&'static str>,
    /// The getters and consuming methods. They are added only for a law that calls them, as the types of their arguments
    /// decide which results are kept alive.
    incidental: Vec<(&'static str, Result<Addition, &'static str>)>,
    /// Those that such a law cannot call, which is no cause for a vacancy.
    uncallable_incidental: Vec<Omission>,
}

impl Omissions {
    pub fn cannot_call(&mut self, name: &'static str, why: &'static str) {
        self.uncallable.push((name, why));
    }

    pub fn cannot_start(&mut self, name: &'static str, why: &'static str) {
        self.uncallable_starts.push((name, why));
        self.others.push(name);
    }

    pub fn passes_over(&mut self, name: &'static str, why: &'static str) {
        self.passed_over.push((name, why));
        self.others.push(name);
    }

    pub fn leaves_alone(&mut self, name: &'static str) {
        self.others.push(name);
    }

    /// Notes a getter or a consuming method, with how to add it or why it cannot be called.
    pub fn incidental(&mut self, name: &'static str, addition: Result<Addition, &'static str>) {
        self.incidental.push((name, addition));
    }

    pub(super) fn settle(&mut self, has_only_starts: bool) {
        // A law on the block would otherwise pass on the starts alone.
        if has_only_starts {
            self.uncallable.append(&mut self.passed_over);
        }
        self.passed_over.append(&mut self.uncallable_incidental);
    }
}

impl Plan {
    /// Adds a method now if it is an operation, and otherwise notes it as incidental.
    pub fn offer(&mut self, name: &'static str, is_operation: bool, addition: Addition) -> bool {
        if is_operation {
            addition(self);
        } else {
            self.omissions.incidental(name, Ok(addition));
        }
        is_operation
    }

    /// Adds the getters and consuming methods that are `wanted`.
    pub(crate) fn with_incidental(mut self, wanted: impl Fn(&str) -> bool) -> Self {
        let operations = self.operations.all.len();
        for (name, addition) in std::mem::take(&mut self.omissions.incidental).into_iter().filter(|it| wanted(it.0)) {
            self.omissions.passed_over.retain(|omission| omission.0 != name);
            match addition {
                Ok(add) => add(&mut self),
                Err(why) => self.omissions.uncallable_incidental.push((name, why)),
            }
        }
        let added = self.operations.all.split_off(operations);
        self.operations.all.extend(added.into_iter().map(Operation::incidental));
        self
    }
}
