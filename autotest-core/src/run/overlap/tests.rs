//! A law gives the same verdicts where no world says which threads are blocked.

use crate::draw::{Input, Mode, Profile};
use crate::host::Site;
use crate::host::threads;
use crate::plan::{Answer, FailureKind, Operation, Plan, Role, Stop, Traits};
use crate::run::{Declaration, Runner, Trial};
use std::any::TypeId;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

const SITE: &Site = &Site::new("visit", file!(), line!());

#[derive(Debug, Default)]
struct Cubicle {
    door: Option<Mutex<()>>,
    is_taken: AtomicBool,
}

fn visit(cubicle: &Cubicle) -> Answer {
    let _door = cubicle.door.as_ref().map(|door| door.lock().unwrap());
    threads::at_point(SITE);
    assert!(!cubicle.is_taken.swap(true, SeqCst));
    threads::at_point(SITE);
    cubicle.is_taken.store(false, SeqCst);
    Answer::Done
}

/// What stops the first case that does not pass, and the runner.
fn search(start: fn() -> Cubicle) -> (Option<Stop>, Runner) {
    threads::attend(Arc::default());
    let mut plan = Plan::new(TypeId::of::<Cubicle>(), "Cubicle");
    plan.traits = Traits::of::<Cubicle>(Some(Traits::shower::<Cubicle>()), None, None);
    plan.start_as(Operation::fixed("start", start));
    plan.overlaps(3);
    plan.is_shared_by_threads::<Cubicle>();
    let operation = Operation::new("visit", Role::Method, |_, _| Some(()), None, |slot, (), _| visit(slot.get()));
    plan.add(operation.on_threads::<()>());
    let mut runner =
        Runner::new(Arc::new(plan.finished()), Arc::new(Declaration::never_panics()), Arc::default(), Arc::default())
            .unwrap();
    let stop = (0..30).find_map(|seed| {
        let input = Input {
            tape: None,
            mode: Mode::Search,
            seed,
            profile: Profile { calls: 4, ..Profile::default() },
            world: None,
        };
        runner.run(&mut Trial { input: &input, story: None, gate: None }).err()
    });
    (stop.map(|stop| *stop), runner)
}

#[test]
fn calls_that_wait_for_a_lock_pass() {
    let (stop, runner) = search(|| Cubicle { door: Some(Mutex::default()), ..Cubicle::default() });
    assert!(stop.is_none(), "{stop:?}");
    let summary = runner.summary();
    assert!(summary.contains("Calls overlapped in") && !summary.contains("overlapped in 0 "), "{summary}");
}

#[test]
fn a_race_is_found() {
    let (stop, _) = search(Cubicle::default);
    assert!(matches!(&stop, Some(Stop::Failed(failure)) if matches!(failure.kind, FailureKind::Panic(..))), "{stop:?}");
}
