//! Groups without a world. Those in one are tested from end to end, where there are hooks.

use super::*;
use std::collections::BTreeSet;
use std::panic::{self, AssertUnwindSafe, Location};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};
use std::sync::{Arc, Condvar};
use std::thread;
use std::time::Duration;

const HOUR: Duration = Duration::from_secs(3600);
/// For jobs that must end: nothing is given up because the machine is slow.
const ENDLESS: Timeouts = Timeouts(HOUR);

const BEFORE_SECOND_LOCK: Point = &crate::host::Site::new("take_both", file!(), line!());

#[track_caller]
fn point() -> Point {
    let site = Box::leak(Box::new(crate::host::Site::new("", file!(), Location::caller().line())));
    at_point(site);
    site
}

impl Threads {
    fn unconducted<R: Send + 'static>(
        &mut self,
        jobs: Vec<Job<R>>,
        choose: Picker,
        timeouts: Timeouts,
        is_traced: bool,
    ) -> std::io::Result<GroupRun<R>> {
        let conductor = Conductor { starts_parked: false, resume: &mut |_, _| None, pass_time: &mut |_, _| false };
        self.overlap(jobs, choose, conductor, timeouts, is_traced)
    }
}

fn pool() -> Threads {
    Threads::new(Arc::new(|| ()))
}

fn jobs<T: Send + Sync + 'static, R: 'static>(count: usize, state: T, call: fn(&T, usize) -> R) -> Vec<Job<R>> {
    let state = Arc::new(state);
    (0..count)
        .map(|job| (job, Arc::clone(&state)))
        .map(|(job, state)| Box::new(move || call(&state, job)) as _)
        .collect()
}

fn simplest() -> Picker {
    Box::new(|choice| choice.simplest().into())
}

fn alternating() -> Picker {
    Box::new(|choice| {
        let later = choice.ready.iter().find(|&&job| choice.current.is_some_and(|(current, _)| job > current));
        (*later.unwrap_or(&choice.ready[0])).into()
    })
}

fn random(mut seed: u64) -> Picker {
    Box::new(move |choice| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        choice.ready[(seed >> 33) as usize % choice.ready.len()].into()
    })
}

fn finish<R: Send + 'static>(threads: &mut Threads, jobs: Vec<Job<R>>, choose: Picker) -> Vec<R> {
    threads.unconducted(jobs, choose, ENDLESS, false).unwrap().results.into_iter().map(Option::unwrap).collect()
}

fn careless_deposit(balance: &Mutex<u32>, _: usize) -> u32 {
    let seen = *lock(balance);
    point();
    let mut balance = lock(balance);
    point();
    *balance = seen + 1;
    *balance
}

fn careful_deposit(balance: &Mutex<u32>, _: usize) -> u32 {
    point();
    let mut balance = lock(balance);
    let seen = *balance;
    point();
    *balance = seen + 1;
    *balance
}

/// Deadlocks under every schedule.
fn take_both((locks, held): &([Mutex<()>; 2], AtomicU32), job: usize) {
    let _first = lock(&locks[job]);
    held.fetch_add(1, SeqCst);
    while held.load(SeqCst) < 2 {
        point();
    }
    at_point(BEFORE_SECOND_LOCK);
    let _second = lock(&locks[1 - job]);
}

#[test]
fn a_point_does_nothing_outside_a_job() {
    point();
    let spawn = |_: &(), _| thread::spawn(point).join().is_ok();
    let overlap = pool().unconducted(jobs(1, (), spawn), simplest(), ENDLESS, true).unwrap();
    assert_eq!(overlap.trace, [Segment { job: 0, from: None, until: Until::Ended }]);
}

#[test]
fn a_lost_update_is_found_and_a_held_lock_prevents_it() {
    let mut threads = pool();
    let mut is_lost = |deposit, seed| {
        let balances = finish(&mut threads, jobs(3, Mutex::new(0), deposit), random(seed));
        BTreeSet::from_iter(balances).len() < 3
    };
    assert!((0..20).any(|seed| is_lost(careless_deposit, seed)));
    assert!(!(0..20).any(|seed| is_lost(careful_deposit, seed)));
}

