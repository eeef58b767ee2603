//! The worker threads, which are kept between groups and replaced when a deadlock strands them.

use super::detector::{BlockDetector, Timeouts};
use super::helpers::Helpers;
use super::kernel::Probe;
use super::{Conductor, GroupRun, Job, Scheduler, group, lock};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, OnceLock};
use std::{io, panic, thread};

/// The most jobs in a group.
pub(super) const MOST_JOBS: usize = 5;
/// Far below the usual limits on threads and on memory maps.
const MOST_STRANDED: usize = 500;

static STRANDED: AtomicUsize = AtomicUsize::new(0);

/// Whether the process can afford more deadlocks. Shrinking should stop when it cannot; groups still run.
pub(crate) fn may_strand_more() -> bool {
    STRANDED.load(Relaxed) < MOST_STRANDED
}

/// Counts one stranded thread for as long as it lives.
struct Stranded;

impl Stranded {
    fn new() -> Self {
        STRANDED.fetch_add(1, Relaxed);
        Self
    }
}

impl Drop for Stranded {
    fn drop(&mut self) {
        STRANDED.fetch_sub(1, Relaxed);
    }
}

pub(super) type Work = Box<dyn FnOnce() + Send>;

/// A thread that ends once this is dropped and its task is done. It is never joined.
pub(super) struct Worker {
    pub(super) tasks: Sender<Work>,
    pub(super) probe: Option<Arc<Probe>>,
    /// The thread shares it, so one that wakes and ends after all is counted no longer.
    stranded: Arc<OnceLock<Stranded>>,
}

/// One test's worker threads.
pub(crate) struct Threads {
    prepare: Arc<dyn Fn() + Send + Sync>,
    stack_size: usize,
    helpers: Helpers,
    workers: Vec<Worker>,
}

impl Threads {
    /// Workers start when they are first needed, and each runs `prepare` once.
    pub(crate) fn new(prepare: Arc<dyn Fn() + Send + Sync>, stack_size: usize, helpers: Helpers) -> Self {
        Self { prepare, stack_size, helpers, workers: Vec::new() }
    }

    /// Runs up to five jobs, one at a time, until all have ended or are stuck. It fails if a thread cannot be started.
    ///
    /// It waits as long as any job runs, sleeps or has a timeout to wake it: an endless job is for a watchdog.
    /// A panic that escapes from a job or from `choose` is resumed here, once the group is over.
    pub(crate) fn overlap<R: Send + 'static>(
        &mut self,
        jobs: Vec<Job<R>>,
        choose: Scheduler,
        conductor: Conductor<'_>,
        timeouts: Timeouts,
        is_traced: bool,
    ) -> io::Result<GroupRun<R>> {
        assert!(jobs.len() <= MOST_JOBS, "a group has at most {MOST_JOBS} jobs");
        while self.workers.len() < jobs.len() {
            self.workers.push(self.start_worker()?);
        }
        let slots: Vec<_> = jobs.iter().map(|_| Arc::new(Mutex::new(None))).collect();
        let jobs = jobs.into_iter().zip(slots.clone()).map(|(job, slot)| -> Job<()> {
            Box::new(move || {
                let result = job();
                *lock(&slot) = Some(result);
            })
        });
        let detector = BlockDetector::new(self.helpers.clone(), timeouts);
        let (overlap, escaped) = group::run(jobs.collect(), &self.workers, choose, conductor, detector, is_traced);
        let GroupRun { ended, stints, handovers, is_repeatable, trace, stuck, .. } = overlap;
        for &(job, _) in stuck.iter().flat_map(|stuck| &stuck.jobs).rev() {
            self.workers.remove(job).stranded.get_or_init(Stranded::new);
        }
        if let Some(payload) = escaped {
            panic::resume_unwind(payload);
        }
        let results =
            slots.iter().enumerate().map(|(job, slot)| lock(slot).take_if(|_| ended.contains(&job))).collect();
        Ok(GroupRun { results, ended, stints, handovers, is_repeatable, trace, stuck })
    }

    fn start_worker(&self) -> io::Result<Worker> {
        let ((tasks, inbox), (tell, told)) = (mpsc::channel::<Work>(), mpsc::channel());
        let stranded = Arc::new(OnceLock::new());
        let (prepare, helpers, shared) = (Arc::clone(&self.prepare), self.helpers.clone(), Arc::clone(&stranded));
        // The test's name, so that a stack overflow says whose it was.
        let name = thread::current().name().unwrap_or("autotest").to_owned();
        thread::Builder::new().name(name).stack_size(self.stack_size).spawn(move || {
            let _stranded = shared;
            helpers.enlist_this_thread();
            prepare();
            let _ = tell.send(helpers.probe_this_thread());
            drop((prepare, helpers));
            inbox.into_iter().for_each(|task| task());
        })?;
        let probe = told.recv().map_err(|_| io::Error::other("a worker thread panicked while it was prepared"))?;
        Ok(Worker { tasks, probe: probe.map(Arc::new), stranded })
    }
}
