//! Values that calls returned, kept for later arguments of the same type.

use super::{Mismatch, Mode, Source};
use crate::sketch::HandleTerm;
use crate::tape::{Choice, Kind};
use std::any::{Any, TypeId, type_name};
use std::rc::Rc;

// Probabilities are out of 256.
/// An argument that could also be made afresh is one that a call returned.
const RETURNED: u8 = 110;
/// An id is. A fresh one names nothing, so a few of those are enough.
const RETURNED_ID: u8 = 216;

/// A type's `Clone::clone`, with the type erased.
pub type Cloner = fn(&dyn Any) -> Box<dyn Any>;

#[derive(Clone)]
struct Handle {
    id: TypeId,
    value: Rc<Box<dyn Any>>,
    clone: Option<Cloner>,
    number: Option<i128>,
    /// The position of its call in the recording, and in the tape being followed. They differ once a call is skipped.
    recorded: usize,
    followed: usize,
    /// How many values of its type came before it in the same result.
    part: u32,
}

#[derive(Default)]
pub(crate) struct Handles {
    entries: Vec<Handle>,
    /// The types that some argument takes. Other results are dropped at once, as their callers would drop them.
    pub wanted: Vec<TypeId>,
    /// The position of the current call in the recording, and in the tape being followed.
    pub position: (usize, usize),
    pub by_recorded_position: bool,
    /// The handles without `Clone` that calls have taken, with the positions that they went by.
    taken: Vec<(TypeId, (usize, usize))>,
    /// The position of the last call that took one whose dropping may matter, plus one.
    last_taker: usize,
}

fn as_number(value: &dyn Any) -> Option<i128> {
    macro_rules! first_of {
        ($($type:ty),*) => { None$(.or_else(|| value.downcast_ref::<$type>().map(|&number| number as i128)))* };
    }
    first_of!(usize, u64, u32, i64, i32, u16, i16, u8, i8, isize)
}

/// Whether a type is named as ids are, like `Uuid`, `OrderId` or `Id<Order>`.
fn is_id(type_name: &str) -> bool {
    let path = type_name.split('<').next().unwrap_or(type_name);
    ["Uuid", "Id", "ID"].iter().any(|ending| path.ends_with(ending))
}

impl Handles {
    /// Whether a value of the type would be kept.
    #[inline]
    pub(crate) fn wants(&self, id: TypeId) -> bool {
        self.wanted.contains(&id) && id != TypeId::of::<bool>()
    }

    pub(crate) fn clear(&mut self) {
        self.entries.clear();
        self.taken.clear();
        self.last_taker = 0;
    }

    pub(crate) fn offer(&mut self, value: Box<dyn Any>, part: u32, clone: Option<Cloner>) {
        let (id, (recorded, followed)) = ((*value).type_id(), self.position);
        if self.wants(id) {
            self.entries.push(Handle {
                id,
                number: as_number(&*value),
                value: Rc::new(value),
                clone,
                recorded,
                followed,
                part,
            });
        }
    }

    /// Holds on to what a constructor returned beside its value, such as the other end of a channel, until the case ends.
    pub(crate) fn keep_alive(&mut self, companion: Box<dyn Any>) {
        /// No argument has this type, so it stays among the handles.
        struct Companion {
            _held: Box<dyn Any>,
        }
        if !self.wants(TypeId::of::<Companion>()) {
            self.wanted.push(TypeId::of::<Companion>());
        }
        self.offer(Box::new(Companion { _held: companion }), 0, None);
    }

    pub(crate) fn has_taken(&self, id: TypeId) -> bool {
        self.taken.iter().any(|taken| taken.0 == id)
    }

    /// Takes back a value without `Clone` that a call only borrowed. A handle goes by its old position again.
    pub(crate) fn give_back(&mut self, value: Box<dyn Any>) {
        let Some(at) = self.taken.iter().rposition(|taken| taken.0 == (*value).type_id()) else { return };
        let current = std::mem::replace(&mut self.position, self.taken.remove(at).1);
        self.offer(value, 0, None);
        self.position = current;
    }

    /// Whether the call being drawn has used up a handle. If it is then not made, the tape cannot tell of that.
    pub(crate) fn has_lost_one(&self) -> bool {
        self.last_taker == self.position.0 + 1
    }

    /// The handles for a copy of the state as it was before the call at `position`.
    pub(crate) fn copy_before(&self, position: usize) -> Self {
        let entries = self.entries.iter().filter(|entry| entry.clone.is_some() && entry.recorded < position).cloned();
        Self {
            entries: entries.collect(),
            wanted: self.wanted.clone(),
            position: (0, 0),
            by_recorded_position: true,
            taken: Vec::new(),
            last_taker: 0,
        }
    }

    /// Trades the values for those of an instance that was rebuilt to take this one's place.
    pub(crate) fn exchange(&mut self, rebuilt: &mut Self) {
        for entry in &mut rebuilt.entries {
            let old = self.entries.iter().find(|old| old.recorded == entry.recorded);
            entry.followed = old.map_or(entry.followed, |old| old.followed);
        }
        std::mem::swap(&mut self.entries, &mut rebuilt.entries);
    }

