//! Comparing states without being fooled by a snapshot that shares with its original, a NaN, or chance.

use super::{Case, Lens, World, world::unrepeatable};
use crate::debug_text;
use crate::report::Text;
use crate::trial::{Failure, Stop, Verdict};
use std::any::Any;
use std::cell::Cell;

/// A snapshot whose text is longer than this is audited only in watched cases.
const AFFORDABLE_TEXT: usize = 8 << 10;

/// Notices, by its `Debug` text, a copy that changes along with its original.
#[derive(Default)]
pub(crate) struct Audit {
    pub watched: bool,
    /// The running call has been judged in an earlier case, so there is nothing to be fooled about.
    pub is_resting: bool,
    shares: Cell<bool>,
    last_length: Cell<usize>,
}

impl Audit {
    /// Whether copies of this sort have been caught sharing.
    #[inline(always)]
    pub(crate) fn shares(&self) -> bool {
        self.shares.get()
    }

    pub(super) fn distrust(&self) {
        self.shares.set(true);
    }

    /// The text of a copy just made. A type with nothing to drop has no `Rc` or `Arc`, and is seldom checked.
    #[inline(always)]
    pub(crate) fn note(&self, may_share: bool, describe: impl FnOnce() -> String) -> Option<String> {
        if self.is_resting || (!self.watched && (!may_share || self.last_length.get() > AFFORDABLE_TEXT)) {
            return None;
        }
        let text = describe();
        self.last_length.set(text.len());
        Some(text)
    }

    /// Starts the case again, without such copies, if this one no longer reads as `noted`.
    #[inline(always)]
    pub(crate) fn verify(&self, noted: &Option<String>, describe: impl FnOnce() -> String) -> Verdict {
        let Some(noted) = noted else { return Ok(()) };
        if debug_text::is_same(&describe(), noted) {
            return Ok(());
        }
        self.distrust();
        Err(Box::new(Stop::Again))
    }
}

/// What a lens saw of a state, to compare it with later.
pub(crate) struct Snapshot {
    value: Box<dyn Any>,
    text: Option<String>,
}

/// Two states that a law wanted to be the same.
pub(crate) struct Difference(pub Text, pub Text);

impl<S> Case<S> {
    /// `None` where the lens cannot keep what it sees. States are then compared between worlds.
    pub(crate) fn snapshot(&self, lens: &dyn Lens<S>, state: &S) -> Option<Snapshot> {
        if self.snapshots.shares() {
            return None;
        }
        let value = lens.snapshot(state, self.arguments())?;
        let text =
            self.snapshots.note(lens.may_share(), || debug_text::written(&|out| lens.write_snapshot(&*value, out)));
        Some(Snapshot { value, text })
    }

    /// How `state` differs from a snapshot of it.
    pub(crate) fn change_since(
        &self,
        lens: &dyn Lens<S>,
        snapshot: &Snapshot,
        state: &S,
    ) -> Verdict<Option<Difference>> {
        let write = |out: &mut std::fmt::Formatter<'_>| lens.write_snapshot(&*snapshot.value, out);
        self.snapshots.verify(&snapshot.text, || debug_text::written(&write))?;
        if lens.matches(&*snapshot.value, state, self.arguments()) {
            return Ok(None);
        }
        if !lens.equals_itself(&*snapshot.value) {
            return unequal_to_itself(Text::of(&write));
        }
        Ok(Some(Difference(self.words(|| Text::of(&write)), self.words(|| lens.text(state, self.arguments())))))
    }

    /// How two states differ. If one was `rebuilt`, that only counts where rebuilding gives the same state every time.
    pub(crate) fn difference(&self, lens: &dyn Lens<S>, a: &S, b: &S, rebuilt: bool) -> Verdict<Option<Difference>> {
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

    /// Fails unless making the calls again gives the present state.
    pub(crate) fn require_repeatable(&self, lens: &dyn Lens<S>) -> Verdict {
        let (again, arguments): (World<S>, _) = (self.rebuilt(self.history.len())?, self.arguments());
        let text = |state| lens.text(state, arguments).line;
        let same = lens.can_compare() && lens.same(self.state(), again.state(), arguments);
        if same || debug_text::is_same(&text(self.state()), &text(again.state())) { Ok(()) } else { unrepeatable() }
    }

    /// Evidence, if anybody will read it.
    pub(crate) fn words<T: Default>(&self, make: impl FnOnce() -> T) -> T {
        if self.verbose { make() } else { T::default() }
    }
}

fn unequal_to_itself<T>(text: Text) -> Verdict<T> {
    let detail = "the state is not equal to itself (is there a NaN in it?), so the law cannot hold";
    let next = "Keep the NaN out of the state, or compare through a `view` that leaves it out or uses `to_bits`.";
    Failure { advice: Some(next), ..Failure::of_law(detail.to_owned()) }.row("Produced", text).raise()
}
