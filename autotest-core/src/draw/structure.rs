//! Lists, variants and whole values.

use super::chooser::Room;
use super::{Frame, Mismatch, Mode, Source};
use crate::host::discard;
use crate::tape::{Choice, Kind, SHORT_NAME, children};
use std::any::TypeId;

/// The upper bound of a list that has none.
pub(crate) const UNBOUNDED: usize = u32::MAX as usize;
/// A list with more items than this may be drawn in runs.
const LONG: usize = 16;
/// Beyond this depth a value is brought to an end.
const DEEP: u32 = 16;
/// Beyond this depth it evidently has none.
const BOTTOMLESS: u32 = 400;

/// Whether a list may hold so many `copies` of an item. One that could not be made has no choices.
fn may_repeat(item: &[Choice], copies: usize) -> bool {
    // Only in 16 bits would a sum overflow that ordinary numbers otherwise leave room for.
    let overflows = |number: &Choice| {
        matches!((number.kind, number.high), (Kind::Int, 0x7fff | 0xffff))
            && number.value.abs() * copies as i128 > number.high
    };
    // Copies of large items would multiply where lists are nested.
    (1..=4).contains(&item.len()) && !item.iter().any(overflows)
}

impl Source {
    /// Runs `draw`, in which any `T` comes from its `Generate` and is not built.
    pub(crate) fn within<T: 'static, V>(&mut self, draw: impl FnOnce(&mut Self) -> V) -> V {
        self.recorder.generating.push(TypeId::of::<T>());
        let value = draw(self);
        self.recorder.generating.pop();
        value
    }

    /// Now and then has `draw` follow the choices of an earlier value of the same type, as equal keys are rare by chance.
    pub(crate) fn reusing<T>(&mut self, id: TypeId, draw: impl FnOnce(&mut Self) -> T) -> T {
        if !self.is_searching() {
            return draw(self);
        }
        let (start, mutation) = (self.recorder.tape.len(), self.chooser.style.mutation);
        let value = match self.earlier_value(id) {
            Some(earlier) => {
                self.chooser.style.mutation = if self.chooser.rng.chance(60) { 80 } else { 0 };
                self.following_own(earlier, draw)
            }
            None => draw(self),
        };
        self.chooser.style.mutation = mutation;
        if self.recorder.tape.len() > start {
            self.chooser.earlier.values.push((id, start));
        }
        value
    }

    fn earlier_value(&mut self, id: TypeId) -> Option<usize> {
        if self.is_following()
            || self.room().is_spent
            || !self.chooser.rng.chance(self.chooser.style.familiarity() / 4 * 3 + 20)
        {
            return None;
        }
        self.earlier_of_type(id).filter(|&at| self.has_room_for(at))
    }

    /// The place on the tape of some earlier value of a type.
    pub(crate) fn earlier_of_type(&mut self, id: TypeId) -> Option<usize> {
        (0..6).find_map(|_| {
            self.chooser.rng.pick(&self.chooser.earlier.values).filter(|value| value.0 == id).map(|value| value.1)
        })
    }

    /// Whether the case can afford the value at `at` once more.
    pub(super) fn has_room_for(&self, at: usize) -> bool {
        self.chooser.may_repeat(self.recorder.tape[at].len as usize, self.position())
    }

    /// Makes what `draw` records a single tree.
    pub(crate) fn group<T>(&mut self, draw: impl FnOnce(&mut Self) -> T) -> T {
        let frame = self.open_nested(Choice::new(Kind::Group, 0, 0, 0));
        let value = draw(self);
        self.close(frame);
        value
    }

    fn open_nested(&mut self, choice: Choice) -> Frame {
        if self.recorder.depth > BOTTOMLESS {
            discard("a generator kept recursing");
        }
        self.open(choice)
    }

    pub(super) fn room(&self) -> Room {
        let size = self.position().saturating_sub(self.recorder.value_start);
        Room {
            is_spent: self.recorder.depth > DEEP || size > 24 + 12 * self.chooser.style.length as usize,
            is_outermost: size <= 1,
            position: self.position(),
        }
    }

    /// Calls `item` for each item of a list. Each call must record one tree.
    pub(crate) fn list(&mut self, least: usize, most: usize, item: &mut dyn FnMut(&mut Self)) {
        let followed = self
            .cursor
            .upcoming()
            .filter(|choice| choice.kind == Kind::List)
            .map(|_| children(self.cursor.upcoming_tree(), Some(0)).len());
        let length = match followed {
            Some(length) => length,
            None if self.is_searching() => self.chooser.length(self.room(), least, most),
            None => least,
        };
        if length < least || length > most {
            self.note(Mismatch::OutOfRange);
        }
        let frame = self.open_nested(Choice::new(Kind::List, 0, least as i128, most as i128));
        // A least length may be meant for a set, in which equal items merge.
        if followed.is_none() && length > LONG && least < 2 && self.is_searching() && self.chooser.rng.chance(128) {
            self.runs(length, item);
        } else {
            for _ in 0..length.clamp(least, most) {
                item(self);
            }
        }
        self.close(frame);
    }

    /// Items that mostly repeat the one before. By chance, a long list would have no long run and lack no small value.
    fn runs(&mut self, length: usize, item: &mut dyn FnMut(&mut Self)) {
        let (changes, mut last) = (self.chooser.rng.one_of([0, 1, 4, 24]), self.recorder.tape.len());
        item(self);
        for _ in 1..length {
            let at = self.recorder.tape.len();
            if may_repeat(&self.recorder.tape[last..], length) && !self.chooser.rng.chance(changes) {
                self.following_own(last, &mut *item);
            } else {
                item(self);
            }
            last = at;
        }
    }

    /// Opens one of `count` variants or operations. `names` is empty where positions identify them.
    #[inline]
    pub(crate) fn open_variant(&mut self, kind: Kind, count: usize, names: &[u32], fallback: usize) -> (Frame, usize) {
        let position =
            if self.cursor.is_following() { self.followed_variant(kind, count, names, fallback) } else { fallback };
        let mut choice = Choice::new(kind, position as i128, 0, count as i128 - 1);
        if position < names.len() {
            choice.name = names[position];
            if self.recorder.wording.is_some() {
                choice.long_name = names.iter().filter(|&&name| (name ^ choice.name) & SHORT_NAME == 0).count() > 1;
            }
        }
        (self.open(choice), position)
    }

    fn followed_variant(&mut self, kind: Kind, count: usize, names: &[u32], fallback: usize) -> usize {
        let wanted = self.cursor.upcoming_tree()[0];
        if wanted.kind != kind {
            return fallback;
        }
        let position = if self.cursor.mode == Mode::Token && (wanted.name != 0 || !names.is_empty()) {
            let mask = if wanted.long_name { u32::MAX } else { SHORT_NAME };
            let mut matching = (0..names.len()).filter(|&position| (names[position] ^ wanted.name) & mask == 0);
            matching.next().filter(|_| matching.next().is_none())
        } else {
            usize::try_from(wanted.value).ok().filter(|&position| position < count)
        };
        position.unwrap_or_else(|| {
            self.note(Mismatch::UnknownName);
            fallback
        })
    }

    /// Draws one of `count` shapes. `ends_within(position, depth)` tells whether that shape can be finished so soon.
    pub(crate) fn variant<T>(
        &mut self,
        count: usize,
        names: &[u32],
        ends_within: &dyn Fn(usize, u8) -> bool,
        draw: impl FnOnce(&mut Self, usize) -> T,
    ) -> T {
        let (frame, position) = self.open_shape(count, names, ends_within);
        let value = draw(self, position);
        self.close(frame);
        value
    }

    fn open_shape(&mut self, count: usize, names: &[u32], ends_within: &dyn Fn(usize, u8) -> bool) -> (Frame, usize) {
        let fallback = if self.is_searching() && !self.room().is_spent {
            self.chooser.rng.below(count)
        } else if self.cursor.upcoming().is_some_and(|choice| choice.kind == Kind::Variant) {
            0
        } else {
            let first = if self.is_searching() { self.chooser.rng.below(count) } else { 0 };
            let turns = || (0..count).map(|turn| (first + turn) % count);
            (0..6).find_map(|depth| turns().find(|&position| ends_within(position, depth))).unwrap_or(first)
        };
        if self.recorder.depth > BOTTOMLESS {
            discard("a generator kept recursing");
        }
        self.open_variant(Kind::Variant, count, names, fallback)
    }
}
