//! Values that calls returned, kept for later arguments of the same type.

use super::{Misfit, Mode, Skip, Source};
use crate::tape::{Choice, Kind};
use crate::trial::{Stop, Verdict};
use std::any::{Any, TypeId};
use std::rc::Rc;

struct Held<T> {
    value: T,
    clone: Option<fn(&T) -> T>,
}

#[derive(Clone)]
struct Entry {
    id: TypeId,
    held: Rc<dyn Any>,
    can_clone: bool,
    number: Option<i128>,
    /// The position of its call in the recording, and in the tape being followed. They differ once a call is skipped.
    recorded: usize,
    followed: usize,
    /// How many values of its type came before it in the same result.
    part: u32,
}

#[derive(Default)]
pub(crate) struct Handles {
    entries: Vec<Entry>,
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

impl Handles {
    #[inline(always)]
    pub(crate) fn are_in_play(&self) -> bool {
        !self.entries.is_empty()
    }

    #[inline(always)]
    pub(crate) fn wants_any(&self) -> bool {
        !self.wanted.is_empty()
    }

    pub(crate) fn clear(&mut self) {
        self.entries.clear();
        self.taken.clear();
        self.last_taker = 0;
    }

    pub(crate) fn offer<T: 'static>(&mut self, value: T, part: u32, clone: Option<fn(&T) -> T>) {
        let id = TypeId::of::<T>();
        if self.wanted.contains(&id) && id != TypeId::of::<bool>() {
            let (number, (recorded, followed)) = (as_number(&value), self.position);
            let held = Rc::new(Held { value, clone });
            self.entries.push(Entry { id, held, can_clone: clone.is_some(), number, recorded, followed, part });
        }
    }

    /// Takes back a value without `Clone` that a call only borrowed. A handle goes by its old position again.
    pub(crate) fn give_back<T: 'static>(&mut self, value: T) {
        let Some(at) = self.taken.iter().rposition(|taken| taken.0 == TypeId::of::<T>()) else { return };
        let current = std::mem::replace(&mut self.position, self.taken.remove(at).1);
        self.offer(value, 0, None);
        self.position = current;
    }

    /// Ends the case if a call that is not being made has used up a handle, as the tape could not tell of that.
    #[inline(always)]
    pub(crate) fn check_none_lost(&self) -> Verdict {
        if self.last_taker == self.position.0 + 1 {
            return Err(Box::new(Stop::Discarded(Skip::Because(
                "a call that was not made used up a value without `Clone`",
            ))));
        }
        Ok(())
    }

    /// The handles for a copy of the state as it was before the call at `position`.
    pub(crate) fn copy_before(&self, position: usize) -> Self {
        let entries = self.entries.iter().filter(|entry| entry.can_clone && entry.recorded < position).cloned();
        Self {
            entries: entries.collect(),
            wanted: self.wanted.clone(),
            position: (0, 0),
            by_recorded_position: true,
            taken: Vec::new(),
            last_taker: 0,
        }
    }

    /// Trades the values for those of a world that was rebuilt to take this one's place.
    pub(crate) fn exchange(&mut self, rebuilt: &mut Self) {
        for entry in &mut rebuilt.entries {
            let old = self.entries.iter().find(|old| old.recorded == entry.recorded);
            entry.followed = old.map_or(entry.followed, |old| old.followed);
        }
        std::mem::swap(&mut self.entries, &mut rebuilt.entries);
    }

    /// Whether a copy would lack a handle.
    pub(crate) fn are_unique(&self) -> bool {
        self.entries.iter().any(|entry| !entry.can_clone)
    }
}

impl Source {
    /// A value that an earlier call returned. If the type `has_other_source`, that gets its turns too.
    pub(crate) fn handle<T: 'static>(&mut self, has_other_source: bool) -> Option<T> {
        let index = self.choose_handle(TypeId::of::<T>(), has_other_source)?;
        let entry = &self.handles.entries[index];
        let (low, high) = entry.number.map_or((0, -1), |number| (number, number));
        self.tape.push(Choice { name: entry.part, ..Choice::new(Kind::Handle, entry.recorded as i128, low, high) });
        if let Some(spoken) = &mut self.spoken {
            spoken.made_by_code = true;
        }
        let held = entry.held.downcast_ref::<Held<T>>()?;
        match held.clone {
            Some(clone) => Some(clone(&held.value)),
            None => {
                let entry = self.handles.entries.remove(index);
                if std::mem::needs_drop::<T>() {
                    self.handles.last_taker = self.handles.position.0 + 1;
                }
                self.handles.taken.push((entry.id, (entry.recorded, entry.followed)));
                Rc::into_inner(entry.held.downcast::<Held<T>>().ok()?).map(|held| held.value)
            }
        }
    }

    fn choose_handle(&mut self, id: TypeId, has_other_source: bool) -> Option<usize> {
        let wanted = self.upcoming().copied();
        let Handles { entries, by_recorded_position, .. } = &self.handles;
        let newest = entries.iter().rposition(|entry| entry.id == id);
        let Some(wanted) = wanted else {
            let newest = newest?;
            if !self.is_searching() {
                return (!has_other_source).then(|| self.note(Misfit::Shape)).map(|()| newest);
            }
            if has_other_source && !self.dice.chance(110) {
                return None;
            }
            let any = self.dice.below(newest + 1);
            return (any..=newest)
                .find(|&index| entries[index].id == id)
                .filter(|_| self.dice.chance(190))
                .or(Some(newest));
        };
        let position = |entry: &Entry| if *by_recorded_position { entry.recorded } else { entry.followed } as i128;
        let is_from_call = |entry: &Entry| entry.id == id && position(entry) == wanted.value;
        let found = if wanted.kind != Kind::Handle {
            if has_other_source {
                return None;
            }
            self.note(Misfit::Shape);
            newest?
        } else if let Some(exact) = entries.iter().position(|entry| is_from_call(entry) && entry.part == wanted.name) {
            exact
        } else if matches!(self.mode, Mode::Again | Mode::Token) {
            self.note(Misfit::NoHandle);
            return None;
        } else {
            // The result may only have become shorter.
            entries.iter().rposition(is_from_call).or(newest)?
        };
        self.next = crate::tape::end_of(&self.input, self.next);
        Some(found)
    }
}
