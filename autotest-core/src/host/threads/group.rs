//! Taking turns within one group.

use super::detector::{Absence, BlockDetector};
use super::pool::{MOST_JOBS, Work, Worker};
use super::{Conductor, Decision, GroupRun, Job, Others, Point, Scheduler, Segment, Stints, Stuck, Until, lock};
use std::any::Any;
use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

/// A ready job is passed over at most about this often, so that one that spins cannot starve it.
pub(super) const MOST_TURNS_MISSED: u64 = 500;
/// A job that blocks tells nobody, so the group's owner looks: soon after a move, and then ever more rarely.
const SHORTEST_NAP: Duration = Duration::from_micros(50);
const LONGEST_NAP: Duration = Duration::from_millis(2);
/// While every job is blocked nobody waits for a choice, and confirming a deadlock takes seconds.
const LONGEST_STILL_NAP: Duration = Duration::from_millis(50);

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
        stop(Until::Point(site));
    }
}

/// Waits until the group's conductor has the job go on.
pub(crate) fn park() {
    stop(Until::Parked);
}

fn stop(until: Until) {
    let _ = PLAYER.try_with(|player| {
        // It is borrowed already if the chooser itself has reached a point.
        if let Ok(player) = player.try_borrow_mut()
            && let Some(player) = &*player
        {
            player.stop(until);
        }
    });
}

/// A job's own handle on its group.
struct Player {
    group: Arc<Group>,
    job: usize,
    is_in_job: Arc<AtomicBool>,
}

impl Player {
    fn play(self, job: Job<()>) {
        IS_WORKER.set(true);
        // In this order, because the first use of a thread-local takes a lock that the whole process shares.
        PLAYER.with_borrow_mut(|player| player.insert(self).is_in_job.store(true, SeqCst));
        let outcome = panic::catch_unwind(AssertUnwindSafe(job));
        let Some(player) = PLAYER.take() else { return };
        if let Err(payload) = outcome {
            player.is_in_job.store(false, SeqCst);
            lock(&player.group.state).panic.get_or_insert(payload);
        }
        player.stop(Until::Ended);
    }

    /// Returns when the job has the turn again, or at once if it has ended.
    fn stop(&self, until: Until) {
        let group = &*self.group;
        self.is_in_job.store(false, SeqCst);
        let mut state = lock(&group.state);
        if state.is_over {
            return;
        }
        state.arrive(self.job, until);
        if let Some(next) = state.advance().filter(|&next| next != self.job) {
            // Woken under the lock, the next job would only wait again.
            let start = state.seats[next].start.take();
            drop(state);
            group.wake(next, start);
            state = lock(&group.state);
        }
        if state.ended.len() == state.seats.len() {
            drop(state);
            return group.all_still.notify_one();
        }
        if state.absent == 0 {
            group.all_still.notify_one();
        }
        // Not `park`, which would swallow an `unpark` that was meant for the job's own code.
        while matches!(state.seats[self.job].status, JobState::Ready | JobState::Parked) {
            state = group.turns[self.job].wait(state).unwrap_or_else(PoisonError::into_inner);
        }
        drop(state);
        self.is_in_job.store(true, SeqCst);
    }
}

struct Group {
    state: Mutex<State>,
    turns: [Condvar; MOST_JOBS],
    all_still: Condvar,
}

/// A job's first turn, and the worker to send it to.
type Start = (Sender<Work>, Work);

impl Group {
    fn wake(&self, job: usize, start: Option<Start>) {
        match start {
            Some((worker, task)) => worker.send(task).expect("a worker lives as long as its pool"),
            None => self.turns[job].notify_one(),
        }
    }
}

