//! What a call's result is: a refusal, the next state, or a value for later arguments.

use super::{ByText, Cloneable, Cloning, Equality, Probed, Tag};
use crate::plan::{Answer, Context, Detail};
use crate::tape::hash;
use std::any::{Any, TypeId};

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::marker::PhantomData;

/// How a result of type `R` tells of a refusal, and what it holds otherwise.
pub trait Shape<R>: Copy + Default {
    type Inner;
    type Error;
    fn answer(self, result: &R) -> Answer;
    fn peek(self, result: &R) -> Option<&Self::Inner>;
    fn peek_either(self, result: &R) -> Result<&Self::Inner, &Self::Error>;
    fn peek_mut(self, result: &mut R) -> Option<&mut Self::Inner>;
    fn into_either(self, result: R) -> Result<Self::Inner, Self::Error>;
    /// Stands for the variant of the value or the error, if that is an enum.
    fn variant(self, result: &R) -> u64;

    fn into_inner(self, result: R) -> Option<Self::Inner> {
        self.into_either(result).ok()
    }

    fn inner_tag(self, _: Tag<R>) -> Tag<Self::Inner> {
        Tag::new()
    }

    #[inline(always)]
    fn error_tag(self, _: Tag<R>) -> Tag<Self::Error> {
        Tag::new()
    }
}

macro_rules! shapes {
    ($($shape:ident[$($generics:tt)*] $type:ty, $error:ty:
        |$result:ident| $answer:expr, $peek:expr, $peek_mut:expr, $either:expr, $variant:expr;)*) => {$(
        #[derive(Clone, Copy, Default)]
        pub struct $shape;

        #[allow(unused_variables, reason = "a plain value is always accepted")]
        impl<$($generics)*> Shape<$type> for $shape {
            type Inner = T;
            type Error = $error;

            fn answer(self, $result: &$type) -> Answer {
                $answer
            }

            fn peek_either(self, $result: &$type) -> Result<&T, &$error> {
                $peek
            }

            fn peek(self, result: &$type) -> Option<&T> {
                self.peek_either(result).ok()
            }

            fn peek_mut(self, $result: &mut $type) -> Option<&mut T> {
                $peek_mut
            }

            fn into_either(self, $result: $type) -> Result<T, $error> {
                $either
            }

            fn variant(self, $result: &$type) -> u64 {
                $variant
            }
        }
    )*};
}
shapes! {
    AsResult[T, E] Result<T, E>, E: |result| if result.is_ok() { Answer::Done } else { Answer::Err },
        result.as_ref(), result.as_mut().ok(), result, result.as_ref().map_or_else(variant_of, variant_of);
    AsOption[T] Option<T>, NoError: |result| if result.is_some() { Answer::Some } else { Answer::None },
        result.as_ref().ok_or(&NoError), result.as_mut(), result.ok_or(NoError), result.as_ref().map_or(0, variant_of);
    AsPlain[T] T, NoError: |result| Answer::Done, Ok(result), Some(result), Ok(result), variant_of(result);
}

/// The error of a result that has none.
pub struct NoError;

fn variant_of<T>(value: &T) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(std::mem::discriminant(value))
}

impl<T, E> Tag<Result<T, E>> {
    pub fn shape(self) -> AsResult {
        AsResult
    }
}

impl<T> Tag<Option<T>> {
    pub fn shape(self) -> AsOption {
        AsOption
    }
}

pub trait NeverRefuses: Sized {
    fn shape(self) -> AsPlain {
        AsPlain
    }
}

impl<T> NeverRefuses for Tag<T> {}

impl<T> Tag<Result<T, String>> {
    /// The words of an error that is only text. The `Debug` of other errors may be costly, as with a backtrace.
    pub fn message(self, result: &Result<T, String>) -> Option<&str> {
        result.as_ref().err().map(String::as_str)
    }
}

impl<'a, T> Tag<Result<T, &'a str>> {
    pub fn message(self, result: &Result<T, &'a str>) -> Option<&'a str> {
        result.as_ref().err().copied()
    }
}

pub trait Wordless<R>: Sized {
    fn message(self, _: &R) -> Option<&str> {
        None
    }
}

impl<R> Wordless<R> for Tag<R> {}

impl Context<'_> {
    /// All that there is to do after a call that returns nothing, so that its expansion needs no probes.
    pub fn returned_nothing(&mut self) -> Answer {
        self.tell(Some(&()));
        let probed = Probed { cloning: Cloneable, has_destructor: false, value: ByText, error: ByText };
        Kept.deliver::<NoState, _, _>(self, AsPlain, (), probed);
        Answer::Done
    }

    /// Tells the search what kind of result a function gave.
    pub fn classify<R>(&mut self, shape: impl Shape<R>, result: &R, message: Option<&str>) {
        self.extras().kind.get_or_insert_with(|| outcome(shape.answer(result), shape.variant(result), message));
    }
}

fn outcome(answer: Answer, variant: u64, message: Option<&str>) -> u64 {
    // After its first words, a message tends to quote the input.
    let words = message.unwrap_or_default().split(|char: char| !char.is_alphabetic()).take(2);
    words.fold(hash::combine(variant, answer as u64), |key, word| hash::combine(key, hash::of_bytes(word.as_bytes())))
}

