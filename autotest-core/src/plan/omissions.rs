//! The functions of a type's blocks that are not called, each with the reason.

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
}
