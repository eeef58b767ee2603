//! The one comparison of states. It is not fooled by a copy that shares with its original, by a NaN, or by chance.

use super::fork::{Lineage, Version, unrepeatable};
use super::{Case, Step};
use crate::host::Skip;
use crate::host::debug_text::{self, Text};
use crate::plan::{Failure, Lens, Stop, Verdict};
use std::any::Any;

/// What a lens saw of a state, to compare it with later.
#[derive(Default)]
pub(crate) struct Snapshot {
    /// Absent where the lens cannot keep what it sees.
    value: Option<Box<dyn Any>>,
    noted: Option<String>,
    lineage: Lineage,
}

/// Two states that a law wanted to be the same.
pub(crate) struct Difference(pub Text, pub Text);

#[derive(Clone, Copy)]
pub(crate) struct Sameness<'a> {
    pub(super) case: &'a Case,
    pub(super) lens: &'a Lens,
    pub(super) arguments: &'a dyn Any,
}

impl Snapshot {
    /// One of the case's own state before a step, for when none was taken then.
    pub(crate) fn before(step: &Step) -> Self {
        Self { lineage: Lineage::original(step.since), ..Self::default() }
    }

    /// The length that the history had.
    #[inline(always)]
    pub(crate) fn at(&self) -> usize {
        self.lineage.at
    }

    /// What a lens that reads a value has read.
    #[inline(always)]
    pub(crate) fn value(&self) -> &dyn Any {
        if let Some(value) = &self.value { &**value } else { &() }
    }
}

impl Sameness<'_> {
    pub(crate) fn snapshot(self, version: Version<'_>) -> Snapshot {
        let mut snapshot = Snapshot { lineage: version.lineage.clone(), ..Snapshot::default() };
        self.read(version.state, &mut snapshot);
        snapshot
    }

    /// Turns a snapshot of the case's own state into one of the present. It saves an allocation for each call.
    #[inline(always)]
    pub(crate) fn retake(self, snapshot: &mut Snapshot) {
        snapshot.lineage.at = self.case.history.len();
        self.read(self.case.state(), snapshot);
    }

    /// Has such a snapshot hold what the lens saw then, even if that shares with the state.
    #[inline(always)]
    pub(crate) fn restore(self, snapshot: &mut Snapshot) -> Verdict {
        if self.case.knowledge.snapshots.is_distrusted() {
            self.lens.read(self.case.past().at(snapshot.at())?.state(), self.arguments, &mut snapshot.value);
            return Ok(());
        }
        self.verify(snapshot)
    }

    #[inline(always)]
    fn read(self, state: &dyn Any, into: &mut Snapshot) {
        self.lens.read(state, self.arguments, &mut into.value);
        let traits = &self.lens.traits;
        if traits.may_share
            && let Some(value) = &into.value
        {
            into.noted = self.case.knowledge.snapshots.note(self.case, true, || traits.text(&**value));
        }
    }

    fn verify(self, snapshot: &Snapshot) -> Verdict {
        self.case.knowledge.snapshots.verify(&snapshot.noted, || self.lens.traits.text(snapshot.value()))
    }

    /// How the case's own state has changed since a snapshot of it.
    pub(crate) fn change_of_case(self, snapshot: &Snapshot) -> Verdict<Option<Difference>> {
        self.change(
            snapshot,
            Version { state: self.case.state(), lineage: &Lineage::original(self.case.history.len()) },
        )
    }

    /// How a state has changed since a snapshot of it.
    pub(crate) fn change(self, snapshot: &Snapshot, now: Version<'_>) -> Verdict<Option<Difference>> {
        let Some(old) = snapshot.value.as_deref().filter(|_| !self.case.knowledge.snapshots.is_distrusted()) else {
            if snapshot.lineage.is_of_the_case() {
                return self.between(self.case.past().at(snapshot.at())?.version(), now);
            }
            let mut again = self.case.past().fork(snapshot.at())?;
            snapshot.lineage.retrace(self.case, &mut again)?;
            return self.between(again.version(), now);
        };
        self.verify(snapshot)?;
        if self.lens.matches(old, now.state, self.arguments) {
            return Ok(None);
        }
        let old_text = || Text::of(&|out| self.lens.traits.write(old, out));
        if !self.lens.traits.are_equal(old, old) {
            return unequal_to_itself(old_text());
        }
        Ok(Some(Difference(self.case.words(old_text), self.words(now.state))))
    }

    /// How the case's own state differs from another.
    pub(crate) fn against_case(self, other: Version<'_>) -> Verdict<Option<Difference>> {
        self.between(Version { state: self.case.state(), lineage: &Lineage::original(self.case.history.len()) }, other)
    }

    /// How two states differ. That only counts where the same calls give the same state every time.
    pub(crate) fn between(self, a: Version<'_>, b: Version<'_>) -> Verdict<Option<Difference>> {
        if self.are_equal(a.state, b.state) {
            return Ok(None);
        }
        if !self.are_equal(a.state, a.state) {
            return unequal_to_itself(self.lens.text(a.state, self.arguments));
        }
        for version in [a, b].into_iter().filter(|version| version.lineage.is_rebuilt) {
            self.require_same_again(version)?;
        }
        Ok(Some(Difference(self.words(a.state), self.words(b.state))))
    }

    /// Fails unless making the calls again gives the present state.
    pub(super) fn require_repeatable(self) -> Verdict {
        self.require_same_again(Version {
            state: self.case.state(),
            lineage: &Lineage::original(self.case.history.len()),
        })
    }

    fn require_same_again(self, version: Version<'_>) -> Verdict {
        let past = self.case.past();
        if past.has_raced(version.lineage.at) {
            return Stop::Discarded(Skip::Because("a state after a race cannot be rebuilt")).raise();
        }
        let mut again = past.rebuild(version.lineage.at)?;
        let is_whole = version.lineage.retrace(self.case, &mut again)?;
        if is_whole && (self.are_equal(version.state, again.state()) || self.read_alike(version.state, again.state())) {
            return Ok(());
        }
        self.unrepeatable()
    }

    /// Two runs of the same calls have differed.
    pub(crate) fn unrepeatable(self) -> Verdict {
        if self.case.plan().settings.tokio && !self.case.knowledge.holds_instants.replace(true) {
            return Stop::Again.raise();
        }
        unrepeatable()
    }

    /// What `==` says, where there is one.
    pub(crate) fn are_equal(self, a: &dyn Any, b: &dyn Any) -> bool {
        self.lens.same(a, b, self.arguments)
    }

    /// What the text says.
    pub(crate) fn read_alike(self, a: &dyn Any, b: &dyn Any) -> bool {
        let text = |state| self.lens.text(state, self.arguments).line;
        debug_text::is_same(&text(a), &text(b))
    }

    fn words(self, state: &dyn Any) -> Text {
        self.case.words(|| self.lens.text(state, self.arguments))
    }
}

fn unequal_to_itself<T>(text: Text) -> Verdict<T> {
    let detail = "the state is not equal to itself (is there a NaN in it?), so the law cannot hold";
    let next = "Keep the NaN out of the state, or compare through a `view` that leaves it out or uses `to_bits`.";
    Failure { advice: Some(next), ..Failure::of_law(detail.to_owned()) }.row("Produced", text).raise()
}
