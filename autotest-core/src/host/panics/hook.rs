//! Keeps our panic hook in front of whichever one the user sets. Nothing else shows that a task has panicked.

use std::cell::Cell;
use std::panic::{self, PanicHookInfo};
use std::sync::{Mutex, Once};

type Hook = Box<dyn Fn(&PanicHookInfo<'_>) + Send + Sync>;

/// Where the hook that we set last lies in memory.
static OURS: Mutex<usize> = Mutex::new(0);

/// Is dropped with our hook, as `set_hook` replaces it.
struct Tripwire(Hook);

impl Drop for Tripwire {
    fn drop(&mut self) {
        put_in_front();
    }
}

impl Tripwire {
    fn on_panic(&self, info: &PanicHookInfo<'_>) {
        // Where a panic aborts, nobody will be left to show its message.
        if super::is_silenced() && cfg!(panic = "unwind") { super::note(info) } else { self.0(info) }
    }
}

pub(super) fn install() {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(put_in_front);
}

/// Notices a hook that was taken and kept. Looking leaves the process without one for a moment, so it gets ever rarer.
#[cfg_attr(not(feature = "tokio"), allow(dead_code))]
pub(crate) fn guard_hook() {
    thread_local!(static ASKED: Cell<u64> = const { Cell::new(1) });
    if ASKED.replace(ASKED.get() + 1).is_power_of_two() {
        put_in_front();
    }
}

fn put_in_front() {
    let address = |hook: &Hook| (&raw const **hook).addr();
    // Whoever holds the lock is doing the same, and may be this thread.
    let Some(mut ours) = OURS.try_lock().ok().filter(|_| !std::thread::panicking()) else { return };
    let mut hook = panic::take_hook();
    if address(&hook) != *ours {
        let outer = Tripwire(hook);
        hook = Box::new(move |info| outer.on_panic(info));
        *ours = address(&hook);
    }
    panic::set_hook(hook);
}
