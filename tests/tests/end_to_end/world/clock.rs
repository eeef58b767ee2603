use crate::harness::planted;
use autotest::prelude::*;
use std::collections::BTreeMap;
use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

const TERM: Duration = Duration::from_secs(60);
/// 29 February 2032, in days since 1970.
const LEAP_DAY: u64 = 22_704;
const HOUR: Duration = Duration::from_secs(3600);

#[derive(Debug, Default)]
pub struct Lease {
    ends: Option<Instant>,
    holders: u32,
}

#[autotest(cases = 50, steps = 8)]
#[invariant(|lease| lease.holders <= 1, name = "has_one_holder")]
#[invariant(|lease| lease.holders <= 1, name = "on_the_real_clock", simulate = false)]
impl Lease {
    pub fn acquire(&mut self) {
        if self.ends.is_none_or(|ends| ends <= Instant::now()) {
            self.holders = if planted("keeps the old holder") { self.holders + 1 } else { 1 };
            self.ends = Some(Instant::now() + TERM);
        }
    }
}

#[test]
fn waits_become_steps_once_the_code_reads_the_clock() {
    let law = law!(lease_has_one_holder).plant("keeps the old holder");
    let report = law.fails("Invariant failed.");
    report.calls(&["acquire()", "wait 1m", "acquire()"]);
    law.replaying(report.token()).fails("Invariant failed.");
}

#[test]
fn without_a_world_the_clock_is_real_and_a_token_that_needs_one_says_so() {
    law!(lease_on_the_real_clock).plant("keeps the old holder").passes();
    let law = law!(lease_has_one_holder).plant("keeps the old holder");
    let token = law.fails("Invariant failed.").token().to_owned();
    law.set("AUTOTEST_SIMULATE", " Off ").replaying(&token).passes().says("it needs a world");
}

#[test]
fn a_bad_value_of_the_variable_is_named() {
    law!(lease_has_one_holder)
        .set("AUTOTEST_SIMULATE", "maybe")
        .fails("This law cannot run.")
        .says("AUTOTEST_SIMULATE");
}

fn since_1970() -> Duration {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap()
}

#[property(cases = 50)]
fn the_next_day_is_known(_any: bool) -> bool {
    let today = since_1970().as_secs() / 86_400;
    !(planted("is always wrong") || (planted("lacks leap days") && today == LEAP_DAY))
}

#[test]
fn a_function_is_called_on_the_first_date_and_on_later_ones() {
    // Tokens depend on the first.
    let law = law!(the_next_day_is_known);
    law.clone().plant("is always wrong").fails("Property failed.").says("Date 2032-01-15T12:00:00Z");
    let law = law.plant("lacks leap days");
    let report = law.fails("Property failed.");
    law.replaying(report.token()).fails("Property failed.").says("Date 2032-02-29T");
}

#[derive(Debug, Default, Clone, PartialEq)]
pub struct Holds {
    ends: BTreeMap<u8, Instant>,
    paid: Vec<(u8, u64)>,
}

#[autotest(cases = 200, steps = 8)]
impl Holds {
    #[idempotent(|holds| holds.live())]
    pub fn hold(&mut self, #[with(0..3)] seat: u8) {
        self.ends.insert(seat, Instant::now() + TERM);
    }

    #[idempotent]
    #[conserves(|holds| holds.live())]
    pub fn sweep(&mut self) {
        self.ends.retain(|_, ends| *ends > Instant::now());
    }

    #[idempotent]
    pub fn pay(&mut self, #[with(0..3)] order: u8) {
        let now = since_1970().as_secs();
        let window = if planted("forgets at once") { 1 } else { 86_400 };
        if !self.paid.iter().any(|&(other, at)| other == order && now - at <= window) {
            self.paid.push((order, now));
        } else if planted("stamps again") {
            self.paid.iter_mut().filter(|paid| paid.0 == order).for_each(|paid| paid.1 = now);
        }
    }

    fn live(&self) -> usize {
        let now = Instant::now();
        self.ends.values().filter(|ends| **ends > now).count()
    }
}

#[derive(Debug, Default)]
pub struct Timer(Option<Instant>);

#[autotest(cases = 200)]
impl Timer {
    pub fn start(&mut self) {
        self.0 = Some(Instant::now() + TERM);
    }

    #[never_panics]
    pub fn left(&mut self) -> Option<Duration> {
        let now = Instant::now();
        let ends = self.0.filter(|ends| *ends > now)?;
        Some(ends.checked_duration_since(if planted("reads twice") { Instant::now() } else { now }).unwrap())
    }
}

