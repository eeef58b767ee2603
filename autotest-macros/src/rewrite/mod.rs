//! The attributes that change a function's body: `#[interruptible]` and `#[may_fail]`.

mod attempt;
mod burial;
mod crate_path;
mod exits;
mod expressions;
mod fallible;
mod fragments;
mod interruptible;
mod items;
mod locks;
mod macros;
mod may_fail;
mod namesakes;
mod options;
mod outcome;
mod shapes;
mod sites;
mod statements;
mod tokens;

pub(crate) use burial::Restart;
pub(crate) use crate_path::with_crate_path;
pub(crate) use interruptible::interruptible_attribute;
pub(crate) use items::interruptible;
pub(crate) use may_fail::{may_fail_attribute, may_fail_attribute_without_engine};
pub(crate) use sites::has_points;
