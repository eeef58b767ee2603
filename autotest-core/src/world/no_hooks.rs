//! Stands in for the hooks on systems that have none.

#[doc(hidden)]
#[macro_export]
macro_rules! __hooks {
    () => {};
}

/// Whether this system can have a world at all.
pub(crate) const EXIST: bool = false;

pub(crate) fn are_live() -> bool {
    false
}

pub(super) fn has_children() -> bool {
    false
}

/// No hole is passed over.
pub(super) fn next_data(_: &std::fs::File, at: u64) -> Option<u64> {
    Some(at)
}

pub(super) fn sever_if(_: i32, _: impl FnOnce(&std::fs::Metadata) -> bool) {}
