//! How `linearizable` reads, keeps and orders what calls return.

use crate::harness::planted;
use autotest::prelude::*;
use std::fmt;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

/// Its text shows what `==` ignores, and hides what `==` compares.
pub struct Secret {
    number: u32,
    peek: u32,
}

impl PartialEq for Secret {
    fn eq(&self, other: &Self) -> bool {
        self.number == other.number
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Secret({})", self.peek)
    }
}

#[derive(Debug, Default)]
pub struct Vault {
    next: AtomicU32,
    peeks: AtomicU32,
}

#[autotest(cases = 40, steps = 6, view = |_| ())]
#[linearizable(name = "tells_each_once")]
impl Vault {
    pub fn tell(&self) -> Result<Secret, std::io::Error> {
        if planted("loads then stores") {
            let number = self.next.load(SeqCst);
            self.next.store(number + 1, SeqCst);
            return Ok(Secret { number, peek: 0 });
        }
        let peek = self.peeks.load(SeqCst);
        self.peeks.store(peek + 1, SeqCst);
        Ok(Secret { number: self.next.fetch_add(1, SeqCst), peek })
    }
}

#[test]
fn results_are_compared_by_their_own_equality() {
    law!(vault_tells_each_once)
        .plant("loads then stores")
        .fails("Linearizability failed.")
        .calls(&["tell()", "tell()"]);
}

#[derive(Debug, Default)]
pub struct Register {
    value: Arc<Mutex<u32>>,
}

#[autotest(cases = 40, steps = 6)]
#[linearizable(name = "lends_its_value")]
impl Register {
    pub fn raise(&self) -> u32 {
        let mut value = self.value.lock().unwrap();
        let raised = *value + 1;
        if planted("lets go") {
            drop(value);
            value = self.value.lock().unwrap();
        }
        *value = raised;
        raised
    }

    /// Its text depends on who holds the lock.
    pub fn share(&self) -> Arc<Mutex<u32>> {
        self.value.clone()
    }

    /// Every other call waits for as long as this is held.
    pub fn lock(&self) -> MutexGuard<'_, u32> {
        self.value.lock().unwrap()
    }
}

#[test]
fn a_result_may_share_or_hold_a_lock() {
    law!(register_lends_its_value).plant("lets go").fails("Linearizability failed.").calls(&["raise()", "raise()"]);
}

#[derive(Debug, PartialEq)]
pub struct Permit(Taken);

#[derive(Default, Clone)]
pub struct Taken(Arc<AtomicU32>);

impl fmt::Debug for Taken {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("..")
    }
}

impl PartialEq for Taken {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        self.0.0.fetch_sub(1, SeqCst);
    }
}

#[derive(Debug, Default)]
pub struct Gate(Taken);

#[autotest(cases = 40, steps = 6)]
#[linearizable(name = "admits_one")]
impl Gate {
    pub fn try_enter(&self) -> Option<Permit> {
        if planted("checks first") && self.0.0.load(SeqCst) == 0 {
            self.0.0.fetch_add(1, SeqCst);
        } else {
            self.0.0.compare_exchange(0, 1, SeqCst, SeqCst).ok()?;
        }
        Some(Permit(self.0.clone()))
    }
}

#[derive(Debug, Default)]
pub struct SlowGate(Taken);

#[autotest(runtime = tokio, cases = 60, steps = 6)]
#[linearizable(name = "admits_one")]
impl SlowGate {
    pub async fn try_enter(&self, #[with(0..3)] delay: u64) -> Option<Permit> {
        tokio::time::sleep(Duration::from_millis(delay)).await;
        if planted("checks first") && self.0.0.load(SeqCst) == 0 {
            tokio::task::yield_now().await;
            self.0.0.fetch_add(1, SeqCst);
        } else {
            self.0.0.compare_exchange(0, 1, SeqCst, SeqCst).ok()?;
        }
        Some(Permit(self.0.clone()))
    }
}

#[test]
fn a_permit_is_held_until_the_other_calls_have_returned() {
    let report = law!(gate_admits_one).plant("checks first").fails("Linearizability failed.");
    report.calls(&["try_enter()", "try_enter()"]).says("call 3 -> None");
    law!(slow_gate_admits_one).plant("checks first").fails("Linearizability failed.");
}

#[derive(Debug, Default)]
pub struct Replicas {
    writer: Mutex<()>,
    first: AtomicU32,
    second: AtomicU32,
}

#[autotest(cases = 100)]
#[linearizable(name = "never_go_back")]
impl Replicas {
    pub fn publish(&self) {
        let _writer = self.writer.lock().unwrap();
        let version = self.first.fetch_add(1, SeqCst) + 1;
        self.second.store(version, SeqCst);
    }

    pub fn read(&self, from_second: bool) -> u32 {
        if from_second && planted("reads the copy") { &self.second } else { &self.first }.load(SeqCst)
    }
}

#[test]
fn a_call_that_began_after_another_had_returned_comes_after_it() {
    let law = law!(replicas_never_go_back).plant("reads the copy").set("AUTOTEST_CASES", "5000");
    law.fails("Linearizability failed.").says("read(true) -> 0").says("read(false) -> 1");
}

#[derive(Debug, Default)]
pub struct Tally {
    total: AtomicU32,
}

#[autotest(cases = 20, steps = 6)]
#[linearizable(name = "loses_nothing")]
impl Tally {
    pub fn add(&self, amount: u8) -> Result<u8, &'static str> {
        if planted("loads then stores") {
            let total = self.total.load(SeqCst);
            self.total.store(total + u32::from(amount), SeqCst);
        } else {
            self.total.fetch_add(amount.into(), SeqCst);
        }
        if amount == 0 { Err("nothing") } else { Ok(amount) }
    }
}

#[test]
fn the_text_of_the_state_counts_where_no_result_can_tell() {
    let law = law!(tally_loses_nothing).plant("loads then stores");
    let report = law.fails("Linearizability failed.");
    report.says("add(1)").says("leaving Tally { total:");
    law.replaying(report.token()).fails("Linearizability failed.");
    law!(tally_loses_nothing).replaying(report.token()).passes();
}

/// Its statistics are racy on purpose, and no result shows them.
#[derive(Debug, Default)]
pub struct Dispenser {
    next: AtomicU32,
    roughly: AtomicU32,
}

#[autotest(cases = 100, steps = 6)]
#[linearizable(name = "may_count_roughly")]
impl Dispenser {
    #[ensures(|old, new| new.next.load(SeqCst) > old.next.load(SeqCst))]
    pub fn take(&self) -> u32 {
        let roughly = self.roughly.load(SeqCst);
        self.roughly.store(roughly + 1, SeqCst);
        self.next.fetch_add(1, SeqCst)
    }
}

#[test]
fn a_law_that_judges_no_group_says_so() {
    law!(dispenser_take_ensures).passes().says("it judges lone calls only").says("#[linearizable]");
    law!(dispenser_may_count_roughly).passes().lacks("it judges lone calls only");
}
