//! A crash unwinds, and the code must not take that for more or less than the death of its process.

use crate::harness::planted;
use autotest::prelude::*;
use std::cell::{Cell, LazyCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, Once, OnceLock, RwLock};
use std::time::Duration;
use std::{fmt, thread};

#[derive(Debug, Default)]
struct Totals {
    debits: u32,
    credits: u32,
    posted: u32,
}

/// Commits when it is dropped, unless the thread is panicking.
struct Batch<'a>(&'a mut Totals, u32, u32);

impl Drop for Batch<'_> {
    fn drop(&mut self) {
        if !thread::panicking() {
            self.0.debits += self.1;
            self.0.credits += self.2;
        }
    }
}

static AUDIT: Mutex<()> = Mutex::new(());

fn journal() -> MutexGuard<'static, ()> {
    static JOURNAL: Mutex<()> = Mutex::new(());
    JOURNAL.lock().unwrap()
}

fn index() -> &'static RwLock<()> {
    static INDEX: RwLock<()> = RwLock::new(());
    &INDEX
}

#[derive(Debug, Default)]
struct Books {
    totals: Mutex<Totals>,
    lines: u32,
}

#[autotest(cases = 100, steps = 8)]
#[invariant(|b| { let it = b.totals.lock().unwrap(); it.posted <= it.debits && it.debits == it.credits }, name = "balance")]
impl Books {
    #[autotest(restart)]
    fn reopen(&mut self) {}

    fn post(&mut self) {
        let _audit = AUDIT.lock().unwrap();
        let _journal = journal();
        let _index = index().write().unwrap();
        let mut totals = self.totals.lock().unwrap();
        assert!(!thread::panicking());
        let mut batch = Batch(&mut totals, 0, 0);
        batch.1 += 1;
        if planted("commits twice") {
            drop(batch);
            batch = Batch(&mut totals, 0, 0);
        }
        batch.2 += 1;
        drop(batch);
        totals.posted += 1;
        self.lines += 1;
    }
}

#[test]
fn code_sees_no_panic_until_it_crashes_and_its_locks_are_not_poisoned() {
    law!(books_balance).passes().says("`post` crashed");
    law!(books_balance).plant("commits twice").fails("Invariant failed.").calls(&["post()"]).says("crashed in `post`");
}

#[derive(Debug, Default)]
struct Pair(u32, u32);

/// Its `Debug` does not show that it is poisoned.
#[derive(Default)]
struct Hidden(Mutex<Pair>);

impl fmt::Debug for Hidden {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Hidden")
    }
}

fn guard_of(pair: &Mutex<Pair>) -> MutexGuard<'_, Pair> {
    pair.lock().unwrap()
}

#[derive(Debug, Default)]
struct Vault {
    shown: Mutex<Pair>,
    hidden: Hidden,
}

#[autotest(cases = 100, steps = 8)]
#[invariant(|v| !v.shown.is_poisoned() && { let pair = guard_of(&v.hidden.0); pair.0 == pair.1 }, name = "is_even")]
impl Vault {
    #[autotest(restart)]
    fn reopen(&mut self) {
        if !planted("recovers nothing") {
            let mut pair = guard_of(&self.hidden.0);
            pair.1 = pair.0;
        }
    }

    fn show(&mut self, count: bool) {
        if count {
            let mut pair = guard_of(&self.shown);
            pair.0 += 1;
            pair.1 += 1;
        }
    }

    fn hide(&mut self) {
        let mut pair = guard_of(&self.hidden.0);
        pair.0 += 1;
        pair.1 += 1;
    }
}

#[test]
fn a_lock_that_code_without_points_takes_is_not_poisoned_either() {
    law!(vault_is_even).passes().says("`show` crashed").says("`hide` crashed");
    let law = law!(vault_is_even).plant("recovers nothing");
    let report = law.fails("Invariant failed.");
    report.calls(&["hide()"]).lacks("PoisonError");
    law.replaying(report.token()).fails("Invariant failed.").says("crashed in `hide`").lacks("PoisonError");
}

#[interruptible]
fn load(size: usize) -> Vec<usize> {
    let mut table = Vec::new();
    for entry in 0..size {
        table.push(entry);
    }
    table
}

/// Many, so that some are first used by a call that is to crash.
static TABLES: [LazyLock<Vec<usize>>; 64] = [const { LazyLock::new(|| load(3)) }; 64];
static SETUPS: [Once; 64] = [const { Once::new() }; 64];

thread_local!(static CACHES: [LazyCell<Vec<usize>>; 64] = const { [const { LazyCell::new(|| load(3)) }; 64] });

#[derive(Debug, Default)]
struct Router {
    schema: OnceLock<()>,
    tables: u32,
    indexes: u32,
}

#[autotest(cases = 300, steps = 8)]
#[invariant(|r| r.tables == r.indexes, name = "is_migrated_whole")]
impl Router {
    #[autotest(restart)]
    fn reopen(&mut self) {
        if !planted("recovers nothing") {
            self.tables = self.indexes;
        }
    }