    /// Those of the calls whose results are held.
    pub(super) fn positions(&self) -> Vec<usize> {
        self.entries.iter().map(|entry| entry.recorded).collect()
    }

    /// Whether a copy would lack a handle.
    pub(crate) fn are_unique(&self) -> bool {
        self.entries.iter().any(|entry| entry.clone.is_none())
    }
}

impl Source {
    /// A value that an earlier call returned. If the type `has_other_source`, that gets its turns too.
    pub(crate) fn handle<T: 'static>(&mut self, has_other_source: bool) -> Option<T> {
        let index = self.choose_handle(TypeId::of::<T>(), type_name::<T>(), has_other_source)?;
        let value = self.take_handle(index, type_name::<T>, std::mem::needs_drop::<T>())?;
        value.downcast().ok().map(|value| *value)
    }

    /// Whether a handle could be the next choice.
    pub(crate) fn may_take_handle(&self) -> bool {
        !self.handles.entries.is_empty() || matches!(self.cursor.upcoming(), Some(Choice { kind: Kind::Handle, .. }))
    }

    fn take_handle(&mut self, index: usize, type_name: fn() -> &'static str, needs_drop: bool) -> Option<Box<dyn Any>> {
        self.mark_made_by_code();
        let entry = &self.handles.entries[index];
        if let Some(wording) = &mut self.recorder.wording {
            let is_clone = entry.clone.is_some();
            let handle = HandleTerm {
                position: entry.recorded,
                part: entry.part as usize,
                type_name: type_name(),
                is_clone,
                is_paired: false,
            };
            wording.pen.add_handle(entry.id, handle, is_clone.then(|| entry.value.clone()));
        }
        let (low, high) = entry.number.map_or((0, -1), |number| (number, number));
        self.recorder
            .tape
            .push(Choice { name: entry.part, ..Choice::new(Kind::Handle, entry.recorded as i128, low, high) });
        if let Some(clone) = entry.clone {
            return Some(clone(&**entry.value));
        }
        let entry = self.handles.entries.remove(index);
        if needs_drop {
            self.handles.last_taker = self.handles.position.0 + 1;
        }
        self.handles.taken.push((entry.id, (entry.recorded, entry.followed)));
        Rc::into_inner(entry.value)
    }

    fn choose_handle(&mut self, id: TypeId, type_name: &str, has_other_source: bool) -> Option<usize> {
        let wanted = self.cursor.upcoming().copied();
        let Handles { entries, by_recorded_position, .. } = &self.handles;
        let newest = entries.iter().rposition(|entry| entry.id == id);
        let Some(wanted) = wanted else {
            let newest = newest?;
            if !self.is_searching() {
                return (!has_other_source).then(|| self.note(Mismatch::Shape)).map(|()| newest);
            }
            if has_other_source && !self.chooser.rng.chance(if is_id(type_name) { RETURNED_ID } else { RETURNED }) {
                return None;
            }
            let any = self.chooser.rng.below(newest + 1);
            return (any..=newest)
                .find(|&index| entries[index].id == id)
                .filter(|_| self.chooser.rng.chance(190))
                .or(Some(newest));
        };
        let position = |entry: &Handle| if *by_recorded_position { entry.recorded } else { entry.followed } as i128;
        let is_from_call = |entry: &Handle| entry.id == id && position(entry) == wanted.value;
        let found = if wanted.kind != Kind::Handle {
            if has_other_source {
                return None;
            }
            self.note(Mismatch::Shape);
            newest?
        } else if let Some(exact) = entries.iter().position(|entry| is_from_call(entry) && entry.part == wanted.name) {
            exact
        } else if matches!(self.cursor.mode, Mode::Again | Mode::Token) {
            self.note(Mismatch::NoHandle);
            return None;
        } else {
            // The result may only have become shorter.
            entries.iter().rposition(is_from_call).or(newest)?
        };
        self.cursor.skip();
        Some(found)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::draw::Input;

    #[derive(Clone, Default)]
    struct Uuid;
    #[derive(Clone, Default)]
    struct Id<T>(T);
    #[derive(Clone, Default)]
    struct Amount<T>(T);

    /// How many of 1,000 arguments that could be made afresh are the value that a call returned.
    fn returned<T: Clone + Default + 'static>() -> usize {
        let mut source = Source::new(std::sync::Arc::default());
        source.begin(&Input::following(&[], Mode::Search), false);
        source.handles.wanted.push(TypeId::of::<T>());
        source.handles.offer(Box::new(T::default()), 0, Some(|_| Box::new(T::default())));
        (0..1000).filter(|_| source.handle::<T>(true).is_some()).count()
    }

    #[test]
    fn most_ids_are_returned_ones_and_most_other_values_are_not() {
        assert!((780..920).contains(&returned::<Uuid>()));
        assert!((780..920).contains(&returned::<Id<u8>>()));
        assert!((350..500).contains(&returned::<Amount<Uuid>>()));
    }
}
