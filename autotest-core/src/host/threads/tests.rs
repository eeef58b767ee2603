use super::*;
use std::collections::BTreeSet;
use std::panic::{self, AssertUnwindSafe, Location};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};
use std::sync::{Arc, Condvar, RwLock, mpsc};
use std::thread;
use std::time::Duration;

const VIEWS: [View; 2] = [View::Kernel, View::Waiting];
const HOUR: Duration = Duration::from_secs(3600);
/// For jobs that must end: nothing is given up because the machine is slow.
const ENDLESS: Timeouts = Timeouts { in_silence: HOUR, in_doubt: HOUR, reach: Reach::Case };
/// Gives up as soon as all is silent, and never otherwise, so that only the kernel's view can save a slow job.
const SHORT: Timeouts = Timeouts { in_doubt: HOUR, ..Timeouts::QUICK };

const BEFORE_SECOND_LOCK: Point = &crate::host::Site::new("take_both", file!(), line!());

#[track_caller]
fn point() -> Point {
    let site = Box::leak(Box::new(crate::host::Site::new("", file!(), Location::caller().line())));
    at_point(site);
    site
}

/// Thorough, but it does not wait for the tests that run beside this one.
fn confirming(view: View) -> Timeouts {
    let in_doubt = if view == View::Kernel && seeing().is_some() { HOUR } else { Timeouts::THOROUGH.in_silence };
    Timeouts { in_doubt, reach: Reach::Case, ..Timeouts::THOROUGH }
}

impl Threads {
    fn unconducted<R: Send + 'static>(
        &mut self,
        jobs: Vec<Job<R>>,
        choose: Scheduler,
        timeouts: Timeouts,
        is_traced: bool,
    ) -> std::io::Result<GroupRun<R>> {
        self.overlap(jobs, choose, Conductor { starts_parked: false, resume: &mut |_, _| None }, timeouts, is_traced)
    }
}

fn pool(view: View) -> Threads {
    Threads::new(Arc::new(|| ()), 1 << 20, Helpers::new(view))
}

/// The helpers of a test that has nothing to check without the kernel's view.
fn seeing() -> Option<Helpers> {
    Some(Helpers::new(View::Kernel)).filter(|helpers| helpers.activity(Reach::Marked) != Activity::Unknown)
}

fn seeing_pool() -> Option<Threads> {
    Some(Threads::new(Arc::new(|| ()), 1 << 20, seeing()?))
}

fn jobs<T: Send + Sync + 'static, R: 'static>(count: usize, state: T, call: fn(&T, usize) -> R) -> Vec<Job<R>> {
    let state = Arc::new(state);
    (0..count)
        .map(|job| (job, Arc::clone(&state)))
        .map(|(job, state)| Box::new(move || call(&state, job)) as _)
        .collect()
}

fn simplest() -> Scheduler {
    Box::new(|choice| choice.simplest())
}

fn alternating() -> Scheduler {
    Box::new(|choice| {
        let later = choice.ready.iter().find(|&&job| choice.current.is_some_and(|(current, _)| job > current));
        *later.unwrap_or(&choice.ready[0])
    })
}

fn random(mut seed: u64) -> Scheduler {
    Box::new(move |choice| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        choice.ready[(seed >> 33) as usize % choice.ready.len()]
    })
}

fn finish<R: Send + 'static>(threads: &mut Threads, jobs: Vec<Job<R>>, choose: Scheduler) -> Vec<R> {
    threads.unconducted(jobs, choose, ENDLESS, false).unwrap().results.into_iter().map(Option::unwrap).collect()
}

fn wait_until(is_so: impl Fn() -> bool) {
    while !is_so() {
        thread::sleep(Duration::from_millis(1));
    }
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
    let overlap = pool(View::Kernel).unconducted(jobs(1, (), spawn), simplest(), ENDLESS, true).unwrap();
    assert_eq!(overlap.trace, [Segment { job: 0, from: None, until: Until::Ended }]);
}

#[test]
fn the_simplest_choices_run_the_jobs_one_after_another() {
    let Some(mut threads) = seeing_pool() else { return };
    for count in 0..=5 {
        let overlap =
            threads.unconducted(jobs(count, Mutex::new(0), careless_deposit), simplest(), ENDLESS, false).unwrap();
        assert_eq!(overlap.results, (1..=count as u32).map(Some).collect::<Vec<_>>());
        assert_eq!(overlap.ended, (0..count).collect::<Vec<_>>());
        assert!(!overlap.stints.did_overlap() && overlap.trace.is_empty());
    }
}