    fn route(&mut self, #[with(0..64_usize)] at: usize) -> usize {
        SETUPS[at].call_once(|| drop(load(2)));
        TABLES[at].len() + CACHES.with(|caches| caches[at].len()) + load(1).len()
    }

    fn migrate(&mut self) {
        self.schema.get_or_init(|| {
            self.tables += 1;
            self.indexes += 1;
        });
    }
}

#[test]
fn a_crash_spares_the_initialiser_of_a_static_and_not_that_of_a_field() {
    law!(router_is_migrated_whole).passes().says("`load` crashed");
    law!(router_is_migrated_whole).plant("recovers nothing").fails("Invariant failed.").calls(&["migrate()"]);
}

fn supervise(dead_letters: &mut u32, job: impl FnOnce()) {
    let payload = catch_unwind(AssertUnwindSafe(job)).err();
    let has_failed = payload.is_some();
    let _kept = payload.filter(|_| planted("keeps the payload"));
    *dead_letters += u32::from(has_failed);
}

#[derive(Debug, Default)]
struct Worker {
    begun: u32,
    done: u32,
    dead_letters: u32,
}

#[autotest(cases = 100, steps = 8)]
#[invariant(|w| w.dead_letters == 0 && w.begun == w.done, name = "loses_no_job")]
impl Worker {
    #[autotest(restart)]
    fn reopen(&mut self) {
        if !planted("recovers nothing") {
            self.begun = self.done;
        }
    }

    fn run(&mut self) {
        match catch_unwind(AssertUnwindSafe(|| self.work())) {
            Ok(()) => {}
            Err(_payload) => self.dead_letters += 1,
        }
    }

    fn delegate(&mut self) {
        supervise(&mut self.dead_letters, || {
            self.begun += 1;
            self.done += 1;
        });
    }

    #[autotest(skip)]
    fn work(&mut self) {
        self.begun += 1;
        self.done += 1;
    }
}

#[test]
fn code_that_catches_a_crash_does_not_go_on() {
    law!(worker_loses_no_job).passes().says("`work` crashed").says("`delegate` crashed");
    law!(worker_loses_no_job).plant("recovers nothing").fails("Invariant failed.").says("dead_letters: 0");
    law!(worker_loses_no_job).plant("keeps the payload").fails("Invariant failed.").says("Code without points caught");
}

#[derive(Debug, Default)]
struct Locks {
    is_held: Cell<bool>,
}

#[may_fail((), cleanly)]
impl Locks {
    fn set(&self, is_held: bool) -> Result<(), ()> {
        self.is_held.set(is_held);
        Ok(())
    }

    fn owner(&self) -> Result<&str, ()> {
        Ok("us")
    }
}

struct Lease<'a>(&'a Locks);

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        while self.0.owner().is_err() {}
        while self.0.set(false).is_err() {}
    }
}

#[derive(Debug, Default)]
struct Job {
    locks: Locks,
    runs: u32,
}

#[autotest(cases = 100, steps = 8)]
#[invariant(|j| !j.locks.is_held.get(), name = "lets_go")]
impl Job {
    #[autotest(restart)]
    fn reopen(&mut self) {
        if !planted("trusts a destructor") {
            self.locks.set(false).unwrap();
        }
    }

    fn run(&mut self) -> Result<(), ()> {
        let _lease = Lease(&self.locks);
        self.locks.is_held.set(true);
        self.runs += 1;
        Ok(())
    }
}

#[test]
fn a_destructor_that_retries_after_a_crash_ends_and_mends_nothing() {
    law!(job_lets_go).passes().says("a destructor kept on retrying `owner`").lacks("retrying `set`");
    let report = law!(job_lets_go).plant("trusts a destructor").fails("Invariant failed.");
    report.calls(&["run()"]).says("crashed in `run`");
}

#[derive(Debug, Default)]
struct Branch {
    totals: Arc<Mutex<Totals>>,
}

/// A [`Batch`] that a future can hold.
struct SharedBatch(Arc<Mutex<Totals>>, u32, u32);

impl Drop for SharedBatch {
    fn drop(&mut self) {
        drop(Batch(&mut self.0.lock().unwrap(), self.1, self.2));
    }
}

#[interruptible]
async fn post_slowly(totals: Arc<Mutex<Totals>>) {
    let mut batch = SharedBatch(totals, 1, 0);
    tokio::time::sleep(Duration::from_secs(1)).await;
    batch.2 += 1;
    drop(batch);
}

#[autotest(runtime = tokio, cases = 60, steps = 6)]
#[invariant(|b| { let it = b.totals.lock().unwrap(); it.debits == it.credits }, name = "balances")]
impl Branch {
    #[autotest(restart)]
    fn reopen(&mut self) {}

    async fn post(&mut self) {
        tokio::spawn(post_slowly(self.totals.clone()));
        post_slowly(self.totals.clone()).await;
        tokio::spawn(post_slowly(self.totals.clone()));
    }
}

#[test]
fn the_futures_that_a_crash_or_a_restart_ends_commit_nothing() {
    law!(branch_balances).passes().says("`post_slowly` crashed");
}
