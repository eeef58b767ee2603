//! From the user's tokens to checked declarations.

pub(crate) mod attributes;
pub(crate) mod generics;
pub(crate) mod item;
pub(crate) mod law;
pub(crate) mod parameter;
pub(crate) mod pattern;
pub(crate) mod settings;
pub(crate) mod signature;
pub(crate) mod tokens;
mod values;
