//! Where in the source an atomic operation is. That is known only from a backtrace, which is read when a report needs it.

use crate::host::Site;
use crate::world;
use std::backtrace::Backtrace;
use std::sync::{Mutex, PoisonError};

/// What stands for the function of such a site. Its line is its place among those that are kept.
const ATOMIC: &str = "(atomic)";
/// The oldest make room for new ones. A report is of one of the latest runs.
const KEPT: usize = 8192;
/// The sources of std, of this crate and of the usual locks. The line that takes a lock says more than one inside it.
const PLUMBING: [&str; 9] = [
    "/library/",
    "autotest-core",
    "autotest-runtime",
    "/lock_api-",
    "/parking_lot",
    "/spin-",
    "/src/loom/",
    "/src/sync/batch_semaphore.rs",
    "/src/sync/mutex.rs",
];

/// An atomic operation of which no more is known.
pub(crate) const UNKNOWN: &Site = &Site::new(ATOMIC, "", u32::MAX);

struct Captured {
    site: &'static Site,
    address: usize,
    backtrace: Backtrace,
}

/// Those that are kept, and how many there have been.
static CAPTURED: Mutex<(Vec<Captured>, usize)> = Mutex::new((Vec::new(), 0));

fn with_captured<T>(act: impl FnOnce(&mut Vec<Captured>, &mut usize) -> T) -> T {
    world::really(|| {
        let (kept, count) = &mut *CAPTURED.lock().unwrap_or_else(PoisonError::into_inner);
        act(kept, count)
    })
}

pub(crate) fn is_atomic(site: &Site) -> bool {
    site.file.is_empty() && site.function == ATOMIC
}

/// The site of the operation on this `address` that the thread is about to make.
pub(crate) fn capture(address: usize) -> &'static Site {
    with_captured(|kept, count| {
        let at = *count % KEPT;
        *count += 1;
        let site = kept.get(at).map_or_else(|| &*Box::leak(Box::new(Site::new(ATOMIC, "", at as u32))), |old| old.site);
        let captured = Captured { site, address, backtrace: Backtrace::force_capture() };
        if at < kept.len() {
            kept[at] = captured
        } else {
            kept.push(captured)
        }
        site
    })
}

pub(crate) fn address_of(site: &Site) -> Option<usize> {
    with_captured(|kept, _| Some(kept.get(site.line as usize)?.address))
}

/// The file and the line of the code that has led to it.
pub(crate) fn source_of(site: &Site) -> Option<(String, u32)> {
    first_place(&with_captured(|kept, _| Some(kept.get(site.line as usize)?.backtrace.to_string()))?)
}

fn first_place(backtrace: &str) -> Option<(String, u32)> {
    let places = backtrace.lines().filter_map(|line| line.trim_start().strip_prefix("at "));
    places.filter(|place| !PLUMBING.iter().any(|part| place.contains(part))).find_map(|place| {
        let [_column, line, file] = place.rsplitn(3, ':').collect::<Vec<_>>()[..] else { return None };
        Some((file.to_owned(), line.parse().ok().filter(|&line| line > 0)?))
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_line_that_takes_a_lock_is_the_one_to_show() {
        let backtrace = "   0: capture\n  at /a/autotest-core/src/x.rs:1:2\n   1: lock\n  at /rustc/1/library/std/m.rs:3:4\n   \
                         2: at /b.rs\n  at /c/lock_api-0.4/src/m.rs:5:6\n   3: issue\n  at ./src/lib.rs:7:8\n  at ./src/main.rs:9:1";
        assert_eq!(super::first_place(backtrace), Some(("./src/lib.rs".to_owned(), 7)));
    }
}
