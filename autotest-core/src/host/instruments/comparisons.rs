//! The values that the calls of a case have compared, and found to differ.

use super::linked;
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ptr::null_mut;
use std::sync::atomic::Ordering::Relaxed;

const MOST: usize = 2048;
const LONGEST: usize = 64;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Operands {
    /// Two numbers of so many bytes. Whether they have a sign is not known.
    Numbers(u8, [u64; 2]),
    Bytes([Box<[u8]>; 2]),
}

thread_local! {
    /// Present in a case whose comparisons are wanted.
    static NOTED: RefCell<Option<BTreeSet<Operands>>> = const { RefCell::new(None) };
}

/// Noting one compares and allocates, and so may come here again.
fn note(comparison: impl FnOnce() -> Operands) {
    let _ = NOTED.try_with(|noted| {
        if let Ok(Some(noted)) = noted.try_borrow_mut().as_deref_mut()
            && noted.len() < MOST
        {
            noted.insert(comparison());
        }
    });
}

extern "C" fn on_numbers(width: u8, a: u64, b: u64) {
    if a != b {
        note(|| Operands::Numbers(width, [a, b]));
    }
}

/// # Safety
///
/// Each must point to `length` bytes, as `memcmp` demands.
unsafe extern "C" fn on_bytes(a: *const u8, b: *const u8, length: usize) {
    if (1..=LONGEST).contains(&length) {
        // SAFETY: the caller has said so.
        note(|| Operands::Bytes([a, b].map(|bytes| unsafe { std::slice::from_raw_parts(bytes, length) }.into())));
    }
}

fn listen(is_on: bool) {
    linked().inspect(|it| {
        it.on_numbers.store(if is_on { on_numbers as *mut () } else { null_mut() }, Relaxed);
        it.on_bytes.store(if is_on { on_bytes as *mut () } else { null_mut() }, Relaxed);
    });
}

/// While it lives, comparisons are noted.
pub(super) struct Listening;

impl Drop for Listening {
    fn drop(&mut self) {
        listen(false);
    }
}

pub(super) fn begin_case(is_wanted: bool) {
    NOTED.set(is_wanted.then(BTreeSet::new));
}

pub(super) fn begin_call(is_rerun: bool) -> Option<Listening> {
    (!is_rerun && NOTED.with_borrow(Option::is_some)).then(|| {
        listen(true);
        Listening
    })
}

pub(super) fn end_case(into: &mut Vec<Operands>) {
    into.extend(NOTED.take().into_iter().flatten());
}
