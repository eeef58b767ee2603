//! Overlapping jobs on real threads, one at a time, in an order that the caller chooses.
//!
//! A job stops at each [`at_point`], and the thread that stops chooses who goes on. Jobs use their own locks, so one
//! may block and never reach its next point. No choice is made until every job is at a point, ended or blocked. A world
//! knows that exactly, so the same choices give the same run. Without one it is told by waiting.

pub(super) mod current;
mod detector;
mod group;
mod pool;
mod state;
mod stints;
#[cfg(test)]
mod tests;

pub(crate) use current::{attend, builder};
pub(crate) use detector::Timeouts;
pub(crate) use group::{at_point, is_in_a_job, note_passing, park};
pub(crate) use pool::{Threads, may_strand_more};
pub(crate) use stints::{Stint, Stints};

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Where a point is in the source. It is only copied and handed back.
pub(crate) type Point = &'static super::Site;

/// One call of a group. Jobs are known by their index in the group.
pub(crate) type Job<R> = Box<dyn FnOnce() -> R + Send>;

/// Says which job goes on. It runs on any thread of the group, while the jobs stand still.
pub(crate) type Picker = Box<dyn FnMut(&Decision<'_>) -> Turn + Send>;

/// The job that goes on.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Turn {
    pub job: usize,
    /// The current job is held up for as long as the others can move, even if that takes time.
    pub stalls: bool,
}

impl From<usize> for Turn {
    fn from(job: usize) -> Self {
        Self { job, stalls: false }
    }
}

/// A moment at which more than one job could go on.
#[derive(Debug)]
pub(crate) struct Decision<'a> {
    /// The job that ran last and the point that it reached, unless it ended or blocked.
    pub current: Option<(usize, Point)>,
    /// The jobs that can go on, in rising order. There are at least two.
    pub ready: &'a [usize],
}

impl Decision<'_> {
    /// The current job, or else the lowest ready one. It also stands in for an answer that is not ready.
    pub(crate) fn simplest(&self) -> usize {
        self.current.map_or(self.ready[0], |(job, _)| job)
    }
}

/// Says when the jobs that [`park`] go on. It is asked on the thread that runs the group.
pub(crate) struct Conductor<'a> {
    /// The jobs are parked from the start.
    pub starts_parked: bool,
    /// Is given the parked jobs, and may name one. It must where nothing else will happen.
    pub resume: &'a mut dyn FnMut(Others, &[usize]) -> Option<usize>,
    /// In a world, lets time pass for at most so many instants until a job has moved, and says whether one has.
    pub pass_time: &'a mut dyn FnMut(usize, &dyn Fn() -> bool) -> bool,
}

/// What the jobs that are not parked are doing.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Others {
    /// They have passed so many points since a job was last resumed, and may be blocked just now.
    Busy {
        points: u64,
        are_blocked: bool,
    },
    /// They are about to be given up.
    Stuck,
    Done,
}

/// What came of a group.
#[derive(Debug)]
pub(crate) struct GroupRun<R> {
    /// Each job's result, if it ended.
    pub results: Vec<Option<R>>,
    /// The jobs that ended, in that order.
    pub ended: Vec<usize>,
    pub stints: Stints,
    /// The jobs in the order that they took over from each other. A wake-up that came late shows here.
    pub handovers: Vec<usize>,
    /// Time has passed for a job that was held up, and no other job has come of it.
    pub has_stalled_in_vain: bool,
    /// Who ran when. It is empty unless it was asked for.
    pub trace: Vec<Segment>,
    /// The jobs that wait for ever, each with the last point that it passed. They may hold locks, so what they share
    /// must not be read again.
    pub stuck: Vec<(usize, Option<Point>)>,
}

/// A stretch that one job ran. A job that blocks and is woken has two from the same point.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Segment {
    pub job: usize,
    /// The point that it left, or `None` for the start of the job.
    pub from: Option<Point>,
    pub until: Until,
}

/// How a segment ended.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Until {
    Point(Point),
    /// It blocked, or took so long that the others went on without it.
    Blocked,
    Parked,
    Ended,
}

/// No lock here guards anything that a panic could leave half done.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
