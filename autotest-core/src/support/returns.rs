//! What a call's result is: a future, a refusal, the next state, or a value for later arguments.

use super::{Answer, Context, Tag};
use crate::debug_text::{self, Formatter};
use crate::hash;
use std::any::{Any, TypeId};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::marker::PhantomData;

impl<F: IntoFuture> Tag<F> {
    pub fn awaited(self, future: F, context: &Context) -> F::Output {
        context.block_on(future)
    }
}

pub trait NotFuture<T>: Sized {
    #[inline(always)]
    fn awaited(self, value: T, _: &Context) -> T {
        value
    }
}

impl<T> NotFuture<T> for Tag<T> {}

/// How a result of type `R` tells of a refusal, and what it holds otherwise.
pub trait Shape<R>: Copy {
    type Inner;
    fn answer(self, result: &R) -> Answer;
    fn peek(self, result: &R) -> Option<&Self::Inner>;
    fn into_inner(self, result: R) -> Option<Self::Inner>;
    /// Stands for the variant of the value or the error, if that is an enum.
    fn variant(self, result: &R) -> u64;

    #[inline(always)]
    fn inner_tag(self, _: Tag<R>) -> Tag<Self::Inner> {
        Tag::new()
    }
}

macro_rules! shapes {
    ($($shape:ident[$($generics:tt)*] $type:ty: |$result:ident| $answer:expr, $peek:expr, $inner:expr, $variant:expr;)*) => {$(
        #[derive(Clone, Copy)]
        pub struct $shape;

        #[allow(unused_variables, reason = "a plain value is always accepted")]
        impl<$($generics)*> Shape<$type> for $shape {
            type Inner = T;

            #[inline(always)]
            fn answer(self, $result: &$type) -> Answer {
                $answer
            }

            fn peek(self, $result: &$type) -> Option<&T> {
                $peek
            }

            #[inline(always)]
            fn into_inner(self, $result: $type) -> Option<T> {
                $inner
            }

            fn variant(self, $result: &$type) -> u64 {
                $variant
            }
        }
    )*};
}
shapes! {
    AsResult[T, E] Result<T, E>: |result| if result.is_ok() { Answer::Done } else { Answer::Err }, result.as_ref().ok(), result.ok(),
        result.as_ref().map_or_else(variant_of, variant_of);
    AsOption[T] Option<T>: |result| if result.is_some() { Answer::Some } else { Answer::None }, result.as_ref(), result,
        result.as_ref().map_or(0, variant_of);
    AsPlain[T] T: |result| Answer::Done, Some(result), Some(result), variant_of(result);
}

fn variant_of<T>(value: &T) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(std::mem::discriminant(value))
}

impl<T, E> Tag<Result<T, E>> {
    #[inline(always)]
    pub fn shape(self) -> AsResult {
        AsResult
    }
}

impl<T> Tag<Option<T>> {
    #[inline(always)]
    pub fn shape(self) -> AsOption {
        AsOption
    }
}

pub trait NeverRefuses: Sized {
    #[inline(always)]
    fn shape(self) -> AsPlain {
        AsPlain
    }
}

impl<T> NeverRefuses for Tag<T> {}

impl Context {
    /// Puts a result into words, if they are wanted.
    #[inline(always)]
    pub fn tell<R>(&mut self, result: &R, debug: Option<Formatter<R>>) {
        if self.wants_text {
            self.put_into_words(result, debug);
        }
    }

    /// Tells the search what kind of result a function gave.
    pub fn classify<R>(&self, shape: impl Shape<R>, result: &R, debug: Option<Formatter<R>>) {
        if self.outcome.get().is_none() {
            let message = |debug: Formatter<R>| debug_text::safely(&|out| debug(result, out), false);
            let (answer, type_name) = (shape.answer(result), std::any::type_name::<R>());
            let message = debug.filter(|_| has_message(answer, type_name)).map(message);
            self.outcome.set(Some(outcome(answer, shape.variant(result), message.as_deref())));
        }
    }

    #[cold]
    fn put_into_words<R>(&mut self, result: &R, debug: Option<Formatter<R>>) {
        self.result_has_values = size_of::<R>() > 1;
        let debug = debug.filter(|_| self.result_has_values || self.source.spoken.is_some());
        self.result_text = debug.and_then(|debug| result_text(&|out| debug(result, out), std::any::type_name::<R>()));
    }
}

/// Whether a result is an error that is only text. The `Debug` of other errors may be costly, as with a backtrace.
fn has_message(answer: Answer, type_name: &str) -> bool {
    answer == Answer::Err && (type_name.ends_with(", &str>") || type_name.ends_with(", alloc::string::String>"))
}

fn outcome(answer: Answer, variant: u64, message: Option<&str>) -> u64 {
    // After its first words, a message tends to quote the input.
    let words = message.unwrap_or_default().split(|char: char| !char.is_alphabetic()).take(4);
    words.fold(hash::combine(variant, answer as u64), |key, word| hash::combine(key, hash::of_bytes(word.as_bytes())))
}

