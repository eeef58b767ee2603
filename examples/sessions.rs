//! A store of sessions with random ids, an expiry on the system's clock, and a thread that sweeps it. Nothing is faked.
//!
//! Run it with `cargo test --example sessions --features ids-and-dates -- --nocapture`.

use autotest::prelude::*;
use chrono::{DateTime, TimeDelta, Utc};
use std::collections::HashMap;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;
use uuid::Uuid;

const LIFETIME: TimeDelta = TimeDelta::minutes(30);
const SWEEP_EVERY: Duration = Duration::from_secs(600);

type Expiries = HashMap<Uuid, DateTime<Utc>>;

/// With `CHECKS`, it has the fix.
#[derive(Debug)]
pub struct Sessions<const CHECKS: bool> {
    expiries: Arc<Mutex<Expiries>>,
    /// Dropping it stops the sweeper.
    _stop: mpsc::Sender<()>,
}

impl<const CHECKS: bool> Default for Sessions<CHECKS> {
    fn default() -> Self {
        let (expiries, (stop, stopped)) = (Arc::<Mutex<Expiries>>::default(), mpsc::channel());
        let shared = Arc::clone(&expiries);
        thread::spawn(move || {
            while stopped.recv_timeout(SWEEP_EVERY) == Err(RecvTimeoutError::Timeout) {
                shared.lock().unwrap().retain(|_, expiry| *expiry > Utc::now());
            }
        });
        Self { expiries, _stop: stop }
    }
}

impl<const CHECKS: bool> Sessions<CHECKS> {
    fn open(&self) -> Uuid {
        let id = Uuid::new_v4();
        self.expiries.lock().unwrap().insert(id, Utc::now() + LIFETIME);
        id
    }

    /// Extends a session, and gives the time that it had left.
    fn extend(&self, id: Uuid) -> Option<TimeDelta> {
        let (now, mut expiries) = (Utc::now(), self.expiries.lock().unwrap());
        // The bug: a session that has expired is still there until the next sweep.
        let expiry = expiries.get_mut(&id).filter(|expiry| **expiry > now || !CHECKS)?;
        Some(std::mem::replace(expiry, now + LIFETIME) - now)
    }

    /// For how long the oldest session has been expired.
    pub fn most_overdue(&self) -> TimeDelta {
        self.expiries.lock().unwrap().values().map(|expiry| Utc::now() - expiry).max().unwrap_or_default()
    }
}

#[autotest]
impl Sessions<false> {
    pub fn log_in(&mut self) -> Uuid {
        self.open()
    }

    #[ensures(should_fail, name = "stay_expired", |_, _, left| left.is_none_or(|left| left > TimeDelta::zero()))]
    pub fn visit(&mut self, id: Uuid) -> Option<TimeDelta> {
        self.extend(id)
    }
}

#[autotest(cases = 200, steps = 12)]
#[invariant(|sessions| sessions.most_overdue().num_minutes() <= 10, name = "are_swept")]
impl Sessions<true> {
    pub fn log_in(&mut self) -> Uuid {
        self.open()
    }

    #[ensures(name = "stay_expired", |_, _, left| left.is_none_or(|left| left > TimeDelta::zero()))]
    pub fn visit(&mut self, id: Uuid) -> Option<TimeDelta> {
        self.extend(id)
    }
}

fn main() {
    println!("This example is its tests: cargo test --example sessions --features ids-and-dates -- --nocapture");
}
