//! A limiter on std's locks, with a race that needs two first requests from one client at once.
//!
//! Run it with `cargo test --example rate_limiter -- --nocapture`.

use autotest::prelude::*;
use std::collections::BTreeMap;
use std::sync::RwLock;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

const LIMIT: u32 = 3;

/// With `RECHECKS`, it has the fix.
#[derive(Debug, Default)]
pub struct Limiter<const RECHECKS: bool> {
    used: RwLock<BTreeMap<u8, AtomicU32>>,
}

#[interruptible]
impl<const RECHECKS: bool> Limiter<RECHECKS> {
    fn spend(used: &AtomicU32) -> Option<u32> {
        used.fetch_update(SeqCst, SeqCst, |used| (used < LIMIT).then_some(used + 1)).ok().map(|used| LIMIT - used - 1)
    }

    /// How many requests the client has left, if this one is allowed.
    pub fn request(&self, client: u8) -> Option<u32> {
        if let Some(used) = self.used.read().unwrap().get(&client) {
            return Self::spend(used);
        }
        let mut clients = self.used.write().unwrap();
        // The bug: another request may have added the client between the two locks.
        if !RECHECKS {
            clients.remove(&client);
        }
        Self::spend(clients.entry(client).or_default())
    }
}

#[autotest(cases = 200)]
#[linearizable(should_fail, name = "counts_every_request")]
impl Limiter<false> {
    pub fn allow(&self, client: u8) -> Option<u32> {
        self.request(client)
    }
}

#[autotest(cases = 200)]
#[linearizable(name = "counts_every_request")]
impl Limiter<true> {
    pub fn allow(&self, client: u8) -> Option<u32> {
        self.request(client)
    }
}

fn main() {
    println!("This example is its tests: cargo test --example rate_limiter -- --nocapture");
}
