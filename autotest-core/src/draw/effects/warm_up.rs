//! Keeps crashes out of the initialisers of statics, which an unwinding would poison for the rest of the process.
//!
//! An initialiser runs only once. So a crash at a new place is put off, the call runs to its end, and the case starts
//! again. If the same call then comes to the same place, that is in no initialiser.

use crate::host::Site;
use crate::host::fresh::{Mover, mover};
use std::cell::RefCell;
use std::collections::BTreeSet;

thread_local!(static APPROACHES: RefCell<Approaches> = RefCell::default());
pub(crate) const APPROACHES_MOVER: Mover = mover!(APPROACHES);

/// A point, and one way to get there.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Approach {
    file: &'static str,
    line: u32,
    /// The bytes of stack between the start of the call and the point.
    depth: usize,
}

#[derive(Default)]
struct Approaches {
    /// Those that a call has taken twice.
    lasting: BTreeSet<Approach>,
    /// Where the crashes of this case have been put off, each with the number of its call.
    put_off: BTreeSet<(usize, Approach)>,
    /// How many calls that may crash this run of the case has begun, and where the stack stood at the latest.
    calls: usize,
    stack: usize,
}

#[inline(never)]
fn top_of_stack() -> usize {
    let local = 0_u8;
    std::ptr::from_ref(std::hint::black_box(&local)).addr()
}

/// A call that may crash begins.
pub(super) fn begin_call() {
    let stack = top_of_stack();
    APPROACHES.with_borrow_mut(|approaches| {
        approaches.calls += 1;
        approaches.stack = stack;
    });
}

/// Whether the crash that is due at this site may come now.
pub(super) fn allows_crash(site: &Site) -> bool {
    let stack = top_of_stack();
    APPROACHES.with_borrow_mut(|approaches| {
        let approach = Approach { file: site.file, line: site.line, depth: approaches.stack.abs_diff(stack) };
        let is_lasting =
            approaches.lasting.contains(&approach) || !approaches.put_off.insert((approaches.calls, approach));
        if is_lasting {
            approaches.lasting.insert(approach);
        }
        is_lasting
    })
}

/// A run of a case has ended. If it `is_repeated`, the next is of the same case.
pub(crate) fn end_run(is_repeated: bool) {
    APPROACHES.with_borrow_mut(|approaches| {
        if std::mem::take(&mut approaches.calls) > 0 && !is_repeated {
            approaches.put_off.clear();
        }
    });
}