#[test]
fn a_deadlock_names_where_each_job_waits_and_the_pool_goes_on() {
    let (timeouts, started) = (Timeouts::AGAIN, Arc::new(AtomicU32::new(0)));
    let counter = Arc::clone(&started);
    let prepare = Arc::new(move || _ = counter.fetch_add(1, SeqCst));
    let mut threads = Threads::new(prepare);
    let mut group = jobs(2, Default::default(), take_both);
    group.push(Box::new(|| ()));
    let overlap = threads.unconducted(group, alternating(), timeouts, false).unwrap();
    let jobs_at = vec![(0, Some(BEFORE_SECOND_LOCK)), (1, Some(BEFORE_SECOND_LOCK))];
    assert_eq!(overlap.stuck, jobs_at);
    assert_eq!((overlap.results, overlap.ended), (vec![None, None, Some(())], vec![2]));
    assert!(may_strand_more());

    assert_eq!(finish(&mut threads, jobs(3, (), |_, job| job), simplest()), [0, 1, 2]);
    assert_eq!(started.load(SeqCst), 5);
}

#[test]
fn jobs_wake_each_other_through_condvars_and_timed_waits() {
    for is_timed in [false, true] {
        let group = jobs(3, (Mutex::new(2), Condvar::new(), is_timed), |(next, changed, is_timed), job| {
            let mut next = match is_timed {
                true => changed.wait_timeout_while(lock(next), HOUR, |next| *next != job).unwrap().0,
                false => changed.wait_while(lock(next), |next| *next != job).unwrap(),
            };
            *next = job.wrapping_sub(1);
            changed.notify_all();
            point();
        });
        let overlap = pool().unconducted(group, simplest(), ENDLESS, false).unwrap();
        assert_eq!(overlap.results, [Some(()); 3]);
    }
}

#[test]
fn an_unpark_is_kept_for_the_job() {
    let group = jobs(2, Mutex::new(None), |sleeper, job| {
        let first = lock(sleeper).get_or_insert_with(thread::current).clone();
        point();
        if job == 1 {
            return first.unpark();
        }
        point();
        thread::park();
    });
    assert_eq!(pool().unconducted(group, alternating(), ENDLESS, false).unwrap().ended.len(), 2);
}

#[test]
fn jobs_that_spin_starve_nobody_whatever_the_chooser() {
    for choose in [simplest(), Box::new(|choice| choice.ready[0].into())] {
        let group = jobs(3, AtomicBool::new(false), |flag, job| {
            while !flag.fetch_or(job == 2, SeqCst) {
                point();
            }
        });
        assert_eq!(finish(&mut pool(), group, choose).len(), 3);
    }
}

#[test]
fn a_job_that_polls_without_a_point_is_left_behind() {
    let pauses: [fn(); 2] = [std::hint::spin_loop, || thread::sleep(Duration::from_millis(1))];
    for pause in pauses {
        let group = jobs(2, (AtomicBool::new(false), pause), |(flag, pause), job| {
            while !flag.fetch_or(job == 1, SeqCst) {
                pause();
            }
        });
        let overlap = pool().unconducted(group, simplest(), ENDLESS, false).unwrap();
        assert!(overlap.ended.len() == 2 && overlap.stints.did_overlap());
    }
}

#[test]
fn an_escaped_panic_reaches_the_caller_and_spares_the_pool() {
    fn escape<T>() -> T {
        panic::resume_unwind(Box::new("escaped"))
    }
    let mut threads = pool();
    let bad_chooser: Picker = Box::new(|choice| choice.current.map_or(0.into(), |_| escape()));
    for (group, choose) in [(jobs(2, (), |_, _| escape()), simplest()), (jobs(2, (), |_, _| point()), bad_chooser)] {
        let payload = panic::catch_unwind(AssertUnwindSafe(|| finish(&mut threads, group, choose))).unwrap_err();
        assert_eq!(payload.downcast_ref(), Some(&"escaped"));
    }
    assert_eq!(finish(&mut threads, jobs(2, (), |_, job| job), simplest()), [0, 1]);
}

#[test]
fn a_parked_job_keeps_its_lock_until_it_is_resumed() {
    let hold = |lock: &Mutex<()>, _| {
        let _guard = lock.lock().unwrap();
        park();
    };
    let resume = &mut |others, parked: &[usize]| {
        (!matches!(others, Others::Busy { are_blocked: false, .. })).then_some(parked[0])
    };
    let conductor = Conductor { starts_parked: false, resume, pass_time: &mut |_, _| false };
    let run = pool().overlap(jobs(2, Mutex::new(()), hold), simplest(), conductor, ENDLESS, false).unwrap();
    assert_eq!(Vec::from_iter(run.stints.all.iter().map(|stint| stint.job)), [0, 1, 0, 1]);
    assert!(run.stints.did_overlap(), "the first job lets go while the second waits");
}
