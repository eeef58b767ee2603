//! The scheduler and the clock, called directly. There are no hooks here.

use super::clock::{Clock, Face};
use super::scheduler::{Scheduler, Waking};
use super::table::{Activity, Awaited, Part, ThreadId};
use super::{Jumps, Outset, Seed, Standstill, Stretch, World, calendar, lock};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

const SECOND: Duration = Duration::from_secs(1);
const DAY: Duration = Duration::from_secs(24 * 3600);

/// A case of its own, whose driver is the test's thread.
#[derive(Clone)]
struct Stage {
    scheduler: &'static Scheduler,
    driver: ThreadId,
    world: Arc<World>,
    log: Arc<Mutex<Vec<String>>>,
}

impl Stage {
    fn new() -> Self {
        let scheduler = Box::leak(Box::new(Scheduler::new()));
        let driver = scheduler.appoint_driver();
        Self { scheduler, driver, world: World::new(Seed::Passing(0)), log: Arc::default() }
    }

    fn spawn(&self, body: fn(&Self, ThreadId)) -> thread::JoinHandle<()> {
        let (stage, me) = (self.clone(), self.scheduler.table().add(Part::Code, Some(self.world.clone()), None));
        thread::spawn(move || {
            drop(stage.scheduler.check_in(me));
            body(&stage, me);
            stage.scheduler.table().remove(me);
        })
    }

    fn wait(&self, me: ThreadId, awaited: Awaited, timeout: Option<Duration>) -> Waking {
        let idle = |is_over: &dyn Fn() -> bool| self.scheduler.idle(me, &self.world, is_over);
        self.scheduler.wait(me, awaited, timeout.map(|time| (self.world.clone(), time)), || true, idle).unwrap()
    }

    fn note(&self, words: &str) {
        lock(&self.log).push(format!("{words} at {}", self.world.elapsed().as_secs()));
    }

    fn pass_time(&self, time: Option<Duration>) -> Standstill {
        let until = Stretch { time, is_done: &|| false, look: &mut |_| true };
        self.scheduler.pass_time(self.driver, &self.world, until, |work| work())
    }
}

#[test]
fn sleepers_wake_in_the_order_of_their_timers() {
    let stage = Stage::new();
    stage.spawn(|stage, me| (stage.wait(me, Awaited::Time, Some(DAY)), stage.note("late")).1);
    stage.spawn(|stage, me| (stage.wait(me, Awaited::Time, Some(SECOND)), stage.note("early")).1);
    assert_eq!(stage.wait(stage.driver, Awaited::Time, Some(2 * SECOND)), Waking::TimedOut);
    stage.note("driver");
    assert_eq!(stage.pass_time(Some(2 * DAY)), Standstill::Done);
    assert_eq!(*lock(&stage.log), ["early at 1", "driver at 2", "late at 86400"]);
    assert_eq!(stage.world.elapsed(), 2 * DAY);
}

#[test]
fn a_wake_up_comes_before_any_timeout() {
    let stage = Stage::new();
    stage.spawn(|stage, me| assert_eq!(stage.scheduler.table().wake_at(8, 1, 5, Some(me), true), 1));
    assert_eq!(stage.wait(stage.driver, Awaited::Word(8, 1), Some(SECOND)), Waking::Woken);
    assert_eq!(stage.world.elapsed(), Duration::ZERO);
}

#[test]
fn threads_that_all_wait_are_stuck_at_once_and_go_on_when_they_are_free() {
    let stage = Stage::new();
    let waiter = stage.spawn(|stage, me| (stage.wait(me, Awaited::Word(8, 1), None), stage.note("woken")).1);
    assert_eq!(stage.pass_time(None), Standstill::Stuck);
    stage.scheduler.table().end_case(|thread| thread.part == Part::Driver);
    assert_eq!(stage.scheduler.table().wake_at(8, 2, 1, None, true), 0, "the masks share no bit");
    assert_eq!(stage.scheduler.table().wake_at(8, 1, 1, None, true), 1);
    waiter.join().unwrap();
    assert_eq!(*lock(&stage.log), ["woken at 0"]);
}

