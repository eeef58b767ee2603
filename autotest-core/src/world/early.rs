//! Wake-ups for no reason, which any wait may have. Locks and channels hide them, and a condition variable does not.

use std::cell::Cell;

thread_local! {
    /// Present while this thread is to have them: the address of the latest one, if it has not waited since.
    static LATEST: Cell<Option<usize>> = const { Cell::new(None) };
}

/// While it lives, each wait of this thread without a timeout ends once at once.
pub(crate) struct EarlyWaking(());

impl EarlyWaking {
    pub(crate) fn begin() -> Self {
        LATEST.set(Some(0));
        Self(())
    }
}

impl Drop for EarlyWaking {
    fn drop(&mut self) {
        LATEST.set(None);
    }
}

/// Whether the wait that begins at this address is to end so.
pub(super) fn is_due(address: usize) -> bool {
    let Some(latest) = LATEST.get() else { return false };
    LATEST.set(Some(if latest == address { 0 } else { address }));
    latest != address
}
