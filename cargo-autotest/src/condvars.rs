//! Makes points of the operations on std's `Condvar`, whose atomics are in code that comes compiled.
//!
//! Without them nothing could come between the test of a condition and the wait, where a wake-up is lost.

/// The symbols' names differ from one compiler to the next, so they are read from the object of this.
pub const PROBE: &str =
    "pub fn probe(it: &std::sync::Condvar, guard: std::sync::MutexGuard<u8>, time: std::time::Duration) {
    it.notify_one();
    it.notify_all();
    drop(it.wait(guard).map(|guard| it.wait_timeout(guard, time)));
}";

/// What the runtime gains for each symbol. The linker sends the calls there.
pub const WRAPPER: &str = "\ncondvar_operation!(\"SYMBOL\");";

/// The symbols of std's own in the probe's `object`.
pub fn symbols_in(object: &[u8]) -> std::collections::BTreeSet<&str> {
    let endings = ["7Condvar4wait", "7Condvar12wait_timeout", "7Condvar10notify_one", "7Condvar10notify_all"];
    // Older compilers put a hash after the name.
    let is_wanted = |name: &&str| {
        let unhashed = name.rsplit_once("17h").filter(|_| name.starts_with("_ZN")).map_or(*name, |(start, _)| start);
        ["_RNvM", "_ZN3std"].iter().any(|start| name.starts_with(start))
            && endings.iter().any(|end| unhashed.ends_with(end))
    };
    object.split(|&byte| byte == 0).filter_map(|name| str::from_utf8(name).ok()).filter(is_wanted).collect()
}