/// Decides where a result goes. `S` is the state that it could be, and `Signature` is `fn(&()) -> ReturnType`.
///
/// That function type fits `fn(&()) -> R` only if the return type has no elided lifetime, even a hidden one.
pub struct Route<S, Inner, Signature>(PhantomData<(Tag<S>, Tag<Inner>, Signature)>);

/// Stands for the state where a result cannot be the next one.
pub enum NoState {}

impl<S, Inner, Signature> Route<S, Inner, Signature> {
    pub fn new(_: Tag<Inner>) -> Self {
        Self(PhantomData)
    }
}

#[derive(Clone, Copy)]
pub struct Next;
#[derive(Clone, Copy)]
pub struct Kept;
#[derive(Clone, Copy)]
pub struct Dropped;

impl<S, R> Route<S, S, fn(&()) -> R> {
    pub fn route(self) -> Next {
        Next
    }
}

pub trait Owned: Sized {
    fn route(self) -> Kept {
        Kept
    }
}

impl<S, Inner, R> Owned for Route<S, Inner, fn(&()) -> R> {}

pub trait Borrowed: Sized {
    fn route(self) -> Dropped {
        Dropped
    }
}

impl<S, Inner, Signature> Borrowed for &Route<S, Inner, Signature> {}

impl Next {
    pub fn is_next(self) -> bool {
        true
    }

    /// Gives the next state. The report shows that as the state, and not as the result.
    #[inline]
    pub fn deliver<S, R: 'static, H: Shape<R, Inner = S>>(
        self,
        context: &mut Context,
        shape: H,
        result: R,
        Probed { cloning, .. }: Probed<impl Cloning<S>, impl Copy, impl Copy>,
    ) -> Option<S> {
        if let Some(extras) = &mut context.extras
            && shape.peek(&result).is_some()
        {
            extras.text = None;
        }
        if context.request.keeps_result {
            let next = shape.peek(&result).map(|next| cloning.copy(next));
            if !matches!(next, Some(None)) {
                context.keep(result);
                return next.flatten();
            }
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
    pub fn whole<'a, W: 'static, R, H: Shape<R, Inner: 'static>>(
        self,
        context: &Context,
        shape: H,
        result: &'a R,
    ) -> Option<&'a W> {
        let is_wanted = !context.source.handles.wanted.is_empty() || context.request.inspector.is_some();
        (shape.peek(result).filter(|_| is_wanted)? as &dyn Any).downcast_ref()
    }

    pub fn offer<T: 'static>(self, offered: &mut Offered, context: &mut Context, part: &T, cloning: impl Cloning<T>) {
        let id = TypeId::of::<T>();
        if let Some(cloner) = cloning.cloner().filter(|_| context.source.handles.wants(id)) {
            let earlier = offered.iter().filter(|&&known| known == id).count();
            offered.push(id);
            context.source.handles.offer(cloner(part), earlier as u32, Some(cloner));
        }
    }

    pub fn is_next(self) -> bool {
        false
    }

    pub fn deliver<S, R: 'static, H: Shape<R, Inner: 'static, Error: 'static>>(
        self,
        context: &mut Context,
        shape: H,
        result: R,
        probed: Probed<impl Cloning<H::Inner>, impl Equality<H::Inner>, impl Equality<H::Error>>,
    ) -> Option<S> {
        let cloning = probed.cloning;
        let is_wanted = context.source.handles.wants(TypeId::of::<H::Inner>());
        if context.request.keeps_result {
            let copy = shape.peek(&result).filter(|_| is_wanted).map(|inner| cloning.copy(inner));
            context.keep(result);
            match copy {
                Some(Some(copy)) => context.source.handles.offer(Box::new(copy), 0, cloning.cloner()),
                Some(None) => {
                    context.extras().unwrap =
                        Some(|result| Some(Box::new(H::default().into_inner(*result.downcast().ok()?)?)))
                }
                None => {}
            }
        } else if matches!(context.request.detail, Detail::Comparable) && (!is_wanted || cloning.cloner().is_some()) {
            if let Some(copy) = shape.peek(&result).filter(|_| is_wanted).and_then(|inner| cloning.copy(inner)) {
                context.source.handles.offer(Box::new(copy), 0, cloning.cloner());
            }
            context.extras().specimen = self.specimen(shape, result, probed);
        } else if is_wanted && let Some(inner) = shape.into_inner(result) {
            context.source.handles.offer(Box::new(inner), 0, cloning.cloner());
        }
        None
    }
}

macro_rules! without_parts {
    ($($route:ident)*) => {$(
        impl $route {
            pub fn whole<'a, W, R, H>(self, _: &Context, _: H, _: &'a R) -> Option<&'a W> {
                None
            }

            pub fn offer<T>(self, _: &mut Offered, _: &mut Context, _: &T, _: impl Cloning<T>) {}
        }
    )*};
}
without_parts!(Next Dropped);

impl Dropped {
    pub fn is_next(self) -> bool {
        false
    }

    pub fn deliver<S, R, H: Shape<R>>(self, _: &mut Context, _: H, _: R, _: impl Copy) -> Option<S> {
        None
    }
}
