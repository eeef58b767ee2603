//! Judging jobs that are away from any point: whether to go on without them, and when to give them up.

use super::helpers::{Helpers, Reach};
use super::kernel::{Activity, Probe};
use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, Instant};

/// The others go on without a job that has slept or computed this long, as it may be polling for them with no point.
const SLOW: Duration = Duration::from_millis(100);
/// Without the kernel's view, a job that is away this long is taken to be blocked,
const BLIND_BLOCKED: Duration = Duration::from_millis(10);
/// and from then on it has this long before each choice to show that it was woken.
const BLIND_WOKEN: Duration = Duration::from_micros(500);

/// How long jobs must all stay blocked without a timeout before they are given up.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Timeouts {
    /// When every thread within reach is idle too.
    pub in_silence: Duration,
    /// When one is not, or when the kernel does not tell.
    pub(super) in_doubt: Duration,
    pub(super) reach: Reach,
}

impl Timeouts {
    /// For search and shrinking. What it gives up on is only a suspect.
    pub(crate) const QUICK: Self =
        Self { in_silence: Duration::from_millis(3), in_doubt: Duration::from_millis(250), reach: Reach::Case };
    /// For confirming a suspect before it is reported.
    pub(crate) const THOROUGH: Self =
        Self { in_silence: Duration::from_secs(2), in_doubt: Duration::from_secs(15), reach: Reach::Process };

    /// For futures that are all pending: says, each time that it is asked, whether a thread might yet wake one.
    pub(crate) fn hope(self) -> impl Fn() -> bool {
        let (began, stirred) = (Instant::now(), Cell::new(Instant::now()));
        move || {
            if super::helpers().activity(self.reach) > Activity::Idle {
                stirred.set(Instant::now());
            }
            stirred.get().elapsed() < self.in_silence && began.elapsed() < self.in_doubt
        }
    }
}

/// A job that has left a point and has not reached the next.
pub(super) struct Absence {
    probe: Option<Arc<Probe>>,
    /// False while the job is in the scheduler, whose own lock must not be taken for one of the job's.
    is_in_job: Arc<AtomicBool>,
    /// When it was first found active, and its processor time then.
    active_since: Option<(Instant, Option<Duration>)>,
    is_left_behind: bool,
}

impl Absence {
    pub(super) fn new(probe: Option<Arc<Probe>>, is_in_job: Arc<AtomicBool>) -> Self {
        Self { probe, is_in_job, active_since: None, is_left_behind: false }
    }

    /// Forgets the last absence.
    pub(super) fn begin(&mut self) {
        (self.active_since, self.is_left_behind) = (None, false);
    }

    /// Closes the files, which a stranded thread would otherwise keep open.
    pub(super) fn close(&mut self) {
        self.probe = None;
    }

    /// What the job is doing and how often it has run, or `None` if it is on its way to or from a point.
    fn look(&self) -> Option<(Activity, u64)> {
        // Asked before, so that a wait for the turn is not seen, and after, so that a wait for the scheduler is not.
        self.is_in_job.load(SeqCst).then_some(())?;
        let seen = self.probe.as_ref().map_or((Activity::Unknown, 0), |probe| (probe.activity(), probe.runs()));
        self.is_in_job.load(SeqCst).then_some(seen)
    }

    /// Whether the job has been active for so long that the others should go on.
    fn is_overdue(&mut self, activity: Activity) -> bool {
        let cpu_time = || self.probe.as_ref()?.cpu_time();
        let (since, used_before) = *self.active_since.get_or_insert_with(|| (Instant::now(), cpu_time()));
        self.is_left_behind |= match activity {
            Activity::Unknown => since.elapsed() >= BLIND_BLOCKED,
            _ if since.elapsed() < SLOW => false,
            // Waiting for a processor does not count, so that a busy machine changes no schedule.
            Activity::Running => cpu_time().zip(used_before).is_none_or(|(used, before)| used >= before + SLOW),
            _ => true,
        };
        self.is_left_behind
    }
}

/// What one group has seen of its absent jobs.
pub(super) struct BlockDetector {
    helpers: Helpers,
    timeouts: Timeouts,
    /// When the coming choice was first held up by a helper, or by a job that cannot be seen.
    held_since: Option<Instant>,
    has_tireless_helper: bool,
    stillness: Option<Stillness>,
    /// Whether nothing could move by itself at any choice so far.
    is_repeatable: bool,
}

