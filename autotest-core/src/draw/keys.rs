//! Calls race for one key. So in some cases about a pair of operations, each call has the same first argument.

use super::{Input, Source};
use crate::tape::{Choice, Kind};

/// Out of 256: a case about a pair is such a one.
const KEEPS_ONE_KEY: u8 = 170;

#[derive(Default)]
pub(super) struct SharedKey {
    pub is_kept: bool,
    /// The name of the parameter, and its choices.
    first: Option<(&'static str, Vec<Choice>)>,
}

impl Source {
    pub(super) fn begin_key(&mut self, input: &Input) {
        self.key =
            SharedKey { is_kept: input.profile.pair.is_some() && self.chooser.rng.chance(KEEPS_ONE_KEY), first: None };
    }

    /// Has `draw` give the argument with this `name`, or the key if that is what it is.
    pub(super) fn keyed(&mut self, name: &'static str, draw: &mut dyn FnMut(&mut Self)) {
        let at = self.position();
        let is_first =
            at > 1 && self.is_free() && self.tape()[at - 1].kind == Kind::Call && self.recorder.building == 0;
        match self.key.first.clone().filter(|_| is_first) {
            Some((known, choices)) if known == name => self.following(&choices, draw),
            _ => draw(self),
        }
        if is_first && self.key.first.is_none() {
            self.key.first = self.tape().get(at..).map(|choices| (name, choices.to_vec()));
        }
    }
}
