//! The next state, where it comes back in a tuple or in the error.

use super::{Dropped, Kept, Next, Offered, Shape, Tag};
use crate::draw::Cloner;
use crate::plan::{Context, Slot};
use std::any::{Any, TypeId};

/// The parts of a `T` among which the next state is looked for.
pub trait Layout<T> {
    fn has(_: TypeId) -> bool {
        false
    }

    fn parts(_: &T) -> Vec<&dyn Any> {
        Vec::new()
    }

    fn into_parts(_: T) -> Vec<Box<dyn Any>> {
        Vec::new()
    }
}

pub struct Opaque;
pub struct Whole;
pub struct Boxed;
pub struct Tupled;

impl<T> Layout<T> for Opaque {}

impl<T: 'static> Layout<T> for Whole {
    fn has(id: TypeId) -> bool {
        id == TypeId::of::<T>()
    }

    fn parts(value: &T) -> Vec<&dyn Any> {
        vec![value]
    }

    fn into_parts(value: T) -> Vec<Box<dyn Any>> {
        vec![Box::new(value)]
    }
}

impl<T: 'static> Layout<Box<T>> for Boxed {
    fn has(id: TypeId) -> bool {
        id == TypeId::of::<T>()
    }

    fn parts(value: &Box<T>) -> Vec<&dyn Any> {
        vec![&**value]
    }

    fn into_parts(value: Box<T>) -> Vec<Box<dyn Any>> {
        vec![value]
    }
}

impl<T> Tag<Box<T>> {
    pub fn error_layout(self) -> Boxed {
        Boxed
    }
}

/// The field `AT` of a tuple that borrows or has no name, and so cannot be looked through.
pub struct Field<const AT: usize, T>(pub Tag<T>);

macro_rules! tuples {
    ($(($($tuple:tt)*))*) => {$(tuples!(@layout ($($tuple)*) ($($tuple)*));)*};
    (@layout $tuple:tt ($($part:ident $at:tt)*)) => {
        impl<$($part: 'static),*> Layout<($($part,)*)> for Tupled {
            fn has(id: TypeId) -> bool {
                [$(TypeId::of::<$part>()),*].contains(&id)
            }

            fn parts(tuple: &($($part,)*)) -> Vec<&dyn Any> {
                vec![$(&tuple.$at),*]
            }

            fn into_parts(tuple: ($($part,)*)) -> Vec<Box<dyn Any>> {
                vec![$(Box::new(tuple.$at)),*]
            }
        }

        impl<$($part),*> Tag<($($part,)*)> {
            pub fn layout(self) -> Tupled {
                Tupled
            }

            pub fn error_layout(self) -> Tupled {
                Tupled
            }
        }

        $(tuples!(@field $tuple $part $at);)*
    };
    (@field ($($part:ident $_:tt)*) $field:ident $at:tt) => {
        impl<$($part),*> Field<$at, ($($part,)*)> {
            pub fn field_of(self, tuple: Option<($($part,)*)>) -> Option<$field> {
                Some(tuple?.$at)
            }
        }
    };
}
tuples!((A 0) (A 0 B 1) (A 0 B 1 C 2) (A 0 B 1 C 2 D 3) (A 0 B 1 C 2 D 3 E 4) (A 0 B 1 C 2 D 3 E 4 F 5));

pub trait NotTuple: Sized {
    fn layout(self) -> Opaque {
        Opaque
    }

    fn error_layout(self) -> Whole {
        Whole
    }
}

impl<T> NotTuple for Tag<T> {}

pub trait NoField<T>: Sized {
    fn field_of<S>(self, _: Option<T>) -> Option<S> {
        None
    }
}

impl<const AT: usize, T> NoField<T> for Field<AT, T> {}

/// Finds the next state in a result of type `R`.
pub struct Carrier<R> {
    /// Whether the accepted value holds one, and whether the error does.
    pub in_value: bool,
    pub in_error: bool,
    take: Option<Take<R>>,
}

type Take<R> = fn(R, Wanted<'_>, &mut Context) -> Taken<R>;

/// The next state, if it can be had now, or else the result that holds none.
type Taken<R> = Result<Option<Box<dyn Any>>, R>;

struct Wanted<'a> {
    state: TypeId,
    cloner: Option<Cloner>,
    offered: &'a Offered,
    is_start: bool,
}

macro_rules! carriers {
    ($($route:ident)*) => {$(
        impl $route {
            pub fn carrier<S: 'static, R: 'static, H, V, E>(self, _: (Tag<S>, Tag<R>, H), _: V, _: E) -> Carrier<R>
            where
                H: Shape<R>,
                V: Layout<H::Inner>,
                E: Layout<H::Error>,
            {
                let (in_value, in_error) = (V::has(TypeId::of::<S>()), E::has(TypeId::of::<S>()));
                Carrier { in_value, in_error, take: (in_value || in_error).then_some(take::<R, H, V, E>) }
            }
        }
    )*};
}
carriers!(Next Kept);

impl Dropped {
    pub fn carrier<S, R, H, V, E>(self, _: (Tag<S>, Tag<R>, H), _: V, _: E) -> Carrier<R> {
        Carrier { in_value: false, in_error: false, take: None }
    }
}

impl<R> Carrier<R> {
    /// Gives the next state, or gives back a result that holds none.
    pub fn deliver<S: 'static>(
        self,
        context: &mut Context,
        result: R,
        cloner: Option<Cloner>,
        offered: &Offered,
        is_start: bool,
    ) -> Result<Option<S>, R> {
        let Some(take) = self.take else { return Err(result) };
        let next = take(result, Wanted { state: TypeId::of::<S>(), cloner, offered, is_start }, context)?;
        Ok(next.and_then(|next| next.downcast().ok()).map(|next| *next))
    }
}

fn take<R: 'static, H: Shape<R>, V: Layout<H::Inner>, E: Layout<H::Error>>(
    result: R,
    wanted: Wanted<'_>,
    context: &mut Context,
) -> Taken<R> {
    let parts = H::default().peek_either(&result).map_or_else(E::parts, V::parts);
    let Some(at) = parts.iter().position(|&part| part.type_id() == wanted.state) else { return Err(result) };
    if context.request.keeps_result {
        let next = wanted.cloner.map(|clone| clone(parts[at]));
        context.keep(result).holds_next = next.is_none();
        return Ok(next);
    }
    let either = H::default().into_either(result);
    let (is_accepted, mut parts) = (either.is_ok(), either.map_or_else(E::into_parts, V::into_parts));
    let next = parts.remove(at);
    if is_accepted {
        keep_the_rest(parts, &wanted, context);
    }
    Ok(Some(next))
}

/// Keeps the parts that later arguments want and have no clone of, and all that came with a start.
fn keep_the_rest(parts: Vec<Box<dyn Any>>, wanted: &Wanted<'_>, context: &mut Context) {
    let mut seen = Vec::new();
    for part in parts {
        let id = (*part).type_id();
        if context.source.handles.wants(id) && !wanted.offered.contains(&id) {
            context.source.handles.offer(part, seen.iter().filter(|&&known| known == id).count() as u32, None);
            seen.push(id);
        } else if wanted.is_start {
            context.source.handles.keep_alive(part);
        }
    }
}

impl Slot {
    /// Takes what a call gave as the next state. One that stays in the result, for a law to read, must be rebuilt.
    pub fn settle<S: 'static>(&mut self, next: Option<S>, context: &Context) {
        match next {
            Some(next) => self.put(next),
            None if matches!(&context.extras, Some(extras) if extras.holds_next) => self.0 = None,
            None => {}
        }
    }
}