#[test]
fn the_chooser_sees_the_current_job_and_the_ready_ones() {
    let Some(mut threads) = seeing_pool() else { return };
    let (tell, told) = mpsc::channel();
    let choose = Box::new(move |choice: &Decision<'_>| {
        point();
        tell.send((choice.current, choice.ready.to_vec())).unwrap();
        99
    });
    let site = finish(&mut threads, jobs(3, (), |_, _| point()), choose)[0];
    let (all, rest) = (vec![0, 1, 2], vec![1, 2]);
    let expected = [(None, all.clone()), (Some((0, site)), all), (None, rest.clone()), (Some((1, site)), rest)];
    assert_eq!(told.iter().collect::<Vec<_>>(), expected);
}

#[test]
fn a_lost_update_is_found_and_a_held_lock_prevents_it() {
    for view in VIEWS {
        let mut threads = pool(view);
        let mut is_lost = |deposit, seed| {
            let balances = finish(&mut threads, jobs(3, Mutex::new(0), deposit), random(seed));
            BTreeSet::from_iter(balances).len() < 3
        };
        assert!((0..20).any(|seed| is_lost(careless_deposit, seed)));
        assert!(!(0..20).any(|seed| is_lost(careful_deposit, seed)));
    }
}

#[test]
fn the_trace_shows_a_job_block_and_wake() {
    let Some(mut threads) = seeing_pool() else { return };
    let hold = |mutex: &Mutex<()>, _| (lock(mutex), point()).1;
    let overlap = threads.unconducted(jobs(2, Mutex::new(()), hold), alternating(), ENDLESS, true).unwrap();
    let site = overlap.results[0].unwrap();
    let expected = [
        (0, None, Until::Point(site)),
        (1, None, Until::Blocked),
        (0, Some(site), Until::Ended),
        (1, None, Until::Point(site)),
        (1, Some(site), Until::Ended),
    ];
    assert_eq!(overlap.trace, expected.map(|(job, from, until)| Segment { job, from, until }));
    assert!(overlap.stints.did_overlap());
}

#[test]
fn the_same_choices_nearly_always_give_the_same_run() {
    fn read_then_write(shared: &RwLock<u32>, _: usize) -> u32 {
        let seen = (shared.read().unwrap(), point()).0.wrapping_add(1);
        point();
        let mut value = shared.write().unwrap();
        point();
        *value = seen;
        seen
    }
    let Some(mut threads) = seeing_pool() else { return };
    let groups: [fn() -> Vec<Job<u32>>; 2] =
        [|| jobs(4, Mutex::new(0), careless_deposit), || jobs(2, RwLock::new(0), read_then_write)];
    let mut repeated = 0;
    for (group, seed) in (0..100).flat_map(|seed| groups.map(|group| (group, seed))) {
        let [first, second] = [(); 2].map(|()| threads.unconducted(group(), random(seed), ENDLESS, true).unwrap());
        repeated +=
            u32::from((first.trace, first.results, first.ended) == (second.trace, second.results, second.ended));
    }
    // Which of several waiters gets a lock is up to the kernel.
    assert!(repeated >= 180, "{repeated} of 200");
}

#[test]
fn a_deadlock_names_where_each_job_waits_and_the_pool_goes_on() {
    for view in VIEWS {
        let (timeouts, started) = (confirming(view), Arc::new(AtomicU32::new(0)));
        let counter = Arc::clone(&started);
        let prepare = Arc::new(move || _ = counter.fetch_add(1, SeqCst));
        let mut threads = Threads::new(prepare, 1 << 20, Helpers::new(view));
        let mut group = jobs(2, Default::default(), take_both);
        group.push(Box::new(|| ()));
        let overlap = threads.unconducted(group, alternating(), timeouts, false).unwrap();
        let jobs_at = vec![(0, Some(BEFORE_SECOND_LOCK)), (1, Some(BEFORE_SECOND_LOCK))];
        assert_eq!(overlap.stuck, Some(Stuck { jobs: jobs_at, is_deadlock: true }));
        assert_eq!((overlap.results, overlap.ended), (vec![None, None, Some(())], vec![2]));
        assert!(may_strand_more());

        assert_eq!(finish(&mut threads, jobs(3, (), |_, job| job), simplest()), [0, 1, 2]);
        assert_eq!(started.load(SeqCst), 5);
    }
}

