//! What each kind of law demands, in the words of a report.

use crate::run::{About, Axis};

macro_rules! axes {
    ($($constant:ident: $name:literal, $law:literal, $consequence:literal $(, $panics:literal)?;)*) => {
        $(pub(crate) static $constant: Axis =
            Axis { name: $name, law: $law, consequence: $consequence, is_about_panics: false $(|| $panics)? };)*
    };
}

axes! {
    INVARIANT: "Invariant", "The condition holds at the start and after every call.",
        "Code that relies on the condition is handed a value that breaks it.";
    TRANSITIONS: "Invariant", "The value stays as it is, or moves along a listed edge.",
        "A stage is skipped or undone, and what belongs to it happens twice or never.";
    ENSURES: "Invariant", "The call keeps its promise about what it leaves behind.",
        "Callers act on an outcome that they did not get.";
    NEVER_PANICS: "Invariant", "No call panics, whatever it is given.", "One odd input takes down the thread that handles it.", true;
    IDEMPOTENCY: "Idempotency", "Doing it twice leaves things as doing it once did.",
        "A retry, a double click or a redelivered message takes effect again.";
    MONOTONICITY: "Monotonicity", "The value never moves the wrong way.", "Newer data is taken for older, and is overwritten or ignored.";
    CONSERVATION: "Conservation", "The quantity is the same before and after the call.",
        "Something is made from nothing or lost, and the books stop adding up.";
    ATOMIC: "Conservation", "A refused call changes nothing. One that is cut short does all or nothing.",
        "The caller is told that nothing happened, and half of it did.";
    ABSENCE: "Absence", "The forbidden event never happens.", "Something is done that should not have been, and it may not be undoable.";
    TEMPORAL: "Temporal", "Each trigger is answered no later than its deadline.", "Whoever was promised an answer in time does not get it.";
    LIVENESS: "Liveness", "Once the run has settled, each trigger has been answered.", "Work is accepted and then silently never finished.";
    CONFLUENCE: "Confluence", "The order in which things arrive does not change the outcome.",
        "Two replicas, or two runs, that were given the same things disagree.";
    LINEARIZABILITY: "Linearizability", "Overlapping calls give what they would one at a time, in some order.",
        "Under load, an update is lost or a check is passed twice.";
    MIRRORS: "Agreement", "Each call gives what the same call gives on the model.",
        "Code that takes the type for what it claims to be gets a wrong answer.";
    LAWFUL: "Agreement", "The standard traits keep the promises that their documentation makes.",
        "Maps lose keys, sorting gives a wrong order or panics, and duplicates survive.";
    PROPERTY: "Property", "The function neither panics nor returns `Err` or `false`.", "What it states is untrue for this input.";
}

impl About {
    pub(crate) fn is_property(&self) -> bool {
        *self.axis == PROPERTY
    }

    pub(crate) fn is_never_panics(&self) -> bool {
        self.axis.is_about_panics
    }

    pub(crate) fn forbids_panics(&self) -> bool {
        self.is_property() || self.is_never_panics()
    }
}
