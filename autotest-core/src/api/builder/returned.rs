//! What the builder's operations may return.

use crate::plan::Answer;
use std::fmt::Debug;

/// What an operation of the builder may return. An `Err` is a refusal, and so is a `None` that changed nothing.
///
/// Implement it, with an empty body, for a type of your own that is never a refusal.
#[diagnostic::on_unimplemented(
    message = "an operation cannot return a `{Self}`",
    note = "end the call with a `;` to drop the value, or implement `autotest::Returned` for the type"
)]
pub trait Returned: Debug + 'static {
    #[doc(hidden)]
    fn answer(&self) -> Answer {
        Answer::Done
    }
}

impl<T: Debug + 'static, E: Debug + 'static> Returned for Result<T, E> {
    fn answer(&self) -> Answer {
        if self.is_ok() { Answer::Done } else { Answer::Err }
    }
}

impl<T: Debug + 'static> Returned for Option<T> {
    fn answer(&self) -> Answer {
        if self.is_some() { Answer::Some } else { Answer::None }
    }
}

impl<T: Debug + 'static> Returned for Vec<T> {}
impl<A: Debug + 'static, B: Debug + 'static> Returned for (A, B) {}

macro_rules! always_accepted {
    ($($type:ty),*) => { $(impl Returned for $type {})* };
}
always_accepted!((), bool, char, String, &'static str, f32, f64, std::time::Duration);
always_accepted!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);
