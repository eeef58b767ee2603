//! Tells a `Result` from other types for `#[may_fail]`, which sees only their names.

use crate::draw::effects;
use std::convert::Infallible;
use std::marker::PhantomData;
use std::ops::Deref;

/// A `Result` under any alias, which a macro cannot tell from other types.
#[diagnostic::on_unimplemented(
    message = "`#[may_fail]` needs a `Result` to put its error in, and this function gives `{Self}`",
    label = "return a `Result` here, or remove the attribute"
)]
pub trait Fallible {
    /// What `Ok` holds.
    type Value;
    /// What `Err` holds.
    type Error;

    /// `Ok(value)`.
    fn success(value: Self::Value) -> Self;
    /// `Err(error)`.
    fn failure(error: Self::Error) -> Self;
    /// Itself.
    fn open(self) -> Result<Self::Value, Self::Error>;
}

#[diagnostic::do_not_recommend]
impl<T, E> Fallible for Result<T, E> {
    type Value = T;
    type Error = E;

    fn success(value: T) -> Self {
        Ok(value)
    }

    fn failure(error: E) -> Self {
        refusal(error)
    }

    fn open(self) -> Self {
        self
    }
}

/// `Err(error)`, unless a destructor of a crashed call would go on retrying for ever.
fn refusal<T, E>(error: E) -> Result<T, E> {
    // `TypeId` is only for types that borrow nothing.
    let is_unit = size_of::<T>() == 0 && std::any::type_name::<T>() == "()";
    if is_unit && effects::current(false).is_some_and(|effects| effects.feigns_success()) {
        // SAFETY: `T` is `()`, whose one value has no bytes.
        return Ok(unsafe { std::mem::zeroed() });
    }
    Err(error)
}

/// A return type `R`, which can fail if it is a `Result` whose error is `E`. Otherwise method lookup goes on to [`NoResult`].
pub struct MaybeResult<R, E>(NoResult<R, E>);

/// The methods of [`MaybeResult`] for a type that cannot fail. They let the code for a failure compile, and never run.
pub struct NoResult<R, E>(PhantomData<fn() -> (R, E)>);

impl<R, E> MaybeResult<R, E> {
    #[allow(clippy::new_without_default, reason = "only expansions make one")]
    pub const fn new() -> Self {
        Self(NoResult(PhantomData))
    }
}

impl<R, E> Deref for MaybeResult<R, E> {
    type Target = NoResult<R, E>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T, E> MaybeResult<Result<T, E>, E> {
    pub fn can_fail(&self) -> bool {
        true
    }

    pub fn confirm(&self) {}

    pub fn success(&self, value: T) -> Result<T, E> {
        Ok(value)
    }

    pub fn failure(&self, error: E) -> Result<T, E> {
        refusal(error)
    }

    pub fn failure_from(&self, error: impl Into<E>) -> Result<T, E> {
        refusal(error.into())
    }

    pub fn open(&self, result: Result<T, E>) -> Result<T, E> {
        result
    }
}

impl<R, E> NoResult<R, E> {
    pub fn can_fail(&self) -> bool {
        false
    }

    /// Its type shows the compiler that what follows is never reached.
    pub fn confirm(&self) -> Infallible {
        unreachable!("the result cannot fail")
    }

    pub fn success(&self, value: R) -> R {
        value
    }

    pub fn failure(&self, _: E) -> R {
        unreachable!("the result cannot fail")
    }

    pub fn failure_from(&self, error: E) -> R {
        self.failure(error)
    }

    pub fn open(&self, result: R) -> Result<R, E> {
        Ok(result)
    }
}