#[test]
fn a_slow_job_is_no_deadlock() {
    const WHILE: Duration = Duration::from_millis(150);
    fn compute() {
        let start = std::time::Instant::now();
        while start.elapsed() < WHILE {}
    }
    let delays: [fn(); 6] = [
        compute,
        || thread::sleep(WHILE),
        || thread::park_timeout(WHILE),
        || thread::spawn(compute).join().unwrap(),
        || thread::spawn(|| thread::sleep(WHILE)).join().unwrap(),
        || thread::Builder::new().name("driver".into()).spawn(|| thread::park_timeout(WHILE)).unwrap().join().unwrap(),
    ];
    for (view, delay) in delays.into_iter().flat_map(|delay| VIEWS.map(|view| (view, delay))) {
        let group = jobs(2, (Mutex::new(()), delay), |(mutex, delay), job| {
            let _held = lock(mutex);
            point();
            if job == 0 {
                delay();
            }
        });
        assert_eq!(pool(view).unconducted(group, alternating(), SHORT, false).unwrap().stuck, None);
    }
}

#[test]
fn the_thorough_timeouts_wait_for_a_pool_that_another_test_started() {
    let (ask, asked) = mpsc::channel::<mpsc::Sender<()>>();
    let serve = move || asked.recv().map(|reply| (thread::sleep(Duration::from_millis(150)), reply.send(())));
    thread::spawn(move || (Helpers::new(View::Kernel), thread::spawn(serve))).join().unwrap();
    let job = Box::new(move || {
        let (reply, answer) = mpsc::channel();
        ask.send(reply).is_ok() && answer.recv().is_ok()
    });
    let timeouts = Timeouts { reach: Timeouts::THOROUGH.reach, ..SHORT };
    assert_eq!(pool(View::Kernel).unconducted(vec![job], simplest(), timeouts, false).unwrap().results, [Some(true)]);
}

#[test]
fn a_job_that_waits_for_a_live_helper_is_not_called_deadlocked_and_may_still_end() {
    let Some(mut threads) = seeing_pool() else { return };
    let ((release, released), (tell, told)) = (mpsc::channel::<()>(), mpsc::channel());
    let job = Box::new(move || {
        let _ = thread::spawn(move || released.recv_timeout(HOUR)).join();
        tell.send(point()).unwrap();
    });
    let overlap = threads.unconducted(vec![job], simplest(), Timeouts::QUICK, false).unwrap();
    assert_eq!(overlap.stuck, Some(Stuck { jobs: vec![(0, None)], is_deadlock: false }));
    drop(release);
    assert!(told.recv().is_ok());
}

