//! tokio 1.53.2: a semaphore loses permits if it is closed while a waiter is polled again
//!
//! Fixed in 1.55.0, which gives them back. Its changelog: "restore permits when `Semaphore::close` races with polling an
//! acquire future".

use std::pin::pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Waker};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

const PERMITS: usize = 10;

#[derive(Debug)]
pub struct Pool {
    semaphore: Arc<Semaphore>,
    held: Mutex<Vec<OwnedSemaphorePermit>>,
}

impl Default for Pool {
    fn default() -> Self {
        Self { semaphore: Arc::new(Semaphore::new(PERMITS)), held: Mutex::default() }
    }
}

#[cfg_attr(feature = "autotest", autotest::autotest(concurrent))]
#[cfg_attr(feature = "autotest", invariant(Self::holds, name = "by_autotest"))]
impl Pool {
    pub fn take(&self, count: u8) {
        let permits = self.semaphore.clone().try_acquire_many_owned(count.into());
        self.held.lock().unwrap().extend(permits);
    }

    pub fn give_back(&self) {
        self.held.lock().unwrap().pop();
    }

    /// Waits for two polls at most, as under a timeout, and keeps nothing.
    pub fn borrow(&self, count: u8) {
        let mut permits = pin!(self.semaphore.acquire_many(count.into()));
        (0..2).any(|_| permits.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_ready());
    }

    pub fn close(&self) {
        self.semaphore.close();
    }

    fn holds(&self) -> bool {
        let held: usize = self.held.lock().unwrap().iter().map(OwnedSemaphorePermit::num_permits).sum();
        held + self.semaphore.available_permits() == PERMITS
    }
}

#[cfg(feature = "stress")]
#[test]
fn by_stress() {
    use crate::peers::stress::{repeat, together};
    repeat(|| {
        let pool = Pool::default();
        pool.take(10);
        together([&|| pool.borrow(1), &|| pool.give_back(), &|| pool.close()]);
        pool.holds()
    });
}
