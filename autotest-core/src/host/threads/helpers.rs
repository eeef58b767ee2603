//! The threads that the code under test started, and whether any of them is at work.
//!
//! The kernel does not record who started a thread, but a thread without a name inherits its creator's. So each test
//! names its own threads with a mark. A thread that was given a name is placed only by when it appeared.

use super::kernel::{self, Activity, Census, Probe, Tid, View};
use super::lock;
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

const MARK_PREFIX: &str = "autotest#";
/// How often to look before giving the cautious answer, while threads come and go.
const ATTEMPTS: usize = 8;

/// The engine's own threads, of every test.
static ENLISTED: Mutex<BTreeSet<Tid>> = Mutex::new(BTreeSet::new());
/// How many of them have left that list. Each does so before it ends.
static DEPARTURES: AtomicU32 = AtomicU32::new(0);

thread_local! {
    static ENLISTMENT: OnceCell<Enlistment> = const { OnceCell::new() };
}

/// Ends with its thread, whose number the kernel may give out again.
struct Enlistment(Tid);

impl Drop for Enlistment {
    fn drop(&mut self) {
        // It may yet run the handlers of `exit`, which must not take it for a helper.
        kernel::rename_this_thread("autotest");
        lock(&ENLISTED).remove(&self.0);
        DEPARTURES.fetch_add(1, SeqCst);
    }
}

/// Which threads to ask about. Each takes in the one before it, and none the main thread or an enlisted one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reach {
    /// Threads that inherited this test's mark, in any of its cases. They are surely its own.
    Marked,
    /// Also named threads that appeared since the case began, unless named like a test. They may be another test's.
    Case,
    /// Also all others, since a global pool serves every test, whichever one started it.
    Process,
}

/// One test's view of the threads that its code started. Clones share it.
#[derive(Clone)]
pub(crate) struct Helpers(Option<Arc<Mutex<Roll>>>);

struct Roll {
    census: Census,
    mark: String,
    stamp: Option<(u64, Tid)>,
    /// The threads that may be helpers, each with the least reach that takes it in.
    candidates: BTreeMap<Tid, Reach>,
    /// The threads that are not, in rising order.
    others: Vec<Tid>,
    /// The numbers of threads and of departures when every thread was last known to be the engine's own.
    when_alone: Option<(u64, u32)>,
}

impl Helpers {
    /// It knows nothing, and holds no files.
    pub(super) const BLIND: Self = Self(None);

    /// Call it on the test's own thread, which it enlists.
    pub(crate) fn new(view: View) -> Self {
        static TESTS: AtomicU32 = AtomicU32::new(0);
        let census = if view == View::Kernel { Census::open() } else { None };
        let helpers = Self(census.map(|census| {
            let mark = format!("{MARK_PREFIX}{:x}", TESTS.fetch_add(1, SeqCst));
            let candidates = BTreeMap::new();
            Arc::new(Mutex::new(Roll { census, mark, stamp: None, candidates, others: Vec::new(), when_alone: None }))
        }));
        helpers.enlist_this_thread();
        helpers.begin_case();
        helpers
    }

    /// Says that this thread is the engine's: it is no helper of any test, and those that it starts are this test's.
    pub(crate) fn enlist_this_thread(&self) {
        let Some(roll) = &self.0 else { return };
        let Some(tid) = kernel::this_thread() else { return };
        lock(&ENLISTED).insert(tid);
        ENLISTMENT.with(|enlistment| _ = enlistment.get_or_init(|| Enlistment(tid)));
        let mut roll = lock(roll);
        kernel::rename_this_thread(&roll.mark);
        roll.file(tid, None);
    }

    /// From now on, the named threads that exist already are only within [`Reach::Process`].
    pub(crate) fn begin_case(&self) {
        let Some(roll) = &self.0 else { return };
        let mut roll = lock(roll);
        roll.refresh();
        roll.candidates.values_mut().filter(|reach| **reach == Reach::Case).for_each(|reach| *reach = Reach::Process);
    }

    /// What the most active thread within reach is doing. `Idle` means that all were idle at one moment.
    ///
    /// A helper may have replied just before it went idle, so look for its reply after asking.
    pub(crate) fn activity(&self, reach: Reach) -> Activity {
        let Some(roll) = &self.0 else { return Activity::Unknown };
        let mut roll = lock(roll);
        if roll.is_alone() {
            return Activity::Idle;
        }
        // One helper can wake or start another and go idle between two looks, so a quiet look must repeat.
        let mut last = None;
        for _ in 0..ATTEMPTS {
            let is_whole = roll.refresh();
            let (activity, seen) = roll.look(reach);
            if is_whole && roll.candidates.is_empty() {
                roll.note_if_alone();
            }
            if is_whole && (activity > Activity::TimedWait || seen.is_empty() || last.as_ref() == Some(&seen)) {
                return activity;
            }
            last = Some(seen);
        }
        Activity::Running
    }