#[test]
fn a_free_thread_that_a_later_case_wakes_takes_turns_on_its_clock() {
    let stage = Stage::new();
    stage.spawn(|stage, me| {
        stage.wait(me, Awaited::Word(8, 1), None);
        stage.wait(me, Awaited::Time, Some(DAY));
        stage.note("slept");
    });
    stage.pass_time(None);
    stage.scheduler.table().end_case(|thread| thread.part == Part::Driver);
    let later = Stage { world: World::new(Seed::Passing(1)), ..stage };
    later.scheduler.table().present = Some(later.world.clone());
    later.scheduler.table().wake_at(8, 1, 1, Some(later.driver), true);
    later.pass_time(None);
    assert_eq!((lock(&later.log).len(), later.world.elapsed()), (1, DAY));
}

#[test]
fn a_thread_that_loses_its_turn_before_it_wakes_gets_another() {
    let stage = Stage::new();
    let thread = stage.spawn(|stage, _| stage.note("ran"));
    thread::sleep(Duration::from_millis(20));
    let mut table = stage.scheduler.table();
    for _ in 0..2 {
        let holder = table.running.unwrap();
        table.change(holder, |it| it.activity = Activity::Astray);
        table.pass_the_turn();
    }
    drop(table);
    thread.join().unwrap();
    assert_eq!(*lock(&stage.log), ["ran at 0"]);
}

#[test]
fn a_driver_that_loses_its_turn_as_its_wait_ends_gets_another() {
    let Stage { scheduler, driver, .. } = Stage::new();
    let idle = |_: &dyn Fn() -> bool| {
        let mut table = scheduler.table();
        table.end_wait(driver, true);
        table.change(driver, |it| it.activity = Activity::Astray);
        table.pass_the_turn();
    };
    scheduler.wait(driver, Awaited::Time, None, || true, idle);
    assert_eq!(scheduler.table().running, Some(driver));
}

#[test]
fn a_thread_gives_way_to_the_one_that_it_names() {
    let stage = Stage::new();
    stage.spawn(|stage, me| (stage.scheduler.give_way(me, 1), stage.note("first")).1);
    stage.spawn(|stage, _| stage.note("second"));
    stage.spawn(|stage, _| stage.note("third"));
    stage.pass_time(Some(Duration::ZERO));
    assert_eq!(*lock(&stage.log), ["third at 0", "second at 0", "first at 0"]);
}

#[test]
fn readings_never_repeat_and_only_some_clocks_jump() {
    let drift = |seed, may_jump| {
        let mut clock = Clock::new(seed, Duration::ZERO, may_jump);
        Jumps::Allowed.set();
        let readings = [(); 100].map(|()| clock.read());
        assert!(readings.is_sorted_by(|a, b| a < b) && clock.elapsed.is_zero());
        readings[99].as_micros()
    };
    assert!((0..30).all(|seed| drift(seed, false) <= 20));
    assert_eq!((0..30).filter(|&seed| drift(seed, true) > 500).count(), 15);
    assert!((0..30).all(|seed| drift(seed, true) <= 1020));
}

#[test]
fn an_instance_has_numbers_of_its_own_that_its_seed_repeats() {
    let numbers = |world: &World| {
        let mut bytes = [0; 16];
        world.fill(&mut bytes);
        bytes
    };
    let kept = |seed| World::new(Seed::Kept(Outset { seed, delay: Duration::ZERO }));
    let [first, again] = [7, 7].map(kept);
    let of_sibling = numbers(&again.sibling());
    let own = numbers(&first);
    assert_eq!(own, numbers(&again));
    assert!(own != of_sibling && own != numbers(&kept(8)));
}

#[test]
fn the_calendar_knows_midnight_and_a_leap_year() {
    let start = Face::Date.origin();
    assert_eq!(calendar::next_midnight(start) - start, DAY / 2);
    let february = calendar::next_month(start);
    assert_eq!(february - start, 16 * DAY + DAY / 2);
    assert_eq!(calendar::next_month(february) - february, 29 * DAY);
}