#[test]
fn a_deadline_falls_inside_a_call() {
    let report = law!(timer_left_never_panics).plant("reads twice").fails("A call panicked.");
    report.calls(&["start()", "wait 59s 999ms", "left()"]).says("which the token holds");
}

#[test]
fn a_retry_comes_some_seconds_later() {
    law!(holds_pay_idempotent).plant("forgets at once").fails("Idempotency failed.").says("2s later");
    law!(holds_pay_idempotent).plant("stamps again").fails("Idempotency failed.").says("1s later");
}

#[property(cases = 20)]
fn sleeps_and_timeouts_move_every_clock(#[with(1..=100)] hours: u32) -> bool {
    let (start, date) = (Instant::now(), since_1970());
    let (_sender, inbox) = mpsc::channel::<()>();
    thread::sleep(HOUR * hours);
    inbox.recv_timeout(HOUR).unwrap_err();
    [start.elapsed(), since_1970() - date].iter().all(|passed| passed.as_secs() == 3600 * u64::from(hours + 1))
}

#[property(runtime = tokio, cases = 20)]
async fn tokio_and_the_system_agree(#[with(1..=100)] hours: u32) -> bool {
    let (system, tokio) = (Instant::now(), tokio::time::Instant::now());
    tokio::time::sleep(HOUR * hours).await;
    thread::sleep(HOUR);
    [system.elapsed(), tokio.elapsed()].iter().all(|passed| passed.as_secs() == 3600 * u64::from(hours + 1))
}

#[property(cases = 5)]
fn a_loop_that_watches_the_clock_ends(#[with(1..=60)] seconds: u64) -> bool {
    let start = Instant::now();
    let is_moving = Instant::now() > start;
    while start.elapsed().as_secs() < seconds {}
    is_moving
}

#[derive(Debug, Default)]
pub struct Quota {
    day: u64,
    used: u32,
    is_stale: bool,
}

#[autotest(cases = 50, steps = 8)]
#[invariant(|quota| !quota.is_stale, name = "is_by_the_day")]
impl Quota {
    pub fn spend(&mut self) {
        let now = since_1970().as_secs();
        let today = now / 86_400;
        let is_at_midnight = now.is_multiple_of(86_400);
        if self.day != today && !(planted("misses midnight") && is_at_midnight) {
            (self.day, self.used) = (today, 0);
        }
        self.used += 1;
        self.is_stale = self.day != today;
    }
}

#[test]
fn waits_aim_at_midnight() {
    law!(quota_is_by_the_day).plant("misses midnight").fails("Invariant failed.").calls(&["wait 12h", "spend()"]);
}

#[derive(Debug, Clone)]
pub enum Event {
    Set,
    Rang,
}

#[derive(Debug, Default)]
pub struct Alarm(std::sync::Arc<Mutex<Vec<Event>>>);

#[autotest(events = |alarm| alarm.0.lock().unwrap().clone(), cases = 20, steps = 3)]
#[within("1m", Event::Set => Event::Rang, name = "rings")]
#[eventually(Event::Set => Event::Rang, name = "rings_in_the_end")]
impl Alarm {
    pub fn doze(&mut self) {
        thread::sleep(TERM + TERM);
    }

    pub fn set(&mut self) {
        let log = self.0.clone();
        log.lock().unwrap().push(Event::Set);
        thread::spawn(move || {
            thread::sleep(TERM + Duration::from_millis(planted("is late").into()));
            log.lock().unwrap().push(Event::Rang);
        });
    }
}

#[test]
fn a_deadline_needs_no_other_clock_and_is_exact() {
    law!(alarm_rings).plant("is late").fails("Temporal failed.").calls(&["set()"]);
}

/// Refuses to go back, as a generator of ordered ids does.
fn stamp() -> Duration {
    static LATEST: Mutex<Duration> = Mutex::new(Duration::ZERO);
    let now = since_1970();
    let latest = std::mem::replace(&mut *LATEST.lock().unwrap(), now);
    assert!(now >= latest, "the clock went back");
    now
}

#[derive(Debug, Default)]
pub struct Stamps(Vec<Duration>);

#[autotest(cases = 30, steps = 6)]
#[invariant(|stamps| stamps.0.is_sorted(), name = "rise")]
impl Stamps {
    pub fn add(&mut self) {
        let at = if planted("puts the third first") && self.0.len() == 2 { 0 } else { self.0.len() };
        self.0.insert(at, stamp());
    }
}

