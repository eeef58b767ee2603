//! Comparing states without being fooled by a copy that shares with its original, a NaN, or chance.

use super::case::Effort;
use super::history::unrepeatable;
use super::{Case, Failure, Stop, Verdict};
use crate::host::Skip;
use crate::host::debug_text::{self, Text};
use crate::plan::{Lens, Traits};
use std::any::Any;
use std::cell::Cell;

/// A snapshot whose text is longer than this is audited only in watched cases.
const AFFORDABLE_TEXT: usize = 8 << 10;

/// For clones of the state, and for the values that laws compute from it. Either may share when the other does not.
#[derive(Default)]
pub(super) struct Audits {
    pub clones: Audit,
    pub snapshots: Audit,
}

/// Notices, by its `Debug` text, a copy that changes along with its original.
#[derive(Default)]
pub(super) struct Audit {
    shares: Cell<bool>,
    last_length: Cell<usize>,
}

impl Audit {
    /// Whether copies of this sort have been caught sharing.
    pub(super) fn shares(&self) -> bool {
        self.shares.get()
    }

    /// Starts the case again, without such copies.
    pub(super) fn distrust<T>(&self) -> Verdict<T> {
        self.shares.set(true);
        Stop::Again.raise()
    }

    /// The text of a copy just made. One that may not share is seldom checked.
    pub(super) fn note(&self, effort: &Effort, may_share: bool, describe: impl FnOnce() -> String) -> Option<String> {
        if effort.is_retracing || (!effort.watched && (!may_share || self.last_length.get() > AFFORDABLE_TEXT)) {
            return None;
        }
        let text = describe();
        self.last_length.set(text.len());
        Some(text)
    }

    /// Fails if the copy no longer reads as `noted`.
    pub(super) fn verify(&self, noted: &Option<String>, describe: impl FnOnce() -> String) -> Verdict {
        match noted {
            Some(noted) if !debug_text::is_same(&describe(), noted) => self.distrust(),
            _ => Ok(()),
        }
    }
}

/// What a lens saw of a state, to compare it with later.
pub(crate) struct Snapshot {
    value: Box<dyn Any>,
    text: Option<String>,
}

/// Two states that a law wanted to be the same.
pub(crate) struct Difference(pub Text, pub Text);

impl Case {
    /// Starts the case again without clones, as one has proved to be no true stand-in for the state.
    pub(crate) fn distrust_clones<T>(&self) -> Verdict<T> {
        self.audits.clones.distrust()
    }

    /// Whether values computed from the state have been caught changing along with it.
    pub(crate) fn snapshots_share(&self) -> bool {
        self.audits.snapshots.shares()
    }

    /// The text of such a value, if it is to be audited.
    pub(crate) fn note_snapshot(&self, traits: &Traits, value: &dyn Any) -> Option<String> {
        self.audits.snapshots.note(&self.effort, traits.may_share, || traits.text(value))
    }

    pub(crate) fn verify_snapshot(&self, traits: &Traits, value: &dyn Any, noted: &Option<String>) -> Verdict {
        self.audits.snapshots.verify(noted, || traits.text(value))
    }

    /// `None` where the lens cannot keep what it sees. States are then compared between instances.
    pub(crate) fn snapshot(&self, lens: &Lens, state: &dyn Any) -> Option<Snapshot> {
        if self.snapshots_share() {
            return None;
        }
        let value = lens.snapshot(state, self.arguments())?;
        Some(Snapshot { text: self.note_snapshot(&lens.traits, &*value), value })
    }

    /// How `state` differs from a snapshot of it.
    pub(crate) fn change_since(
        &self,
        lens: &Lens,
        snapshot: &Snapshot,
        state: &dyn Any,
    ) -> Verdict<Option<Difference>> {
        let (old, arguments) = (&*snapshot.value, self.arguments());
        self.verify_snapshot(&lens.traits, old, &snapshot.text)?;
        if lens.matches(old, state, arguments) {
            return Ok(None);
        }
        let old_text = || Text::of(&|out| lens.traits.write(old, out));
        if !lens.traits.are_equal(old, old) {
            return unequal_to_itself(old_text());
        }
        Ok(Some(Difference(self.words(old_text), self.words(|| lens.text(state, arguments)))))
    }

    /// How two states differ. If one was `rebuilt`, that only counts where rebuilding gives the same state every time.
    pub(crate) fn difference(
        &self,
        lens: &Lens,
        a: &dyn Any,
        b: &dyn Any,
        rebuilt: bool,
    ) -> Verdict<Option<Difference>> {
        let arguments = self.arguments();
        if lens.same(a, b, arguments) {
            return Ok(None);
        }
        if !lens.same(a, a, arguments) {
            return unequal_to_itself(lens.text(a, arguments));
        }
        if rebuilt {
            self.require_repeatable(lens)?;
        }
        Ok(Some(Difference(self.words(|| lens.text(a, arguments)), self.words(|| lens.text(b, arguments)))))
    }

    /// How the latest step changed the state. Without a `snapshot` from before it, that state is recalled.
    pub(crate) fn change_in_step(&mut self, lens: &Lens, snapshot: Option<&Snapshot>) -> Verdict<Option<Difference>> {
        if let Some(snapshot) = snapshot {
            return self.change_since(lens, snapshot, self.state());
        }
        self.recall()?;
        self.difference(lens, self.old(), self.state(), self.old_is_rebuilt())
    }

    /// Fails unless making the calls again gives the present state.
    pub(crate) fn require_repeatable(&self, lens: &Lens) -> Verdict {
        if self.has_raced {
            return Stop::Discarded(Skip::Because("a state after a race cannot be rebuilt")).raise();
        }
        let (again, arguments) = (self.rebuilt(self.history.len())?, self.arguments());
        let text = |state| lens.text(state, arguments).line;
        if lens.same(self.state(), again.state(), arguments)
            || debug_text::is_same(&text(self.state()), &text(again.state()))
        {
            return Ok(());
        }
        self.unrepeatable()
    }

    /// Two runs of the same calls have differed.
    pub(crate) fn unrepeatable(&self) -> Verdict {
        // The state may hold an instant of its runtime's clock.
        if self.plan().settings.tokio && !self.instance.has_common_origin.replace(true) {
            return Stop::Again.raise();
        }
        unrepeatable()
    }
}

fn unequal_to_itself<T>(text: Text) -> Verdict<T> {
    let detail = "the state is not equal to itself (is there a NaN in it?), so the law cannot hold";
    let next = "Keep the NaN out of the state, or compare through a `view` that leaves it out or uses `to_bits`.";
    Failure { advice: Some(next), ..Failure::of_law(detail.to_owned()) }.row("Produced", text).raise()
}
