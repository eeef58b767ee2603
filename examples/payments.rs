//! A payments service on tokio, with a gateway, a store and an outbox. Two bugs show only under faults.
//!
//! Run it with `cargo test --example payments -- --nocapture`.

use autotest::prelude::*;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::{Arc, Mutex};
use std::time::Duration;

#[derive(Debug, PartialEq)]
pub enum Error {
    Timeout,
    Store,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Event {
    Paid(u8),
    Announced(u8),
}

/// All that outlives the process, in fakes.
#[derive(Debug, Default)]
pub struct World {
    /// The gateway charges once for each key.
    charges: Mutex<BTreeMap<String, u32>>,
    attempts: Mutex<u32>,
    paid: Mutex<BTreeSet<u8>>,
    outbox: Mutex<VecDeque<u8>>,
    log: Mutex<Vec<Event>>,
}

#[may_fail(Error::Timeout)]
impl World {
    async fn charge(&self, key: String, cents: u32) -> Result<(), Error> {
        self.charges.lock().unwrap().entry(key).or_insert(cents);
        Ok(())
    }

    async fn announce(&self, order: u8) -> Result<(), Error> {
        self.log.lock().unwrap().push(Event::Announced(order));
        Ok(())
    }
}

#[may_fail(Error::Store, cleanly)]
impl World {
    async fn next_attempt(&self) -> Result<u32, Error> {
        let mut attempts = self.attempts.lock().unwrap();
        *attempts += 1;
        Ok(*attempts)
    }

    async fn is_paid(&self, order: u8) -> Result<bool, Error> {
        Ok(self.paid.lock().unwrap().contains(&order))
    }

    /// One transaction marks the order and puts it in the outbox.
    async fn mark_paid(&self, order: u8) -> Result<(), Error> {
        self.paid.lock().unwrap().insert(order);
        self.outbox.lock().unwrap().push_back(order);
        self.log.lock().unwrap().push(Event::Paid(order));
        Ok(())
    }
}

#[cfg(test)]
impl World {
    fn charged(&self) -> u32 {
        self.charges.lock().unwrap().values().sum()
    }

    fn events(&self) -> Vec<Event> {
        self.log.lock().unwrap().clone()
    }
}

/// With `FIXED`, it has neither bug.
#[derive(Debug)]
pub struct Service<const FIXED: bool> {
    world: Arc<World>,
}

#[interruptible]
impl<const FIXED: bool> Service<FIXED> {
    fn start(world: Arc<World>) -> Self {
        tokio::spawn(Self::relay(world.clone()));
        Self { world }
    }

    async fn take_payment(&self, order: u8, cents: u32) -> Result<(), Error> {
        if self.world.is_paid(order).await? {
            return Ok(());
        }
        // The first bug: a key for each attempt lets the retry of a timeout charge again.
        let key = if FIXED { format!("order {order}") } else { format!("try {}", self.world.next_attempt().await?) };
        self.world.charge(key, cents).await?;
        self.world.mark_paid(order).await
    }

    async fn relay(world: Arc<World>) {
        loop {
            let next = world.outbox.lock().unwrap().front().copied();
            // The second bug: the entry goes even if the broker did not take it.
            if let Some(order) = next
                && (world.announce(order).await.is_ok() || !FIXED)
            {
                world.outbox.lock().unwrap().pop_front();
            } else {
                tokio::time::sleep(Duration::from_secs(300)).await;
            }
        }
    }
}

#[autotest(runtime = tokio, events = |s| s.world.events(), view = |s| s.world.charged(), cases = 100, steps = 8)]
#[eventually(Event::Paid(order) => Event::Announced(order), should_fail, name = "announces")]
impl Service<false> {
    pub fn open() -> Self {
        Self::start(Arc::default())
    }

    #[idempotent(should_fail)]
    pub async fn pay(&self, order: u8, #[with(1..=500)] cents: u32) -> Result<(), Error> {
        self.take_payment(order, cents).await
    }
}

#[autotest(runtime = tokio, events = |s| s.world.events(), view = |s| s.world.charged(), cases = 100, steps = 8)]
#[eventually(Event::Paid(order) => Event::Announced(order), name = "announces")]
impl Service<true> {
    pub fn open() -> Self {
        Self::start(Arc::default())
    }

    #[autotest(restart)]
    pub fn reboot(self) -> Self {
        Self::start(self.world)
    }

    #[autotest(cancel)]
    #[idempotent]
    pub async fn pay(&self, order: u8, #[with(1..=500)] cents: u32) -> Result<(), Error> {
        self.take_payment(order, cents).await
    }
}

fn main() {
    println!("This example is its tests: cargo test --example payments -- --nocapture");
}
