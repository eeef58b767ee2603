use super::{Id, fresh_id};
use crate::harness::planted;
use autotest::prelude::*;
use std::cell::Cell;
use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

#[derive(Debug, Default)]
pub struct Guests {
    names: Mutex<HashSet<u8>>,
}

#[autotest(cases = 60, steps = 8)]
#[linearizable(name = "are_admitted_once")]
impl Guests {
    pub fn admit(&self, #[with(0..4)] name: u8) -> Result<Id, String> {
        let was_new = !self.names.lock().unwrap().contains(&name);
        let is_new = self.names.lock().unwrap().insert(name);
        if is_new || (was_new && planted("checks first")) {
            return Ok(fresh_id());
        }
        Err(format!("request {} is for a known guest", fresh_id().0))
    }

    pub fn list(&self) -> Vec<u8> {
        self.names.lock().unwrap().iter().copied().collect()
    }
}

#[test]
fn a_race_is_found_beside_fresh_ids_and_a_hash_order() {
    let law = law!(guests_are_admitted_once).plant("checks first");
    let report = law.fails("Linearizability failed.");
    report.calls(&["admit(0)", "admit(0)"]);
    law.replaying(report.token()).fails("Linearizability failed.");
}

#[derive(Debug, Default)]
pub struct Mint {
    last: Mutex<(Option<Id>, u32)>,
}

#[autotest(cases = 30, steps = 6, view = |mint| if planted("shows the id") { fresh_id() } else { Id(mint.last.lock().unwrap().1.into()) })]
#[linearizable(name = "counts")]
impl Mint {
    pub fn issue(&self) -> Id {
        let mut last = self.last.lock().unwrap();
        *last = (Some(fresh_id()), last.1 + 1);
        last.0.unwrap()
    }
}

#[test]
fn results_and_a_state_that_are_all_noise_are_a_vacancy() {
    law!(mint_counts).plant("shows the id").is_vacuous().says("Id(<noise>)");
}

thread_local!(static NOW: Cell<Duration> = const { Cell::new(Duration::ZERO) });

#[derive(Debug, Default)]
pub struct Cooldown {
    until: Mutex<Duration>,
}

#[autotest(cases = 60, steps = 8)]
#[linearizable(name = "lets_one_in")]
impl Cooldown {
    pub fn enter(&self) -> bool {
        let mut until = self.until.lock().unwrap();
        if NOW.get() < *until {
            return false;
        }
        if planted("lets go") {
            drop(until);
            until = self.until.lock().unwrap();
        }
        *until = NOW.get() + Duration::from_secs(5);
        true
    }

    #[autotest(clock)]
    pub fn pass(&mut self, time: Duration) {
        NOW.set(NOW.get() + time);
    }
}

#[test]
fn calls_made_one_at_a_time_see_the_thread_locals_that_their_group_saw() {
    law!(cooldown_lets_one_in).plant("lets go").fails("Linearizability failed.").calls(&["enter()", "enter()"]);
}

#[derive(Debug, Default)]
pub struct Sessions {
    by_user: Mutex<[Option<Id>; 2]>,
}

#[autotest(cases = 60, steps = 6)]
#[linearizable(name = "are_shared")]
impl Sessions {
    pub fn session(&self, #[with(0..2)] user: usize) -> Id {
        let known = self.by_user.lock().unwrap()[user];
        let slot = &mut self.by_user.lock().unwrap()[user];
        *slot = if planted("checks first") { known } else { *slot };
        *slot.get_or_insert_with(fresh_id)
    }

    pub fn count(&self) -> usize {
        self.by_user.lock().unwrap().iter().flatten().count()
    }
}

#[test]
fn two_ids_where_there_should_be_one_are_no_noise() {
    let law = law!(sessions_are_shared).plant("checks first");
    let report = law.fails("Linearizability failed.");
    report.calls(&["session(0)", "session(0)"]);
    law.replaying(report.token()).fails("Linearizability failed.");
}

/// Which item `take` gives is noise, and now and then that changes what a later `give` returns.
#[derive(Debug, Default)]
pub struct Spares {
    free: Mutex<HashSet<u8>>,
}

#[autotest(cases = 200)]
#[linearizable(name = "are_taken_once")]
impl Spares {
    pub fn give(&self, #[with(0..6)] item: u8) -> bool {
        self.free.lock().unwrap().insert(item)
    }

    pub fn take(&self) -> Option<u8> {
        let mut free = self.free.lock().unwrap();
        let item = *free.iter().next()?;
        if planted("lets go") {
            drop(free);
            free = self.free.lock().unwrap();
        }
        free.remove(&item);
        Some(item)
    }
}

#[test]
fn a_race_is_found_beside_a_choice_by_hash_order() {
    law!(spares_are_taken_once).plant("lets go").fails("Linearizability failed.");
}

/// One raffle in four is closed. Its calls pass fewer points, so a rerun cannot follow them to show that as noise.
#[derive(Debug)]
pub struct Raffle {
    is_closed: bool,
    sold: AtomicU32,
}

#[autotest(cases = 60)]
#[linearizable(name = "sells_each_ticket_once")]
impl Raffle {
    pub fn new() -> Self {
        static MADE: AtomicU32 = AtomicU32::new(0);
        let draw = BuildHasherDefault::<DefaultHasher>::new().hash_one(MADE.fetch_add(1, Relaxed));
        Self { is_closed: draw.is_multiple_of(4), sold: AtomicU32::new(0) }
    }

    pub fn sell(&self) -> Option<u32> {
        if self.is_closed {
            return None;
        }
        let ticket = self.sold.load(Relaxed);
        if planted("counts late") {
            self.sold.store(ticket + 1, Relaxed);
            return Some(ticket);
        }
        Some(self.sold.fetch_add(1, Relaxed))
    }
}

#[test]
fn a_race_is_found_beside_noise_that_stops_reruns() {
    law!(raffle_sells_each_ticket_once).plant("counts late").fails("Linearizability failed.");
}
