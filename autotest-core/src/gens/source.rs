//! Drawing whole values from a source.

use super::{Form, Generate, Generator};
use crate::draw::Source;
use crate::host::{Interruption, Skip, discard, interrupt};
use std::any::TypeId;

const REFUSED: &str = "no constructor gave a value for an argument";

impl Source {
    /// Draws a value from `generator`.
    pub fn draw<G: Generator>(&mut self, generator: G) -> G::Value {
        if const { matches!(G::FORM, Form::Scalar | Form::Tree) } {
            return generator.generate(self);
        }
        self.shaped(G::FORM, |source| generator.generate(source))
    }

    /// Draws any value of a type, as an argument without `#[with]` is drawn.
    pub fn any<T: Generate>(&mut self) -> T {
        if self.may_take_handle()
            && let Some(value) = self.handle::<T>(true)
        {
            return value;
        }
        if const { matches!(T::FORM, Form::Scalar) } {
            return T::generate(self);
        }
        let id = TypeId::of::<T>();
        self.reusing(id, |source| {
            if source.recorder.generating.contains(&id) || !source.can_build(id) {
                return source.generated();
            }
            source.build().unwrap_or_else(|| discard(REFUSED))
        })
    }

    /// A value straight from the type's `Generate`.
    pub(crate) fn generated<T: Generate>(&mut self) -> T {
        self.within::<T, _>(|source| source.shaped(T::FORM, T::generate))
    }

    /// Makes what `draw` records a single tree.
    pub(crate) fn shaped<T>(&mut self, form: Form, draw: impl FnOnce(&mut Self) -> T) -> T {
        if matches!(form, Form::Custom) {
            self.mark_custom();
        }
        if matches!(form, Form::Scalar | Form::Tree) { draw(self) } else { self.group(draw) }
    }

    pub(crate) fn can_build(&self, id: TypeId) -> bool {
        self.builder.is_some_and(|builder| builder.can_build(id))
    }

    fn build<T: 'static>(&mut self) -> Option<T> {
        self.builder?.build(TypeId::of::<T>(), self)?.downcast().ok().map(|value| *value)
    }
}

/// A value of a type without `Generate`: one that a call returned, or one that its own constructors make.
pub fn supplied<T: 'static>(source: &mut Source) -> Option<T> {
    let (id, can_build) = (TypeId::of::<T>(), source.can_build(TypeId::of::<T>()));
    if let Some(value) = source.handle(can_build) {
        return Some(value);
    }
    if !can_build {
        source.skip = Skip::NoSource(std::any::type_name::<T>());
        return None;
    }
    source.skip = Skip::Because(REFUSED);
    let built = source.attempt(|source| source.reusing(id, Source::build))?;
    // The type that a constructor lacks is the one to name.
    if !matches!(source.skip, Skip::NoSource(_) | Skip::NoAnswer(_)) {
        source.skip = Skip::Because(REFUSED);
    }
    built
}

/// The value, or else an end to the call that it was for.
pub fn required<T>(source: &Source, value: Option<T>) -> T {
    value.unwrap_or_else(|| interrupt(Interruption::Discard(source.skip)))
}