/// Runs each job on the worker of the same index, until all have ended or are stuck. Results are left to the caller.
pub(super) fn run(
    jobs: Vec<Job<()>>,
    workers: &[Worker],
    choose: Scheduler,
    conductor: Conductor<'_>,
    detector: BlockDetector,
    is_traced: bool,
) -> (GroupRun<()>, Option<Payload>) {
    let state = Mutex::new(State::new(choose, detector, is_traced));
    let group = Arc::new(Group { state, turns: Default::default(), all_still: Condvar::new() });
    let mut state = lock(&group.state);
    for (index, (job, worker)) in jobs.into_iter().zip(workers).enumerate() {
        let is_in_job = Arc::new(AtomicBool::new(false));
        let absence = Absence::new(worker.probe.clone(), Arc::clone(&is_in_job));
        let player = Player { group: Arc::clone(&group), job: index, is_in_job };
        let start: Option<Start> = Some((worker.tasks.clone(), Box::new(move || player.play(job))));
        let status = if conductor.starts_parked { JobState::Parked } else { JobState::Ready };
        state.seats.push(Seat { status, start, site: None, news: None, last_turn: 0, absence });
    }
    let (mut nap, mut turns_seen) = (SHORTEST_NAP, 0);
    let stuck = loop {
        if let Some(next) = state.advance() {
            let start = state.seats[next].start.take();
            drop(state);
            group.wake(next, start);
            state = lock(&group.state);
        } else if let Some((others, parked)) = state.parking() {
            if let Some(job) = (conductor.resume)(others, &parked) {
                state.resume(job);
                continue;
            }
        } else if let Some(stuck) = state.give_up() {
            break Some(stuck);
        }
        if state.ended.len() == state.seats.len() {
            break None;
        }
        let longest = if state.detector.is_still() { LONGEST_STILL_NAP } else { LONGEST_NAP };
        nap = if state.turns == turns_seen { longest.min(nap * 2) } else { SHORTEST_NAP };
        turns_seen = state.turns;
        state = group.all_still.wait_timeout(state, nap).unwrap_or_else(PoisonError::into_inner).0;
    };
    state.finish(stuck)
}

#[derive(Clone, Copy, PartialEq)]
enum JobState {
    /// At its start or at a point.
    Ready,
    /// Running or blocked.
    Absent,
    Parked,
    Ended,
}

struct Seat {
    status: JobState,
    start: Option<Start>,
    /// The last point that it is on record as reaching.
    site: Option<Point>,
    /// How its segment ended, until that is put on record.
    news: Option<Until>,
    last_turn: u64,
    absence: Absence,
}

struct State {
    seats: Vec<Seat>,
    /// The ready jobs, in rising order.
    ready: Vec<usize>,
    absent: usize,
    ended: Vec<usize>,
    /// The job that was given the last turn.
    current: usize,
    turns: u64,
    last_forced_turn: u64,
    last_resumption: u64,
    choose: Option<Scheduler>,
    detector: BlockDetector,
    trace: Option<Vec<Segment>>,
    stints: Stints,
    handovers: Vec<usize>,
    /// The first panic that escaped from a job or from the chooser.
    panic: Option<Payload>,
    /// Once it is set, a stranded job that wakes after all runs on freely.
    is_over: bool,
}

impl State {
    fn new(choose: Scheduler, detector: BlockDetector, is_traced: bool) -> Self {
        Self {
            seats: Vec::new(),
            ready: Vec::new(),
            absent: 0,
            ended: Vec::new(),
            current: 0,
            turns: 0,
            last_forced_turn: 0,
            last_resumption: 0,
            choose: Some(choose),
            detector,
            trace: is_traced.then(Vec::new),
            stints: Stints::default(),
            handovers: Vec::new(),
            panic: None,
            is_over: false,
        }
    }

    fn arrive(&mut self, job: usize, until: Until) {
        let seat = &mut self.seats[job];
        seat.news = Some(until);
        seat.status = match until {
            Until::Ended => JobState::Ended,
            Until::Parked => JobState::Parked,
            Until::Point(_) | Until::Blocked => JobState::Ready,
        };
        if seat.status != JobState::Ready {
            self.stints.end(job);
        }
        self.absent -= 1;
        self.detector.reset();
    }

    /// Gives a job the turn, if things have settled and one is ready. The caller must wake it.
    fn advance(&mut self) -> Option<usize> {
        let is_choice_due = self.absent == 0 || self.seats.iter().any(|seat| seat.status == JobState::Ready);
        if !is_choice_due || self.absent > 0 && !self.detector.is_settled(&mut absences(&mut self.seats)) {
            return None;
        }
        self.record();
        let next = self.choose_next()?;
        self.turns += 1;
        self.stints.run(next);
        self.handovers.extend((self.handovers.last() != Some(&next)).then_some(next));
        let seat = &mut self.seats[next];
        // It stands as blocked unless it arrives somewhere before the next record.
        (seat.status, seat.news, seat.last_turn) = (JobState::Absent, Some(Until::Blocked), self.turns);
        seat.absence.begin();
        (self.current, self.absent) = (next, self.absent + 1);
        self.detector.reset();
        Some(next)
    }

