//! The arguments of one call, or the fields of one value, chosen together.
//!
//! Drawn one by one, they would seldom repeat a key that has several parts. So in some cases they echo earlier ones.

use super::Source;
use super::detour::Detour;
use std::any::TypeId;

/// Half the echoes are of one of this many latest values and its siblings.
const RECENT: usize = 8;
/// How many values may lie between the first of some siblings and the last.
const WIDEST: usize = 64;

/// Tells siblings from others: a number of their own, and the first place in the list of [`Sibling`] that they may have.
#[derive(Clone, Copy, PartialEq)]
struct Family {
    number: usize,
    first: usize,
}

/// A value that was drawn as one of several.
pub(super) struct Sibling {
    name: &'static str,
    id: TypeId,
    /// Its place on the tape.
    pub at: usize,
    family: Family,
}

/// Siblings that are being drawn, in a case that has echoes.
pub struct Siblings {
    family: Family,
    model: Option<Family>,
    /// Those of one type trade places, and some are drawn afresh. Otherwise they are matched by name, or else in order.
    is_loose: bool,
    /// A bit for each value that has been echoed, from the model's first on.
    taken: u64,
    /// Of the one being drawn: what it is, and what to go back to after it.
    present: Option<Sibling>,
    detour: Option<Detour>,
}

impl Source {
    /// Begins the arguments of a call, or the fields of a value.
    #[doc(hidden)]
    pub fn siblings(&mut self) -> Option<Siblings> {
        if self.chooser.style.echo > 0 && self.is_searching() { Some(self.family()) } else { None }
    }

    /// Comes before each of them is drawn. One without a `name` has an empty one.
    #[doc(hidden)]
    pub fn begin_sibling<T: 'static>(&mut self, siblings: &mut Option<Siblings>, name: &'static str) {
        if !name.is_empty() {
            self.chooser.subject = name;
        }
        if let Some(siblings) = siblings {
            self.begin_echo(siblings, name, TypeId::of::<T>());
        }
    }

    /// Comes after each.
    #[doc(hidden)]
    pub fn end_sibling(&mut self, siblings: &mut Option<Siblings>) {
        if let Some(siblings) = siblings {
            self.end_echo(siblings);
        }
    }

    fn family(&mut self) -> Siblings {
        let (count, rng) = (self.chooser.earlier.siblings.len(), &mut self.chooser.rng);
        let model = (count > 0 && rng.chance(self.chooser.style.echo)).then(|| {
            let among = if rng.chance(128) { count.min(RECENT) } else { count };
            self.chooser.earlier.siblings[count - 1 - rng.below(among)].family
        });
        self.chooser.earlier.families += 1;
        let family = Family { number: self.chooser.earlier.families, first: count };
        Siblings { family, model, is_loose: rng.chance(100), taken: 0, present: None, detour: None }
    }

    fn begin_echo(&mut self, siblings: &mut Siblings, name: &'static str, id: TypeId) {
        siblings.present = Some(Sibling { name, id, at: self.recorder.tape.len(), family: siblings.family });
        if self.is_free()
            && let Some(at) = self.echoed(siblings, name, id)
        {
            siblings.detour = Some(self.follow_own(at));
            self.cursor.is_echoing = true;
        }
    }

    fn end_echo(&mut self, siblings: &mut Siblings) {
        if let Some(detour) = siblings.detour.take() {
            self.resume(detour);
        }
        if let Some(present) = siblings.present.take()
            && present.at < self.recorder.tape.len()
        {
            self.chooser.earlier.siblings.push(present);
        }
    }

    /// The place on the tape of the model's value that stands for this one.
    fn echoed(&mut self, siblings: &mut Siblings, name: &str, id: TypeId) -> Option<usize> {
        let (family, is_loose) = (siblings.model?, siblings.is_loose);
        let model = &self.chooser.earlier.siblings
            [family.first..self.chooser.earlier.siblings.len().min(family.first + WIDEST)];
        let theirs = || (0..model.len()).filter(|&index| model[index].family == family);
        let alike = || theirs().filter(|&index| model[index].id == id && siblings.taken >> index & 1 == 0);
        let found = match is_loose {
            true => alike().nth(self.chooser.rng.below(alike().count() + 1)),
            false => theirs().find(|&index| !name.is_empty() && model[index].name == name).or_else(|| alike().next()),
        }?;
        siblings.taken |= 1 << found;
        let at = model[found].at;
        // A recursive value must come to an end, and even an empty variant may stand for a branch of it.
        let is_affordable = self.recorder.depth <= 1 || self.recorder.tape[at].kind.is_leaf() || !self.room().is_spent;
        (is_affordable && self.has_room_for(at)).then_some(at)
    }
}
