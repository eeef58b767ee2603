//! The values that the calls of a case have compared, and found to differ.

use super::linked;
use std::cell::RefCell;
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

/// Two sorted sets. They have their room beforehand, as a comparison may be made under the allocator's own lock.
struct Noted {
    numbers: Vec<(u8, [u64; 2])>,
    bytes: Vec<(usize, [[u8; LONGEST]; 2])>,
}

thread_local! {
    /// Present in a case whose comparisons are wanted.
    static NOTED: RefCell<Option<Noted>> = const { RefCell::new(None) };
}

/// Noting one compares, and so may come here again.
fn note<T: Ord>(set: fn(&mut Noted) -> &mut Vec<T>, comparison: impl FnOnce() -> T) {
    let _ = NOTED.try_with(|noted| {
        let Ok(mut noted) = noted.try_borrow_mut() else { return };
        let Some(set) = noted.as_mut().map(set).filter(|set| set.len() < MOST) else { return };
        let comparison = comparison();
        if let Err(place) = set.binary_search(&comparison) {
            set.insert(place, comparison);
        }
    });
}

extern "C" fn on_numbers(width: u8, a: u64, b: u64) {
    if a != b {
        note(|noted| &mut noted.numbers, || (width, [a, b]));
    }
}

/// # Safety
///
/// Each must point to `length` bytes, as `memcmp` demands.
unsafe extern "C" fn on_bytes(a: *const u8, b: *const u8, length: usize) {
    if (1..=LONGEST).contains(&length) {
        let padded = |bytes| {
            let mut padded = [0; LONGEST];
            // SAFETY: the caller has said so.
            padded[..length].copy_from_slice(unsafe { std::slice::from_raw_parts(bytes, length) });
            padded
        };
        note(|noted| &mut noted.bytes, || (length, [a, b].map(padded)));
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
    NOTED.set(is_wanted.then(|| Noted { numbers: Vec::with_capacity(MOST), bytes: Vec::with_capacity(MOST) }));
}

pub(super) fn begin_call(is_rerun: bool) -> Option<Listening> {
    (!is_rerun && NOTED.with_borrow(Option::is_some)).then(|| {
        listen(true);
        Listening
    })
}

pub(super) fn end_case(into: &mut Vec<Operands>) {
    let Some(Noted { numbers, bytes }) = NOTED.take() else { return };
    into.extend(numbers.into_iter().map(|(width, pair)| Operands::Numbers(width, pair)));
    into.extend(bytes.into_iter().map(|(length, pair)| Operands::Bytes(pair.map(|it| it[..length].into()))));
}
