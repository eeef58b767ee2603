//! The one comparison of states. It is not fooled by a copy that shares with its original, by a NaN, or by noise.

use super::fork::{Lineage, Version, unrepeatable};
use super::{Case, Past, Step};
use crate::host::debug_text::{self, Text};
use crate::host::noise::{self, Outline, Sifted};
use crate::plan::{Lens, Output, Stop, Verdict};
use crate::world::files::FOLDER;
use std::any::Any;

/// What a lens saw of a state, to compare it with later.
#[derive(Default)]
pub(crate) struct Snapshot {
    /// Absent where the lens cannot keep what it sees.
    value: Option<Box<dyn Any>>,
    /// Its text: for noticing that `value` shares with the state, or else in place of that.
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
        if self.lens.traits.may_share || into.value.is_none() {
            into.noted = match self.trusted(into) {
                Some(value) => self.case.knowledge.snapshots.note(self.case, true, || self.lens.traits.text(value)),
                None => self.case.noise().is_seen().then(|| self.text(state)),
            };
        }
    }

    fn trusted(self, snapshot: &Snapshot) -> Option<&dyn Any> {
        snapshot.value.as_deref().filter(|_| !self.case.knowledge.snapshots.is_distrusted())
    }

    fn verify(self, snapshot: &Snapshot) -> Verdict {
        self.case.knowledge.snapshots.verify(&snapshot.noted, || self.lens.traits.text(snapshot.value()))
    }

    /// How the case's own state has changed since a snapshot of it.
    pub(crate) fn change_of_case(self, snapshot: &Snapshot) -> Verdict<Option<Difference>> {
        self.change(snapshot, Version { state: self.case.state(), lineage: &Lineage::present(self.case) })
    }

    /// How a state has changed since a snapshot of it. Nothing is noise here, as no call has been made twice.
    pub(crate) fn change(self, snapshot: &Snapshot, now: Version<'_>) -> Verdict<Option<Difference>> {
        let Some(old) = self.trusted(snapshot) else { return self.change_without_value(snapshot, now) };
        self.verify(snapshot)?;
        if self.lens.matches(old, now.state, self.arguments) {
            return Ok(None);
        }
        if !self.lens.traits.are_equal(old, old) {
            return Ok(self.change_of_text(&self.lens.traits.text(old), now.state));
        }
        let old_text = self.case.words(|| Text::of(&|out| self.lens.traits.write(old, out)));
        Ok(Some(Difference(old_text, self.words(now.state))))
    }

    /// The earlier state is made again. Where that gives another each time, only its text can stand in for it.
    fn change_without_value(self, snapshot: &Snapshot, now: Version<'_>) -> Verdict<Option<Difference>> {
        if let Some(old) = &snapshot.noted {
            return Ok(self.change_of_text(old, now.state));
        }
        let had_seen_noise = self.case.noise().is_seen();
        let difference = if snapshot.lineage.is_of_the_case() {
            self.sift(self.case.past().at(snapshot.at())?.version(), now, |_| ())?
        } else {
            let mut again = self.case.past().fork(snapshot.at())?;
            snapshot.lineage.retrace(self.case, &mut again)?;
            self.sift(again.version(), now, |_| ())?
        };
        if self.case.noise().is_seen() == had_seen_noise { Ok(difference) } else { Stop::Again.raise() }
    }

    fn change_of_text(self, old: &str, now: &dyn Any) -> Option<Difference> {
        (!debug_text::is_same(old, &self.text(now))).then(|| Difference(old.to_owned().into(), self.words(now)))
    }

    /// How the case's own state differs from another.
    pub(crate) fn against_case(self, other: Version<'_>) -> Verdict<Option<Difference>> {
        self.between(Version { state: self.case.state(), lineage: &Lineage::present(self.case) }, other)
    }

    /// How two states differ, apart from noise.
    pub(crate) fn between(self, a: Version<'_>, b: Version<'_>) -> Verdict<Option<Difference>> {
        self.sift(a, b, |left| self.count(left))
    }

    /// How two results differ, apart from noise. `again` makes the call of either side once more.
    pub(crate) fn between_results(
        self,
        results: [&dyn Any; 2],
        again: impl Fn(usize) -> Verdict<Option<Output>>,
    ) -> Verdict<Option<Difference>> {
        if self.are_equal(results[0], results[1]) {
            self.count(None);
            return Ok(None);
        }
        let sifted = noise::sift([&self.text(results[0]), &self.text(results[1])], self.case.reruns(), |rerun| {
            let output = Past::optional(|| again(rerun.side))?;
            output
                .as_ref()
                .and_then(Output::result)
                .map_or(Ok(None), |again| self.noisy_text(results[rerun.side], again))
        })?;
        Ok(self.conclude(sifted, results, |left| self.case.noise().add_alike(left, || false)))
    }

    /// Counts a comparison that found two states equal, or else alike in what is `left`.
    pub(crate) fn count(self, left: Option<&Outline>) {
        let Some(left) = left else { return self.case.noise().add_equal() };
        let start = || self.case.past().remake(&Lineage::original(1), 0).ok().flatten();
        let rules_out_the_start = || start().is_some_and(|start| !left.fits(&Outline::of(&self.text(start.state()))));
        self.case.noise().add_alike(left, rules_out_the_start);
    }

    /// `agreed` is told what is left of states that differ only in noise, or nothing if they are equal.
    fn sift(self, a: Version<'_>, b: Version<'_>, agreed: impl Fn(Option<&Outline>)) -> Verdict<Option<Difference>> {
        if self.are_equal(a.state, b.state) {
            agreed(None);
            return Ok(None);
        }
        let versions = [a, b];
        let is_rebuilt = a.lineage.is_rebuilt || b.lineage.is_rebuilt;
        let is_one_value = !is_rebuilt && a.lineage.is_of_the_case() && b.lineage.is_of_the_case();
        let reruns = if is_one_value { 0 } else { self.case.reruns() };
        let sifted = noise::sift([&self.text(a.state), &self.text(b.state)], reruns, |rerun| {
            // What two clones were given is no noise between them, except for the order of its hash tables.
            let shared = if is_rebuilt || rerun.is_about_order { 0 } else { a.lineage.at.min(b.lineage.at) };
            let version = versions[rerun.side];
            match self.case.past().remake(version.lineage, shared)? {
                Some(again) => self.noisy_text(version.state, again.state()),
                None if is_rebuilt => unrepeatable(),
                None => Ok(None),
            }
        })?;
        Ok(self.conclude(sifted, [a.state, b.state], |left| agreed(Some(left))))
    }

    fn conclude(self, sifted: Sifted, [a, b]: [&dyn Any; 2], agreed: impl FnOnce(&Outline)) -> Option<Difference> {
        match sifted {
            Sifted::Steady => return Some(Difference(self.words(a), self.words(b))),
            Sifted::Apart([a, b]) => return Some(Difference(a.to_string().into(), b.to_string().into())),
            Sifted::Alike(left) => agreed(&left),
        }
        None
    }

    /// What is left of the present state, if the same calls do not give it every time.
    pub(crate) fn noise(self) -> Verdict<Option<Outline>> {
        for _ in 0..2 * self.case.reruns() {
            let Some(again) = self.case.past().remake(&Lineage::present(self.case), 0)? else {
                return Ok(Some(Outline::Noise));
            };
            if let Some(text) = self.noisy_text(self.case.state(), again.state())? {
                let mut left = Outline::of(&self.text(self.case.state()));
                left.leave_out_noise(&Outline::of(&text));
                return Ok(Some(left));
            }
        }
        Ok(None)
    }

    /// The text of what the same calls gave `again`, unless that is equal to the `first`.
    pub(crate) fn noisy_text(self, first: &dyn Any, again: &dyn Any) -> Verdict<Option<String>> {
        if self.are_equal(first, again) {
            return Ok(None);
        }
        let text = self.text(again);
        self.case.noise().see();
        Ok(Some(text))
    }

    /// What `==` says. Without one, or with a NaN or the path of a folder that it cannot get past, the text says it.
    pub(crate) fn are_equal(self, a: &dyn Any, b: &dyn Any) -> bool {
        let has_path = || self.case.instance.has_files() && self.text(a).contains(FOLDER);
        self.lens.same(a, b, self.arguments)
            || ((!self.lens.same(a, a, self.arguments) || has_path()) && self.read_alike(a, b))
    }

    /// What the text says.
    pub(crate) fn read_alike(self, a: &dyn Any, b: &dyn Any) -> bool {
        debug_text::is_same(&self.text(a), &self.text(b))
    }

    pub(crate) fn text(self, state: &dyn Any) -> String {
        debug_text::safely(&|out| self.lens.write(state, self.arguments, out), false)
    }

    fn words(self, state: &dyn Any) -> Text {
        self.case.words(|| self.lens.text(state, self.arguments))
    }
}