#[test]
fn a_static_that_remembers_the_time_hides_no_bug() {
    law!(stamps_rise).plant("puts the third first").fails("Invariant failed.").calls(&["add()"; 3]);
}

/// Measures a counter against the clock at its first use, as the crate of this name does.
mod quanta {
    pub fn calibrate() {
        let start = std::time::Instant::now();
        while start.elapsed().as_millis() < 5 {}
    }
}

#[property(cases = 3)]
fn a_counter_of_the_processor_is_left_alone(_any: bool) -> bool {
    planted("uses quanta").then(quanta::calibrate);
    !planted("uses quanta") || since_1970().as_secs() != 1_957_780_800
}

#[test]
fn a_law_on_quanta_runs_on_the_real_clock_and_says_so() {
    let law = law!(a_counter_of_the_processor_is_left_alone).unset("AUTOTEST_CASES");
    law.plant("uses quanta").passes().says("it ran on the real clock").says("MonotonicClock");
}

#[derive(Debug, Default)]
pub struct Serials(u128);

#[autotest(cases = 30, steps = 6)]
impl Serials {
    /// Waits for a millisecond that no serial has had.
    #[monotonic(|serials| serials.0, strict)]
    pub fn issue(&mut self) {
        static LATEST: Mutex<u128> = Mutex::new(0);
        let mut latest = LATEST.lock().unwrap();
        while since_1970().as_millis() <= *latest {
            thread::sleep(Duration::from_millis(1));
        }
        *latest = since_1970().as_millis();
        self.0 = *latest;
    }
}

#[derive(Debug, Default, Clone, PartialEq)]
pub struct Stamped {
    times: BTreeMap<u8, u64>,
    total: u32,
}

#[autotest(cases = 30, steps = 6)]
impl Stamped {
    #[confluent]
    pub fn add(&mut self, #[with(0..4)] key: u8) {
        thread::sleep(Duration::from_secs(2));
        self.times.insert(key, since_1970().as_secs());
        self.total = u32::from(key) + if planted("doubles") { 2 * self.total } else { self.total };
    }
}

#[test]
fn times_are_noise_where_calls_sleep() {
    law!(stamped_add_confluent).plant("doubles").fails("Confluence failed.").says("<noise>");
}

#[derive(Debug, Default)]
pub struct Oven {
    ends: Option<Instant>,
    log: Vec<Event>,
}

#[autotest(events = |oven| &oven.log, cases = 30, steps = 6)]
#[within("1m", Event::Set => Event::Rang, name = "has_one_time_for_both_clocks")]
impl Oven {
    pub fn set(&mut self) {
        self.ends.get_or_insert(Instant::now() + TERM);
        self.log.push(Event::Set);
    }

    #[autotest(clock)]
    pub fn tick(&mut self, _: Duration) {
        self.log.extend(self.ends.take_if(|ends| *ends <= Instant::now()).map(|_| Event::Rang));
    }
}

fn days(days: u64) -> Duration {
    Duration::from_secs(days * 86_400)
}

/// A trial ends on its 47th day.
fn is_last_day(age: Duration) -> bool {
    (days(46)..days(47)).contains(&age)
}

#[derive(Debug, Default)]
pub struct Trial(Option<Instant>);

#[autotest(cases = 20, steps = 4)]
impl Trial {
    #[never_panics]
    pub fn open(&mut self) {
        assert!(!(is_last_day(self.0.get_or_insert_with(Instant::now).elapsed()) && planted("trips")));
    }
}

#[test]
fn waits_aim_at_a_duration_that_a_helper_spells_with_its_unit() {
    law!(trial_open_never_panics).plant("trips").fails("A call panicked.").calls(&["open()", "wait 46days", "open()"]);
}

#[derive(Debug, Default)]
pub struct Memo(u64);

#[autotest(cases = 50)]
#[invariant(|memo| memo.0 <= 60, name = "is_fresh")]
impl Memo {
    /// Notes the age of a value that a static keeps for a minute.
    pub fn read(&mut self) {
        static LOADED: Mutex<Option<Instant>> = Mutex::new(None);
        let mut loaded = LOADED.lock().unwrap();
        let loaded = loaded.get_or_insert(Instant::now());
        self.0 = loaded.elapsed().as_secs();
        if self.0 > 60 + u64::from(planted("keeps it too long")) {
            (*loaded, self.0) = (Instant::now(), 0);
        }
    }
}

#[test]
fn a_static_that_has_kept_a_late_time_hides_no_bug() {
    for law in law!(memo_is_fresh).plant("keeps it too long").under_seeds(4) {
        law.fails("Invariant failed.");
    }
}
