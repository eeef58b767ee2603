//! Taking turns within one group.

use super::detector::BlockDetector;
use super::pool::{MOST_JOBS, Work, Worker};
use super::state::State;
use super::{Conductor, GroupRun, Job, Picker, Point, Until, lock};
use crate::host::instruments::unwatched;
use crate::world;
use std::any::Any;
use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// Without a world, a job that blocks tells nobody, so the group's owner looks this often.
const NAP: Duration = Duration::from_micros(200);
/// While a job is held up, the clock moves at most this often for each move of another.
const INSTANTS_OF_A_STALL: usize = 16;

/// What a panic carries.
pub(super) type Payload = Box<dyn Any + Send>;

thread_local! {
    static PLAYER: RefCell<Option<Player>> = const { RefCell::new(None) };
    /// Most points are passed on other threads, and this is far quicker to ask in a debug build.
    static IS_WORKER: Cell<bool> = const { Cell::new(false) };
}

/// Lets another job go on, if the chooser wants that. It does nothing on a thread that is not running a job.
pub(crate) fn at_point(site: Point) {
    if IS_WORKER.get() {
        world::pass_point();
        stop(Until::Point(site));
    }
}

/// Puts on record that the job has passed a site, at which no other could go on.
pub(crate) fn note_passing(site: Point) {
    with_player(|player| lock(&player.group.state).note_passing(player.job, site));
}

pub(crate) fn is_in_a_job() -> bool {
    IS_WORKER.get()
}

/// Waits until the group's conductor has the job go on.
pub(crate) fn park() {
    stop(Until::Parked);
}

fn stop(until: Until) {
    with_player(|player| player.stop(until));
}

fn with_player(act: impl FnOnce(&Player)) {
    let _ = PLAYER.try_with(|player| {
        // It is borrowed already if the chooser itself has reached a point.
        if let Ok(player) = player.try_borrow_mut()
            && let Some(player) = &*player
        {
            act(player);
        }
    });
}

/// A job's own handle on its group.
struct Player {
    group: Arc<Group>,
    job: usize,
}

impl Player {
    fn play(self, job: Job<()>) {
        IS_WORKER.set(true);
        PLAYER.set(Some(self));
        world::calm_down();
        let outcome = panic::catch_unwind(AssertUnwindSafe(job));
        let Some(player) = PLAYER.take() else { return };
        if let Err(payload) = outcome {
            lock(&player.group.state).panic.get_or_insert(payload);
        }
        player.stop(Until::Ended);
    }

    /// Returns when the job has the turn again, or at once if it has ended.
    fn stop(&self, until: Until) {
        let group = &*self.group;
        let mut state = lock(&group.state);
        if state.is_over {
            return;
        }
        state.arrive(self.job, until);
        if let Some(next) = state.advance().filter(|&next| next != self.job) {
            state = group.wake(state, next);
        }
        if state.absent == 0 {
            unwatched(|| group.all_still.notify_one());
        }
        // Not `park`, which would swallow an `unpark` that was meant for the job's own code.
        while state.is_held(self.job) {
            state = unwatched(|| group.turns[self.job].wait(state)).unwrap_or_else(PoisonError::into_inner);
            // A task has blocked on a lock of a stalled job's, and with it the thread that would end the stall.
            if state.has_stalled() && world::is_stuck() {
                state.end_stall();
                if let Some(next) = state.advance().filter(|&next| next != self.job) {
                    state = group.wake(state, next);
                }
            }
        }
    }
}

struct Group {
    state: Mutex<State>,
    turns: [Condvar; MOST_JOBS],
    all_still: Condvar,
}

/// A job's first turn, and the worker to send it to.
pub(super) type Start = (Sender<Work>, Work);

impl Group {
    fn wake<'a>(&'a self, mut state: MutexGuard<'a, State>, job: usize) -> MutexGuard<'a, State> {
        let start = state.take_start(job);
        // Woken under the lock, the job would only wait again.
        drop(state);
        match start {
            Some((worker, task)) => worker.send(task).expect("a worker lives as long as its pool"),
            None => unwatched(|| self.turns[job].notify_one()),
        }
        lock(&self.state)
    }

    /// Waits until the jobs may have moved.
    fn wait<'a>(&'a self, state: MutexGuard<'a, State>, conductor: &mut Conductor<'_>) -> MutexGuard<'a, State> {
        if let BlockDetector::Waiting { .. } = state.detector {
            return unwatched(|| self.all_still.wait_timeout(state, NAP)).unwrap_or_else(PoisonError::into_inner).0;
        }
        let (is_settled, arrivals) = (state.detector.is_settled(), state.arrivals);
        let instants = if state.has_stalled() { INSTANTS_OF_A_STALL } else { world::MOST_INSTANTS };
        drop(state);
        if !is_settled {
            world::run_others();
        } else if !(conductor.pass_time)(instants, &|| lock(&self.state).arrivals != arrivals) {
            lock(&self.state).note_standstill();
        }
        lock(&self.state)
    }
}

/// Runs each job on the worker of the same index, until all have ended or are stuck. Results are left to the caller.
pub(super) fn run(
    jobs: Vec<Job<()>>,
    workers: &[Worker],
    choose: Picker,
    mut conductor: Conductor<'_>,
    detector: BlockDetector,
    is_traced: bool,
) -> (GroupRun<()>, Option<Payload>) {
    let state = Mutex::new(State::new(choose, detector, is_traced));
    let group = Arc::new(Group { state, turns: Default::default(), all_still: Condvar::new() });
    let mut state = lock(&group.state);
    for (index, (job, worker)) in jobs.into_iter().zip(workers).enumerate() {
        let player = Player { group: Arc::clone(&group), job: index };
        state.seat((worker.tasks.clone(), Box::new(move || player.play(job))), conductor.starts_parked);
    }
    loop {
        if let Some(next) = state.advance() {
            state = group.wake(state, next);
        } else if state.is_at_an_end() {
            return state.finish();
        } else if let Some(job) = state.parking().and_then(|(others, parked)| (conductor.resume)(others, &parked)) {
            state.resume(job);
        } else {
            state = group.wait(state, &mut conductor);
        }
    }
}