    /// Puts the news on record. A woken job races with the one that woke it, so the order is fixed here.
    fn record(&mut self) {
        self.ready.clear();
        self.record_job(self.current);
        for job in 0..self.seats.len() {
            self.record_job(job);
            if let JobState::Ready = self.seats[job].status {
                self.ready.push(job);
            }
        }
    }

    fn record_job(&mut self, job: usize) {
        let Some(seat) = self.seats.get_mut(job) else { return };
        let Some(until) = seat.news.take() else { return };
        if let Some(trace) = &mut self.trace {
            trace.push(Segment { job, from: seat.site, until });
        }
        match until {
            Until::Point(site) => seat.site = Some(site),
            Until::Ended => self.ended.push(job),
            Until::Parked => seat.site = None,
            Until::Blocked => {}
        }
    }

    fn choose_next(&mut self) -> Option<usize> {
        if self.ready.len() < 2 {
            return self.ready.first().copied();
        }
        if self.turns - self.last_forced_turn >= MOST_TURNS_MISSED {
            let neediest = self.ready.iter().copied().min_by_key(|&job| self.seats[job].last_turn)?;
            if self.turns - self.seats[neediest].last_turn >= MOST_TURNS_MISSED {
                self.last_forced_turn = self.turns;
                return Some(neediest);
            }
        }
        let current = match self.seats[self.current] {
            Seat { status: JobState::Ready, site: Some(site), .. } => Some((self.current, site)),
            _ => None,
        };
        let choice = Decision { current, ready: &self.ready };
        if let (Some(choose), None) = (&mut self.choose, &self.panic) {
            // Left to unwind, the chooser's panic would pass for one of the job on whose thread it ran.
            match panic::catch_unwind(AssertUnwindSafe(|| choose(&choice))) {
                Ok(job) if matches!(self.seats.get(job), Some(Seat { status: JobState::Ready, .. })) => {
                    return Some(job);
                }
                Ok(_) => {}
                Err(payload) => self.panic = Some(payload),
            }
        }
        Some(choice.simplest())
    }

    /// The parked jobs, if there are any, and what the others are doing.
    fn parking(&mut self) -> Option<(Others, Vec<usize>)> {
        let parked = Vec::from_iter((0..self.seats.len()).filter(|&job| self.seats[job].status == JobState::Parked));
        if parked.is_empty() {
            return None;
        }
        let is_any_ready = self.seats.iter().any(|seat| seat.status == JobState::Ready);
        let others = if self.absent == 0 {
            Others::Done
        } else if is_any_ready || !self.detector.is_settled(&mut absences(&mut self.seats)) {
            Others::Busy(self.turns - self.last_resumption)
        } else {
            self.give_up().map_or(Others::Blocked, |_| Others::Stuck)
        };
        Some((others, parked))
    }

    fn resume(&mut self, job: usize) {
        self.seats[job].status = JobState::Ready;
        self.last_resumption = self.turns;
    }

    fn give_up(&mut self) -> Option<Stuck> {
        if self.absent == 0 || self.seats.iter().any(|seat| seat.status == JobState::Ready) {
            return None;
        }
        let is_deadlock = self.detector.give_up(&absences(&mut self.seats))?;
        self.record();
        let absent = self.seats.iter().enumerate().filter(|(_, seat)| seat.status == JobState::Absent);
        Some(Stuck { jobs: absent.map(|(job, seat)| (job, seat.site)).collect(), is_deadlock })
    }

    /// Also lets go of all that a stranded thread should not keep alive.
    fn finish(&mut self, stuck: Option<Stuck>) -> (GroupRun<()>, Option<Payload>) {
        (self.is_over, self.choose) = (true, None);
        self.seats.iter_mut().for_each(|seat| seat.absence.close());
        let overlap = GroupRun {
            results: Vec::new(),
            ended: self.ended.clone(),
            stints: std::mem::take(&mut self.stints),
            handovers: std::mem::take(&mut self.handovers),
            is_repeatable: self.detector.close(),
            trace: self.trace.take().unwrap_or_default(),
            stuck,
        };
        (overlap, self.panic.take())
    }
}

fn absences(seats: &mut [Seat]) -> [Option<&mut Absence>; MOST_JOBS] {
    let mut absent = seats.iter_mut().filter(|seat| seat.status == JobState::Absent).map(|seat| &mut seat.absence);
    std::array::from_fn(|_| absent.next())
}