/// A stretch of time in which every job stayed in one wait.
struct Stillness {
    runs: u64,
    since: Instant,
    silent_since: Instant,
    case_silent_since: Instant,
}

impl BlockDetector {
    pub(super) fn new(helpers: Helpers, timeouts: Timeouts) -> Self {
        Self { helpers, timeouts, held_since: None, has_tireless_helper: false, stillness: None, is_repeatable: true }
    }

    /// Forgets what was seen, because a job has moved.
    pub(super) fn reset(&mut self) {
        (self.held_since, self.stillness) = (None, None);
    }

    /// Whether every job was blocked at the last look.
    pub(super) fn is_still(&self) -> bool {
        self.stillness.is_some()
    }

    /// Lets go of the helpers' open files, and says whether the same choices would give the same run.
    pub(super) fn close(&mut self) -> bool {
        self.helpers = Helpers::BLIND;
        self.is_repeatable
    }

    /// Whether a choice may be made without waiting any longer for the absent jobs.
    pub(super) fn is_settled(&mut self, absent: &mut [Option<&mut Absence>]) -> bool {
        let (mut greatest, mut runs) = (Activity::Idle, 0);
        for absence in absent.iter_mut().flatten() {
            let Some((activity, count)) = absence.look() else { return false };
            // The allocator's lock is held by a thread that is about to release it, not by a job at a point.
            let is_active = activity > Activity::TimedWait || absence.probe.as_deref().is_some_and(Probe::is_at_c_lock);
            if is_active && !absence.is_overdue(activity) {
                return false;
            }
            (greatest, runs) = (greatest.max(activity), runs + count);
        }
        let helpers = if self.has_tireless_helper { Activity::SleepOrIo } else { self.helpers.activity(Reach::Case) };
        if helpers >= Activity::Running {
            let limit = if helpers == Activity::Unknown { BLIND_WOKEN } else { SLOW };
            if self.held_since.get_or_insert_with(Instant::now).elapsed() < limit {
                return false;
            }
            self.has_tireless_helper = helpers == Activity::Running;
        }
        // A job may have been woken, by a helper or by another job, just after it was looked at.
        if greatest <= Activity::TimedWait && look_at_all(absent) != Some((greatest, runs)) {
            return false;
        }
        self.is_repeatable &= greatest == Activity::Idle && helpers == Activity::Idle;
        true
    }

    /// Asked while no job is ready. Once the timeout has run out, it says whether that is a deadlock.
    pub(super) fn give_up(&mut self, absent: &[Option<&mut Absence>]) -> Option<bool> {
        // The clock and the helpers come first, so that whatever happened until then shows in the jobs.
        let now = Instant::now();
        let in_case = self.helpers.activity(Reach::Case);
        // Most of the process belongs to other tests, where some thread or other always waits with a timeout.
        let is_silent = in_case == Activity::Idle && self.helpers.activity(self.timeouts.reach) <= Activity::TimedWait;
        let Some((Activity::Idle | Activity::Unknown, runs)) = look_at_all(absent) else {
            self.stillness = None;
            return None;
        };
        self.stillness.take_if(|still| still.runs != runs);
        let still =
            self.stillness.get_or_insert(Stillness { runs, since: now, silent_since: now, case_silent_since: now });
        if !is_silent {
            still.silent_since = now;
        }
        if !matches!(in_case, Activity::Idle | Activity::Unknown) {
            still.case_silent_since = now;
        }
        let Timeouts { in_silence, in_doubt, .. } = self.timeouts;
        let is_over = now - still.silent_since >= in_silence || now - still.since >= in_doubt;
        is_over.then(|| now - still.case_silent_since >= in_silence)
    }
}

/// The greatest activity, and the sum of the runs.
fn look_at_all(absent: &[Option<&mut Absence>]) -> Option<(Activity, u64)> {
    absent.iter().flatten().try_fold((Activity::Idle, 0), |(greatest, runs), absence| {
        absence.look().map(|(activity, count)| (greatest.max(activity), runs + count))
    })
}