fn result_text(result: debug_text::Writer<'_>, type_name: &str) -> Option<String> {
    let text = debug_text::safely(result, false);
    Some(if type_name.contains("Hash") { debug_text::sorted(&text) } else { text }).filter(|text| text != "()")
}

/// Decides where a result goes. `S` is the state that it could be, and `Signature` is `fn(&()) -> ReturnType`.
///
/// That function type fits `fn(&()) -> R` only if the return type has no elided lifetime, even a hidden one.
pub struct Route<S, Inner, Signature>(PhantomData<(Tag<S>, Tag<Inner>, Signature)>);

/// Stands for the state where a result cannot be the next one.
pub enum NoState {}

impl<S, Inner, Signature> Route<S, Inner, Signature> {
    #[inline(always)]
    pub fn new(_: Tag<Inner>) -> Self {
        Self(PhantomData)
    }
}

pub struct Next;
pub struct Kept;
pub struct Dropped;

impl<S, R> Route<S, S, fn(&()) -> R> {
    #[inline(always)]
    pub fn route(self) -> Next {
        Next
    }
}

pub trait Owned: Sized {
    #[inline(always)]
    fn route(self) -> Kept {
        Kept
    }
}

impl<S, Inner, R> Owned for Route<S, Inner, fn(&()) -> R> {}

pub trait Borrowed: Sized {
    #[inline(always)]
    fn route(self) -> Dropped {
        Dropped
    }
}

impl<S, Inner, Signature> Borrowed for &Route<S, Inner, Signature> {}

type Cloner<T> = Option<fn(&T) -> T>;

impl Next {
    pub fn is_next(self) -> bool {
        true
    }

    /// Gives the next state. The report shows that as the state, and not as the result.
    #[inline(always)]
    pub fn deliver<S, R: 'static, H: Shape<R, Inner = S>>(
        self,
        context: &mut Context,
        shape: H,
        result: R,
        clone: Cloner<S>,
    ) -> Option<S> {
        if context.wants_text && shape.peek(&result).is_some() {
            context.result_text = None;
        }
        if context.wants_result && (clone.is_some() || shape.peek(&result).is_none()) {
            let next = shape.peek(&result).zip(clone).map(|(next, clone)| clone(next));
            context.result = Some(Box::new(result));
            return next;
        }
        shape.into_inner(result)
    }
}

/// The types of the parts that one result has offered so far.
pub type Offered = Vec<TypeId>;

/// How many items of a returned `Vec` are offered. More would crowd out what other calls returned.
pub const OFFERED_ITEMS: usize = 8;

impl Kept {
    /// The accepted value, if it is a `W` and its parts may be wanted.
    #[inline(always)]
    pub fn whole<'a, W: 'static, R, H: Shape<R, Inner: 'static>>(
        self,
        context: &Context,
        shape: H,
        result: &'a R,
    ) -> Option<&'a W> {
        let is_wanted = context.source.handles.wants_any() || context.inspector.is_some();
        (shape.peek(result).filter(|_| is_wanted)? as &dyn Any).downcast_ref()
    }

    pub fn offer<T: 'static>(self, offered: &mut Offered, context: &mut Context, part: &T, clone: Cloner<T>) {
        let id = TypeId::of::<T>();
        if let Some(cloner) = clone.filter(|_| context.source.handles.wanted.contains(&id)) {
            let earlier = offered.iter().filter(|&&known| known == id).count();
            offered.push(id);
            context.source.handles.offer(cloner(part), earlier as u32, clone);
        }
    }

    pub fn is_next(self) -> bool {
        false
    }

    #[inline(always)]
    pub fn deliver<S, R: 'static, H: Shape<R, Inner: 'static>>(
        self,
        context: &mut Context,
        shape: H,
        result: R,
        clone: Cloner<H::Inner>,
    ) -> Option<S> {
        if context.wants_result {
            if let Some((inner, cloner)) = shape.peek(&result).zip(clone) {
                context.source.handles.offer(cloner(inner), 0, clone);
            }
            context.result = Some(Box::new(result));
        } else if context.source.handles.wants_any()
            && let Some(inner) = shape.into_inner(result)
        {
            context.source.handles.offer(inner, 0, clone);
        }
        None
    }
}

macro_rules! without_parts {
    ($($route:ident)*) => {$(
        impl $route {
            #[inline(always)]
            pub fn whole<'a, W, R, H>(self, _: &Context, _: H, _: &'a R) -> Option<&'a W> {
                None
            }

            pub fn offer<T>(self, _: &mut Offered, _: &mut Context, _: &T, _: Cloner<T>) {}
        }
    )*};
}
without_parts!(Next Dropped);

impl Dropped {
    pub fn is_next(self) -> bool {
        false
    }

    #[inline(always)]
    pub fn deliver<S, R, H: Shape<R>>(self, _: &mut Context, _: H, _: R, _: Cloner<H::Inner>) -> Option<S> {
        None
    }
}