#[test]
fn jobs_wake_each_other_through_condvars_and_timed_waits() {
    for (view, is_timed) in VIEWS.into_iter().flat_map(|view| [(view, false), (view, true)]) {
        let group = jobs(3, (Mutex::new(2), Condvar::new(), is_timed), |(next, changed, is_timed), job| {
            let mut next = match is_timed {
                true => changed.wait_timeout_while(lock(next), HOUR, |next| *next != job).unwrap().0,
                false => changed.wait_while(lock(next), |next| *next != job).unwrap(),
            };
            *next = job.wrapping_sub(1);
            changed.notify_all();
            point();
        });
        let overlap = pool(view).unconducted(group, simplest(), ENDLESS, false).unwrap();
        assert_eq!(overlap.results, [Some(()); 3]);
        assert!(!(is_timed && overlap.is_repeatable));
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
    assert_eq!(pool(View::Kernel).unconducted(group, alternating(), SHORT, false).unwrap().stuck, None);
}

#[test]
fn jobs_that_spin_starve_nobody_whatever_the_chooser() {
    for choose in [simplest(), Box::new(|choice| choice.ready[0])] {
        let group = jobs(3, AtomicBool::new(false), |flag, job| {
            while !flag.fetch_or(job == 2, SeqCst) {
                point();
            }
        });
        assert_eq!(finish(&mut pool(View::Kernel), group, choose).len(), 3);
    }
}

#[test]
fn a_job_that_polls_without_a_point_is_left_behind() {
    let pauses: [fn(); 2] = [std::hint::spin_loop, || thread::sleep(Duration::from_millis(1))];
    for (view, pause) in pauses.into_iter().flat_map(|pause| VIEWS.map(|view| (view, pause))) {
        let group = jobs(2, (AtomicBool::new(false), pause), |(flag, pause), job| {
            while !flag.fetch_or(job == 1, SeqCst) {
                pause();
            }
        });
        let overlap = pool(view).unconducted(group, simplest(), ENDLESS, false).unwrap();
        assert!(overlap.ended.len() == 2 && overlap.stints.did_overlap() && !overlap.is_repeatable);
    }
}

#[test]
fn an_escaped_panic_reaches_the_caller_and_spares_the_pool() {
    fn escape<T>() -> T {
        panic::resume_unwind(Box::new("escaped"))
    }
    let mut threads = pool(View::Kernel);
    let bad_chooser: Scheduler = Box::new(|choice| choice.current.map_or(0, |_| escape()));
    for (group, choose) in [(jobs(2, (), |_, _| escape()), simplest()), (jobs(2, (), |_, _| point()), bad_chooser)] {
        let payload = panic::catch_unwind(AssertUnwindSafe(|| finish(&mut threads, group, choose))).unwrap_err();
        assert_eq!(payload.downcast_ref(), Some(&"escaped"));
    }
    assert_eq!(finish(&mut threads, jobs(2, (), |_, job| job), simplest()), [0, 1]);
}

#[test]
fn a_helper_is_seen_to_run_to_wait_and_to_idle() {
    let Some(helpers) = seeing() else { return };
    let is = |activity| helpers.activity(Reach::Marked) == activity;
    assert!(is(Activity::Idle));
    let (stage, (next, told)) = (AtomicU32::new(0), mpsc::channel());
    thread::scope(|scope| {
        let stage = &stage;
        scope.spawn(move || {
            while stage.load(SeqCst) == 0 {}
            wait_until(|| stage.load(SeqCst) == 2);
            (told.recv_timeout(HOUR), told.recv())
        });
        for expected in [Activity::Running, Activity::SleepOrIo] {
            wait_until(|| is(expected));
            stage.fetch_add(1, SeqCst);
        }
        for expected in [Activity::TimedWait, Activity::Idle] {
            wait_until(|| is(expected));
            next.send(()).unwrap();
        }
    });
}

#[test]
fn threads_are_placed_by_their_mark_and_their_age() {
    let Some(helpers) = seeing() else { return };
    let start = |name: &str, prepare: fn()| {
        let ((release, released), (tell, told)) = (mpsc::channel::<()>(), mpsc::channel());
        let wait = move || (prepare(), tell.send(kernel::this_thread().unwrap()), released.recv_timeout(HOUR));
        thread::Builder::new().name(name.into()).spawn(wait).unwrap();
        (told.recv().unwrap(), release)
    };
    let driver = start("driver", || ());
    let plain_test = start("tests::plain", || ());
    let marked_test = start("law", || drop(Helpers::new(View::Kernel)));
    wait_until(|| helpers.activity(Reach::Case) != Activity::Idle && helpers.reach_of(driver.0).is_some());
    assert_eq!(helpers.activity(Reach::Marked), Activity::Idle);
    assert_eq!(
        [driver.0, plain_test.0, marked_test.0].map(|tid| helpers.reach_of(tid)),
        [Some(Reach::Case), Some(Reach::Process), None]
    );
    helpers.begin_case();
    assert_eq!(helpers.reach_of(driver.0), Some(Reach::Process));
}

#[test]
fn without_the_kernel_nothing_is_known_of_helpers() {
    assert_eq!(Helpers::new(View::Waiting).activity(Reach::Case), Activity::Unknown);
}

#[test]
fn a_parked_job_keeps_its_lock_until_it_is_resumed() {
    for view in VIEWS {
        let hold = |lock: &Mutex<()>, _| {
            let _guard = lock.lock().unwrap();
            park();
        };
        let resume = &mut |others, parked: &[usize]| (!matches!(others, Others::Busy(_))).then_some(parked[0]);
        let conductor = Conductor { starts_parked: false, resume };
        let run = pool(view).overlap(jobs(2, Mutex::new(()), hold), simplest(), conductor, ENDLESS, false).unwrap();
        assert_eq!(Vec::from_iter(run.stints.all.iter().map(|stint| stint.job)), [0, 1, 0, 1]);
        assert!(run.stints.did_overlap(), "the first job lets go while the second waits");
    }
}
