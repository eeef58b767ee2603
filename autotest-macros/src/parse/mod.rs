//! From the user's tokens to checked declarations.

pub(crate) mod attributes;
pub(crate) mod closure;
pub(crate) mod concrete;
pub(crate) mod crate_path;
pub(crate) mod files;
pub(crate) mod item;
pub(crate) mod law;
pub(crate) mod lexer;
pub(crate) mod lifetimes;
pub(crate) mod marks;
pub(crate) mod mirroring;
pub(crate) mod parameter;
pub(crate) mod pattern;
pub(crate) mod settings;
pub(crate) mod signature;
mod stand_in;
pub(crate) mod tokens;
pub(crate) mod types;
mod values;
