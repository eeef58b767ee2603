//! The worker threads, which are kept between groups and replaced when a deadlock strands them.

use super::detector::{BlockDetector, Timeouts};
use super::{Conductor, GroupRun, Job, Picker, builder, group, lock};
use crate::world;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, OnceLock};
use std::{io, panic};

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
    /// The thread shares it, so one that wakes and ends after all is counted no longer.
    stranded: Arc<OnceLock<Stranded>>,
}

/// One test's worker threads.
pub(crate) struct Threads {
    prepare: Arc<dyn Fn() + Send + Sync>,
    workers: Vec<Worker>,
}

impl Threads {
    /// Workers start when they are first needed, and each runs `prepare` once.
    pub(crate) fn new(prepare: Arc<dyn Fn() + Send + Sync>) -> Self {
        Self { prepare, workers: Vec::new() }
    }

    /// Runs up to five jobs, one at a time, until all have ended or are stuck. It fails if a thread cannot be started.
    ///
    /// A job that passes points for ever is for a watchdog.
    /// A panic that escapes from a job or from `choose` is resumed here, once the group is over.
    pub(crate) fn overlap<R: Send + 'static>(
        &mut self,
        jobs: Vec<Job<R>>,
        choose: Picker,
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
            let world = world::current();
            Box::new(move || {
                let _visit = world.as_ref().map(world::World::enter);
                let result = job();
                *lock(&slot) = Some(result);
            })
        });
        let detector = BlockDetector::new(timeouts);
        let (overlap, escaped) = group::run(jobs.collect(), &self.workers, choose, conductor, detector, is_traced);
        let GroupRun { ended, stints, handovers, has_stalled_in_vain, trace, stuck, .. } = overlap;
        for &(job, _) in stuck.iter().rev() {
            self.workers.remove(job).stranded.get_or_init(Stranded::new);
        }
        if let Some(payload) = escaped {
            panic::resume_unwind(payload);
        }
        let results =
            slots.iter().enumerate().map(|(job, slot)| lock(slot).take_if(|_| ended.contains(&job))).collect();
        Ok(GroupRun { results, ended, stints, handovers, has_stalled_in_vain, trace, stuck })
    }

    fn start_worker(&self) -> io::Result<Worker> {
        let (tasks, inbox) = mpsc::channel::<Work>();
        let stranded = Arc::new(OnceLock::new());
        let (prepare, shared) = (Arc::clone(&self.prepare), Arc::clone(&stranded));
        let (tell, told) = mpsc::channel();
        let serve = move || {
            let _stranded = shared;
            prepare();
            let _ = tell.send(());
            inbox.into_iter().for_each(|task| task());
        };
        world::hiring(|| builder().spawn(serve))?;
        // A job that waited for its thread to start would seem blocked.
        told.recv().map_err(|_| io::Error::other("a worker thread panicked while it was prepared"))?;
        Ok(Worker { tasks, stranded })
    }
}
