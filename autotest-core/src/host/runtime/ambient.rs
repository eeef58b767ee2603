//! Questions to whichever tokio runtime is current.

/// Whether it has tasks that have not ended.
pub(crate) fn has_tasks() -> bool {
    #[cfg(feature = "tokio")]
    return tokio::runtime::Handle::try_current().is_ok_and(|handle| handle.metrics().num_alive_tasks() > 0);
    #[cfg(not(feature = "tokio"))]
    false
}

/// Has `work` find this runtime current, on whichever thread it runs.
pub(crate) fn carried<T>(work: impl FnOnce() -> T + Send) -> impl FnOnce() -> T + Send {
    #[cfg(feature = "tokio")]
    let handle = tokio::runtime::Handle::try_current().ok();
    move || {
        #[cfg(feature = "tokio")]
        let _current = handle.as_ref().map(tokio::runtime::Handle::enter);
        work()
    }
}
