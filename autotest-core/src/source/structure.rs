//! Lists, variants and whole values.

use super::{Frame, Misfit, Mode, Source};
use crate::gens::{Form, Generate, Generator};
use crate::tape::{Choice, Kind, SHORT_NAME, end_of};
use crate::trial::discard;
use std::any::TypeId;

/// The upper bound of a list that has none.
pub(crate) const UNBOUNDED: usize = u32::MAX as usize;
/// A list with more items than this may be drawn in runs.
const LONG: usize = 16;
/// Past this depth a value is brought to an end.
const DEEP: u32 = 16;
/// Past this depth it evidently has none.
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
    /// Draws a value from `generator`.
    #[inline(always)]
    pub fn draw<G: Generator>(&mut self, generator: G) -> G::Value {
        if matches!(G::FORM, Form::Scalar) {
            return generator.generate(self);
        }
        self.shaped(G::FORM, |source| generator.generate(source))
    }

    /// Draws any value of a type, as an argument without `#[with]` is drawn.
    #[inline(always)]
    pub fn any<T: Generate>(&mut self) -> T {
        if (self.handles.are_in_play() || (self.next < self.end && self.input[self.next].kind == Kind::Handle))
            && let Some(value) = self.handle::<T>(true)
        {
            return value;
        }
        if matches!(T::FORM, Form::Scalar) {
            return T::generate(self);
        }
        let id = TypeId::of::<T>();
        self.reusing(id, |source| {
            if source.generating.contains(&id) {
                return source.generated();
            }
            match crate::machine::built::build::<T>(source) {
                Some(Some(value)) => value,
                Some(None) => discard("no constructor gave a value for an argument"),
                None => source.generated(),
            }
        })
    }

    /// A value straight from the type's `Generate`.
    pub(crate) fn generated<T: Generate>(&mut self) -> T {
        self.within::<T, _>(|source| source.shaped(T::FORM, T::generate))
    }

    /// Runs `draw`, in which any `T` comes from its `Generate` and is not built.
    pub(crate) fn within<T: 'static, V>(&mut self, draw: impl FnOnce(&mut Self) -> V) -> V {
        self.generating.push(TypeId::of::<T>());
        let value = draw(self);
        self.generating.pop();
        value
    }

    /// Now and then has `draw` follow the choices of an earlier value of the same type, as equal keys are rare by chance.
    pub(crate) fn reusing<T>(&mut self, id: TypeId, draw: impl FnOnce(&mut Self) -> T) -> T {
        if !self.is_searching() {
            return draw(self);
        }
        let (start, mutation) = (self.tape.len(), self.style.mutation);
        let value = match self.earlier_value(id) {
            Some(earlier) => {
                self.style.mutation = if self.dice.chance(60) { 80 } else { 0 };
                self.following_own(earlier, draw)
            }
            None => draw(self),
        };
        self.style.mutation = mutation;
        if self.tape.len() > start {
            self.earlier_values.push((id, start));
        }
        value
    }

    fn earlier_value(&mut self, id: TypeId) -> Option<usize> {
        if self.is_following() || self.is_spent() || !self.dice.chance(self.style.related / 4 * 3 + 20) {
            return None;
        }
        (0..6).find_map(|_| self.dice.pick(&self.earlier_values).filter(|value| value.0 == id).map(|value| value.1))
    }

    /// Makes what `draw` records a single tree.
    pub(crate) fn shaped<T>(&mut self, form: Form, draw: impl FnOnce(&mut Self) -> T) -> T {
        if matches!(form, Form::Scalar | Form::Tree) {
            return draw(self);
        }
        if matches!(form, Form::Custom) {
            self.mark_custom();
        }
        let frame = self.open_nested(Choice::new(Kind::Group, 0, 0, 0));
        let value = draw(self);
        self.close(frame);
        value
    }

    fn open_nested(&mut self, choice: Choice) -> Frame {
        if self.depth > BOTTOMLESS {
            discard("a generator kept recursing");
        }
        self.open(choice)
    }

    /// Whether the value being drawn is as large as it should get.
    pub(crate) fn is_spent(&self) -> bool {
        self.depth > DEEP || self.tape.len().saturating_sub(self.value_start) > 24 + 12 * self.style.length as usize
    }

    /// Calls `item` for each item of a list. Each call must record one tree.
    pub(crate) fn list(&mut self, least: usize, most: usize, item: &mut dyn FnMut(&mut Self)) {
        let followed = self.upcoming().filter(|choice| choice.kind == Kind::List).map(|_| self.upcoming_children());
        let length = match followed {
            Some(length) => length,
            None if self.is_searching() => self.random_length(least, most),
            None => least,
        };
        if length < least || length > most {
            self.note(Misfit::OutOfRange);
        }
        let frame = self.open_nested(Choice::new(Kind::List, 0, least as i128, most as i128));
        // A least length may be meant for a set, in which equal items merge.
        if followed.is_none() && length > LONG && least < 2 && self.is_searching() && self.dice.chance(128) {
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
        let (changes, mut last) = (self.dice.one_of([0, 1, 4, 24]), self.tape.len());
        item(self);
        for _ in 1..length {
            let at = self.tape.len();
            if may_repeat(&self.tape[last..], length) && !self.dice.chance(changes) {
                self.following_own(last, &mut *item);
            } else {
                item(self);
            }
            last = at;
        }
    }

    fn upcoming_children(&self) -> usize {
        let (mut at, end, mut count) = (self.next + 1, end_of(&self.input, self.next), 0);
        while at < end {
            (at, count) = (end_of(&self.input, at), count + 1);
        }
        count
    }

    pub(super) fn random_length(&mut self, least: usize, most: usize) -> usize {
        if self.is_spent() {
            return least;
        }
        let (usual, is_outermost) = (self.style.length as usize, self.tape.len() <= self.value_start + 1);
        let (may_be_long, is_lone) = (usual > 3 && is_outermost, self.style.is_lone);
        let extra = match self.dice.word() as u8 {
            roll @ (0..16 | 52..76) if may_be_long && (is_lone || roll < 16) => {
                let limit = self.dice.pick(&self.offered.numbers).and_then(|&number| usize::try_from(number).ok());
                // Longer lists cost more, so they are tried less often.
                let limit = limit.filter(|&limit| limit <= 4096 && self.dice.below(limit) < 128).unwrap_or(usual);
                (limit + self.dice.one_of([0, 0, 1, 1, 2, 2, 2, 5])).saturating_sub(1 + least)
            }
            // Where counters and blocks fill up.
            76..92 if may_be_long && is_lone => {
                (self.dice.one_of([16, 32, 64, 128, 256, 256, 256]) + self.dice.below(5)).saturating_sub(2 + least)
            }
            16..40 if usual > 8 && most != UNBOUNDED => self.dice.below((most - least).min(4096) + 1),
            40..46 if usual > 8 && most - least <= 4096 => most - least,
            46..52 if usual > 20 && is_outermost => self.dice.below(300),
            _ => self.dice.below(usual.min(most - least) + 1),
        };
        (least + extra).min(most)
    }

    /// Opens one of `count` variants or operations. `names` is empty where positions identify them.
    #[inline(always)]
    pub(crate) fn open_variant(&mut self, kind: Kind, count: usize, names: &[u32], fallback: usize) -> (Frame, usize) {
        let position =
            if self.next < self.end { self.followed_variant(kind, count, names, fallback) } else { fallback };
        let mut choice = Choice::new(kind, position as i128, 0, count as i128 - 1);
        if position < names.len() {
            choice.name = names[position];
            if self.spoken.is_some() {
                choice.long_name = names.iter().filter(|&&name| (name ^ choice.name) & SHORT_NAME == 0).count() > 1;
            }
        }
        (self.open(choice), position)
    }

    fn followed_variant(&mut self, kind: Kind, count: usize, names: &[u32], fallback: usize) -> usize {
        let wanted = self.input[self.next];
        if wanted.kind != kind {
            return fallback;
        }
        let position = if self.mode == Mode::Token && (wanted.name != 0 || !names.is_empty()) {
            let mask = if wanted.long_name { u32::MAX } else { SHORT_NAME };
            let mut matching = (0..names.len()).filter(|&position| (names[position] ^ wanted.name) & mask == 0);
            matching.next().filter(|_| matching.next().is_none())
        } else {
            usize::try_from(wanted.value).ok().filter(|&position| position < count)
        };
        position.unwrap_or_else(|| {
            self.note(Misfit::UnknownName);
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
        let fallback = if self.is_searching() && !self.is_spent() {
            self.dice.below(count)
        } else if self.upcoming().is_some_and(|choice| choice.kind == Kind::Variant) {
            0
        } else {
            let first = if self.is_searching() { self.dice.below(count) } else { 0 };
            let turns = || (0..count).map(|turn| (first + turn) % count);
            (0..6).find_map(|depth| turns().find(|&position| ends_within(position, depth))).unwrap_or(first)
        };
        if self.depth > BOTTOMLESS {
            discard("a generator kept recursing");
        }
        let (frame, position) = self.open_variant(Kind::Variant, count, names, fallback);
        let value = draw(self, position);
        self.close(frame);
        value
    }
}
