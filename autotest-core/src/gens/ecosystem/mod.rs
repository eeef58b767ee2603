//! Generators for other crates, each behind the cargo feature of its name.
//!
//! Replay tokens hold what these record, so the order and meaning of their choices must not change. How the search
//! picks those choices may.

#[allow(dead_code, reason = "each feature uses a part")]
mod aim;
#[cfg(feature = "arbitrary")]
pub(super) mod arbitrary;
#[cfg(feature = "bytes")]
mod bytes;
#[cfg(any(feature = "chrono", feature = "jiff", feature = "time"))]
mod calendar;
#[cfg(feature = "chrono")]
mod chrono;
#[cfg(feature = "indexmap")]
mod indexmap;
#[cfg(feature = "jiff")]
mod jiff;
#[cfg(feature = "proptest")]
pub(super) mod proptest;
#[cfg(feature = "regex")]
pub(super) mod regex;
#[cfg(feature = "rust_decimal")]
mod rust_decimal;
#[cfg(feature = "serde_json")]
mod serde_json;
#[cfg(feature = "time")]
mod time;
#[cfg(feature = "uuid")]
mod uuid;

/// Implements `Generate` for each `type: form = |source| value;`.
#[allow(unused_macros, reason = "some features have no use for it")]
macro_rules! generate {
    ($($type:ty: $form:ident = |$source:ident| $value:expr;)*) => {$(
        impl $crate::gens::Generate for $type {
            const FORM: $crate::gens::Form = $crate::gens::Form::$form;

            fn generate($source: &mut $crate::draw::Source) -> Self {
                $value
            }
        }
    )*};
}
#[allow(unused_imports, reason = "some features have no use for it")]
use generate;
