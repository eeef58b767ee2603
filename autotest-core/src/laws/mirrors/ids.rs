//! Arguments for both sides: the same value twice, or each side's own of a pair.

use super::{Comparison, Receiver, Sides};
use crate::draw::{Cloner, Mismatch, Source};
use crate::gens::source::supplied;
use crate::host::Skip;
use crate::plan::Traits;
use std::any::{Any, TypeId};
use std::marker::PhantomData;

/// What the two sides returned from one call.
#[derive(Clone)]
pub(super) struct Id<T, U>(T, U);

/// Stands among the wanted types if the only `T` and `U` that belong together are those of an [`Id`].
pub(super) struct Minted<T, U>(PhantomData<(T, U)>);

/// What `draw` gives, and an equal value. One without `Clone` is made again from the same choices.
pub fn twice<T>(
    source: &mut Source,
    copy: Option<fn(&T) -> T>,
    draw: impl Fn(&mut Source) -> Option<T>,
) -> Option<(T, T)> {
    let at = source.position();
    let own = draw(source)?;
    let twin = match copy {
        Some(copy) => copy(&own),
        None => match source.value_again(at, &draw) {
            (Some(twin), mismatch) if mismatch != Some(Mismatch::NoHandle) => twin,
            _ => {
                source.skip = Skip::Because("its argument has no `Clone`, and could not be made a second time");
                return None;
            }
        },
    };
    Some((own, twin))
}

/// An argument that is a `T` for the type `S`, and a `U` for the model. With `may_be_id`, it is one if its type is.
pub fn paired<S: 'static, T: 'static, U: 'static>(
    source: &mut Source,
    may_be_id: bool,
    copy: Option<fn(&T) -> T>,
    draw: impl Fn(&mut Source) -> Option<T>,
) -> Option<(T, U)> {
    let differ = TypeId::of::<T>() != TypeId::of::<U>();
    if differ && TypeId::of::<T>() == TypeId::of::<S>() {
        let Sides { own, model, .. } = supplied(source)?;
        return Some((*own.0?.downcast().ok()?, *model.0?.downcast().ok()?));
    }
    if differ && is_float::<T>() && is_float::<U>() {
        return in_both_precisions(&draw(source)?);
    }
    let is_id = differ || (may_be_id && source.handles.wants(TypeId::of::<Minted<T, U>>()));
    // An id means nothing to a value that is being built for an argument.
    if (is_id || (may_be_id && copy.is_none()))
        && source.recorder.building == 0
        && let Some(Id(own, twin)) = source.handle(!is_id)
    {
        if let Some(pen) = source.pen() {
            pen.unpair::<T>();
        }
        return Some((own, twin));
    }
    if is_id {
        source.skip = Skip::Because("one of its arguments is an id, and no mirrored call had returned one");
        return None;
    }
    let (own, twin) = twice(source, copy, draw)?;
    Some((own, as_type(twin)?))
}

fn as_type<T: 'static, U: 'static>(value: T) -> Option<U> {
    (&mut Some(value) as &mut dyn Any).downcast_mut::<Option<U>>()?.take()
}

fn is_float<T: 'static>() -> bool {
    [TypeId::of::<f32>(), TypeId::of::<f64>()].contains(&TypeId::of::<T>())
}

/// The nearest number that an `f32` and an `f64` can both hold.
fn in_both_precisions<T: 'static, U: 'static>(float: &dyn Any) -> Option<(T, U)> {
    let narrowed = |wide: &f64| wide.clamp(f32::MIN.into(), f32::MAX.into()) as f32;
    let narrow = float.downcast_ref().copied().or(float.downcast_ref().map(narrowed))?;
    let wide = f64::from(narrow);
    as_type((narrow, wide)).or(as_type((wide, narrow)))
}

/// More would crowd out what other calls returned.
const MOST_OFFERED: usize = 8;

impl Comparison<'_> {
    /// Keeps a value for later arguments. False if none takes it.
    fn offer<T: 'static>(&mut self, value: T, clone: Option<Cloner>) -> bool {
        let (id, handles) = (TypeId::of::<T>(), &mut self.context.source.handles);
        if !handles.wants(id) {
            return false;
        }
        let earlier = self.offered.iter().filter(|&&known| known == id).count();
        if earlier < MOST_OFFERED {
            self.offered.push(id);
            handles.offer(Box::new(value), earlier as u32, clone);
        }
        true
    }

    /// Keeps a value that both sides gave.
    pub(crate) fn keep<T: Clone + 'static>(&mut self, value: T) {
        self.offer(value, Some(Traits::cloner::<T>()));
    }

    /// Keeps results without `Clone` for one later call. False if none takes them.
    pub(crate) fn keep_unique<T: 'static, U: 'static>(&mut self, own: T, twin: U) -> bool {
        self.offer(Id(own, twin), None)
    }

    pub(crate) fn keep_ids<T: Clone + 'static, U: Clone + 'static>(&mut self, own: T, twin: U) -> bool {
        self.offer(Id(own, twin), Some(Traits::cloner::<Id<T, U>>()))
    }

    /// Whether numbers of these two types are ids here: the model takes its own type for them, and the call could make one.
    pub(crate) fn mints_numbers<T: 'static, U: 'static>(&self) -> bool {
        self.terms.function.receiver == Receiver::Mutable && self.context.source.handles.wants(TypeId::of::<Id<T, U>>())
    }

    /// Takes back ids without `Clone` that the call only borrowed.
    pub fn take_back<T: 'static, U: 'static>(&mut self, own: T, twin: U) {
        if self.context.source.handles.has_taken(TypeId::of::<Id<T, U>>()) {
            self.context.source.handles.give_back(Box::new(Id(own, twin)));
        }
    }
}
