//! Which branches the calls of a case have taken, and about how often.
//!
//! The counters know nothing of whose call is running. So they are read, or wiped, each time that this changes.

use super::linked;
use std::cell::{Cell, RefCell};
use std::sync::atomic::Ordering::Relaxed;

/// Most counters are zero, and so many are passed over at once.
const BLOCK: usize = 64;

thread_local! {
    static COUNTS_FOR_THE_CASE: Cell<bool> = const { Cell::new(false) };
    static TAKEN: RefCell<Vec<u32>> = const { RefCell::new(Vec::new()) };
}

/// One of eight classes, as a loop that runs twice may do what a single round cannot.
fn class(count: u8) -> u32 {
    match count {
        ..4 => u32::from(count) - 1,
        4..32 => count.ilog2() + 1,
        32..128 => 6,
        _ => 7,
    }
}

/// Sets the counters to zero, and tells of each that was not: its number times eight, plus its class.
fn drain(mut taken: impl FnMut(u32)) {
    let Some(instruments) = linked() else { return };
    let first = instruments.first_counter.load(Relaxed);
    let length = instruments.end_of_counters.load(Relaxed).addr() - first.addr();
    for start in (0..length).step_by(BLOCK) {
        let mut block = [0; BLOCK];
        let count = BLOCK.min(length - start);
        // SAFETY: the range lies within the counters. A thread that runs beside this one can only have a count go astray.
        unsafe {
            if count == BLOCK {
                block = first.add(start).cast::<[u8; BLOCK]>().read();
            } else {
                first.add(start).copy_to_nonoverlapping(block.as_mut_ptr(), count);
            }
            if block.iter().fold(0, |all, count| all | count) == 0 {
                continue;
            }
            first.add(start).write_bytes(0, count);
        }
        for (at, count) in block.into_iter().enumerate().filter(|(_, count)| *count > 0) {
            taken((start + at) as u32 * 8 + class(count));
        }
    }
}

pub(super) fn begin_case() {
    COUNTS_FOR_THE_CASE.set(false);
    TAKEN.with_borrow_mut(Vec::clear);
}

pub(super) fn begin_call(is_rerun: bool) {
    match (COUNTS_FOR_THE_CASE.replace(!is_rerun), is_rerun) {
        (false, false) => drain(|_| ()),
        (true, true) => TAKEN.with_borrow_mut(|taken| drain(|branch| taken.push(branch))),
        _ => {}
    }
}

pub(super) fn end_case(into: &mut Vec<u32>) {
    begin_call(true);
    TAKEN.with_borrow_mut(|taken| into.append(taken));
}

#[cfg(test)]
mod tests {
    #[test]
    fn counts_fall_into_eight_classes_in_order() {
        let classes = Vec::from_iter((1..=255).map(super::class));
        assert!(classes.is_sorted() && (0..8).all(|class| classes.contains(&class)));
    }
}
