//! The functions of a type's blocks that are not called, each with the reason.

use super::Plan;

/// Adds one method to a plan.
type Addition = fn(&mut Plan);

/// A function's name, and why it is not called.
pub(crate) type Omission = (&'static str, &'static str);

#[derive(Default)]
pub struct Omissions {
    /// The methods that would be operations, if they could be called.
    pub(crate) uncallable: Vec<Omission>,
    pub(super) uncallable_starts: Vec<Omission>,
    /// The other functions that could be taken for constructors. They matter only where there is no start.
    unused_starts: Vec<Omission>,
    /// The functions that make or seem to change a value, and are not operations.
    pub(crate) passed_over: Vec<Omission>,
    /// Those of them that seem to change it through `&self`.
    writers: Vec<&'static str>,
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

    pub fn does_not_start(&mut self, name: &'static str, why: &'static str) {
        self.unused_starts.push((name, why));
    }

    /// A sentence for each constructor that is no start.
    pub(crate) fn of_starts(&self) -> String {
        let uncallable = self.uncallable_starts.iter().map(|(name, why)| format!(" `{name}` cannot be called: {why}."));
        let unused = self.unused_starts.iter().map(|(name, why)| format!(" `{name}` is passed over: {why}."));
        uncallable.chain(unused).collect()
    }

    pub fn passes_over(&mut self, name: &'static str, why: &'static str) {
        self.passed_over.push((name, why));
        self.others.push(name);
    }

    pub fn passes_over_writer(&mut self, name: &'static str, why: &'static str) {
        self.passes_over(name, why);
        self.writers.push(name);
    }

    pub fn leaves_alone(&mut self, name: &'static str) {
        self.others.push(name);
    }

    /// Notes a getter or a consuming method, with how to add it or why it cannot be called.
    pub fn incidental(&mut self, name: &'static str, addition: Result<Addition, &'static str>) {
        self.incidental.push((name, addition));
    }

    /// Whether the law is about a getter or a consuming method that cannot be called.
    pub(crate) fn has_uncallable_incidental(&self) -> bool {
        !self.uncallable_incidental.is_empty()
    }

    pub(super) fn settle(&mut self, has_only_starts: bool) {
        // A law on the block would otherwise pass on the starts alone.
        if has_only_starts {
            self.uncallable.append(&mut self.passed_over);
        }
        self.passed_over.extend(&self.uncallable_incidental);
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

    /// Adds the getters and consuming methods that are `wanted`. Where calls overlap, the methods of any block that seem
    /// to write through `&self` become operations.
    pub(crate) fn with_incidental(mut self, wanted: impl Fn(&str) -> bool) -> Self {
        for (name, addition) in std::mem::take(&mut self.omissions.incidental) {
            let is_writer = self.omissions.writers.contains(&name);
            let is_operation = is_writer && self.overlapping.most > 0;
            if !is_operation && !wanted(name) {
                continue;
            }
            self.omissions.passed_over.retain(|omission| omission.0 != name);
            let operations = self.operations.all.len();
            match addition {
                Ok(add) => add(&mut self),
                Err(why) if is_writer => self.omissions.passed_over.push((name, why)),
                Err(why) => self.omissions.uncallable_incidental.push((name, why)),
            }
            let added = self.operations.all.split_off(operations).into_iter();
            self.operations.all.extend(added.map(|it| if is_operation { it.query(false) } else { it.incidental() }));
        }
        self
    }
}
