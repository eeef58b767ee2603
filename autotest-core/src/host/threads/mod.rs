//! Overlapping jobs on real threads, one at a time, in an order that the caller chooses.
//!
//! A job stops at each [`at_point`], and the thread that stops chooses who goes on. Jobs use their own locks, so one
//! may block and never reach its next point. The kernel tells that from slowness, and no choice is made until every job
//! is at a point, ended or blocked. That is why the same choices give the same run.

pub(super) mod current;
mod detector;
mod group;
mod helpers;
mod kernel;
mod pool;
mod stints;
#[cfg(test)]
mod tests;

pub(crate) use current::{attend, helpers, stack_size};
pub(crate) use detector::Timeouts;
pub(crate) use group::{at_point, park};
pub(crate) use helpers::Helpers;
pub(crate) use kernel::View;
pub(crate) use pool::{Threads, may_strand_more};
pub(crate) use stints::{Stint, Stints};
#[cfg(any(test, feature = "tokio"))]
pub(crate) use {helpers::Reach, kernel::Activity};

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Where a point is in the source. It is only copied and handed back.
pub(crate) type Point = &'static super::Site;

/// One call of a group. Jobs are known by their index in the group.
pub(crate) type Job<R> = Box<dyn FnOnce() -> R + Send>;

/// Says which job goes on. It runs on any thread of the group, while the jobs stand still.
pub(crate) type Scheduler = Box<dyn FnMut(&Decision<'_>) -> usize + Send>;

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
}

/// What the jobs that are not parked are doing.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Others {
    /// They have passed so many points since a job was last resumed.
    Busy(u64),
    Blocked,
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
    /// False if a choice was made while something could still move by itself, so that a rerun may differ.
    /// One race goes unnoticed: that of two jobs which are woken together, as by `notify_all`, for one lock.
    pub is_repeatable: bool,
    /// Who ran when. It is empty unless it was asked for.
    pub trace: Vec<Segment>,
    /// The jobs that were given up on, if any.
    pub stuck: Option<Stuck>,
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

/// Jobs that all wait without a timeout. They may hold locks, so what they share must not be read again.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Stuck {
    /// Each job, and the last point that it passed.
    pub jobs: Vec<(usize, Option<Point>)>,
    /// False if a thread of the case was still at work when the timeout ran out, and might yet have woken them.
    pub is_deadlock: bool,
}

/// No lock here guards anything that a panic could leave half done.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