    /// Whether this thread bears this test's mark.
    pub(crate) fn owns_this_thread(&self) -> bool {
        let name = kernel::this_thread().and_then(kernel::name_of);
        self.0.as_ref().zip(name).is_some_and(|(roll, name)| lock(roll).mark == name)
    }

    /// Whether this thread is a helper that bears the mark of any test, even one that is over.
    pub(crate) fn is_this_thread_marked() -> bool {
        let tid = kernel::this_thread().filter(|&tid| !is_the_engines(tid));
        tid.and_then(kernel::name_of).is_some_and(|name| name.starts_with(MARK_PREFIX))
    }

    #[cfg(test)]
    pub(super) fn reach_of(&self, tid: Tid) -> Option<Reach> {
        lock(self.0.as_ref()?).candidates.get(&tid).copied()
    }

    /// Gives `None` without the kernel's view.
    pub(super) fn probe_this_thread(&self) -> Option<Probe> {
        self.0.as_ref().and_then(|_| Probe::open(kernel::this_thread()?))
    }
}

fn is_the_engines(tid: Tid) -> bool {
    tid == std::process::id() || lock(&ENLISTED).contains(&tid)
}

impl Roll {
    /// Whether every thread is still the engine's own. With no departure none has ended, so a new one raises the count.
    fn is_alone(&self) -> bool {
        let Some((threads, departures)) = self.when_alone else { return false };
        self.census.count() == Some(threads) && DEPARTURES.load(SeqCst) == departures
    }

    /// Call it when the roll is up to date and holds no candidate.
    fn note_if_alone(&mut self) {
        let departures = DEPARTURES.load(SeqCst);
        let is_alone = self.others.iter().all(|&tid| is_the_engines(tid));
        self.when_alone = is_alone.then_some((self.others.len() as u64, departures));
    }

    /// Brings the roll up to date, and says whether that worked.
    fn refresh(&mut self) -> bool {
        let stamp = self.census.stamp();
        if stamp.is_some() && stamp == self.stamp {
            return true;
        }
        let Some(mut tids) = (0..ATTEMPTS).find_map(|_| self.census.list()) else { return false };
        tids.sort_unstable();
        self.stamp = stamp;
        self.when_alone = None;
        self.candidates.retain(|tid, _| tids.binary_search(tid).is_ok());
        self.others.retain(|tid| tids.binary_search(tid).is_ok());
        for tid in tids {
            if self.others.binary_search(&tid).is_err() && !self.candidates.contains_key(&tid) {
                self.file(tid, self.place(tid, Reach::Case));
            }
        }
        true
    }

    /// The least reach that takes in a thread, going by its name.
    fn place(&self, tid: Tid, if_named: Reach) -> Option<Reach> {
        if is_the_engines(tid) {
            return None;
        }
        // One that has just ended stays for a look, which will find it gone and make the caller look again.
        let name = kernel::name_of(tid).unwrap_or_default();
        if name == self.mark {
            return Some(Reach::Marked);
        }
        let is_of_another_test = name.starts_with(MARK_PREFIX) || name.contains("::");
        Some(if is_of_another_test { Reach::Process } else { if_named })
    }

    fn file(&mut self, tid: Tid, reach: Option<Reach>) {
        if let Some(reach) = reach {
            self.candidates.insert(tid, reach);
        } else if let Err(index) = self.others.binary_search(&tid) {
            self.candidates.remove(&tid);
            self.others.insert(index, tid);
        }
    }

    /// The greatest activity within reach, and how often each thread has run.
    fn look(&mut self, reach: Reach) -> (Activity, Vec<(Tid, Option<u64>)>) {
        let (mut greatest, mut seen, mut misplaced) = (Activity::Idle, Vec::new(), Vec::new());
        for (&tid, &least) in self.candidates.iter().filter(|(_, least)| **least <= reach) {
            let probe = Probe::open(tid);
            let activity = probe.as_ref().map_or(Activity::Idle, Probe::activity);
            // A thread takes its name only after it has started, so the first one read may be out of date.
            if activity > greatest && least != Reach::Marked {
                let place = self.place(tid, least);
                if place.is_none_or(|least| least > reach) {
                    misplaced.push((tid, place));
                    continue;
                }
            }
            greatest = greatest.max(activity);
            seen.push((tid, probe.as_ref().map(Probe::runs)));
            if greatest == Activity::Running {
                break;
            }
        }
        misplaced.into_iter().for_each(|(tid, place)| self.file(tid, place));
        (greatest, seen)
    }
}
