//! Counts the cases that reach each label, on whichever of a law's threads.

use super::fresh::{Mover, mover};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

/// A label may be formatted from a value, so there could be no end to them.
pub(crate) const MOST_LABELS: usize = 50;
/// Labels that agree in so many characters are one.
const LONGEST_LABEL: usize = 100;

thread_local!(static BOARD: RefCell<Option<LabelBoard>> = const { RefCell::new(None) });
pub(crate) const BOARD_MOVER: Mover = mover!(BOARD);

/// Counts the running case under `name`. A law that passes shows how many of its cases reached each label.
///
/// A case counts once, however often it comes here. Outside a case this does nothing.
pub fn label(name: impl AsRef<str>) {
    // A destructor may run after the thread's own values have gone.
    let _ = BOARD.try_with(|board| board.borrow().iter().for_each(|board| board.note(name.as_ref())));
}

/// How many cases of each sort.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct CaseCount {
    pub fresh: u64,
    pub follow_ups: u64,
}

impl CaseCount {
    fn add(&mut self, is_fresh: bool) {
        *(if is_fresh { &mut self.fresh } else { &mut self.follow_ups }) += 1;
    }
}

#[derive(Default)]
struct Mark {
    count: CaseCount,
    is_in_this_case: bool,
}

impl Mark {
    fn end_case(&mut self, counts_as_fresh: Option<bool>) {
        if let (true, Some(is_fresh)) = (std::mem::take(&mut self.is_in_this_case), counts_as_fresh) {
            self.count.add(is_fresh);
        }
    }
}

/// What the cases of a law have reached.
#[derive(Default)]
pub(crate) struct LabelCounts {
    pub cases: CaseCount,
    /// In the order of their names. The labels beyond [`MOST_LABELS`] come last, as one without a name.
    pub labels: Vec<(Option<String>, CaseCount)>,
}

#[derive(Default)]
struct Marks {
    cases: CaseCount,
    named: BTreeMap<String, Mark>,
    others: Mark,
}

#[derive(Default)]
struct Board {
    is_listening: AtomicBool,
    marks: Mutex<Marks>,
}

/// Where the threads of one law leave their labels.
#[derive(Clone, Default)]
pub(crate) struct LabelBoard(Arc<Board>);

/// Has labels count as they did before, once it is dropped.
pub struct Muted(Option<LabelBoard>);

impl Drop for Muted {
    fn drop(&mut self) {
        self.0.iter().for_each(|board| board.0.is_listening.store(true, Relaxed));
    }
}

/// Has no label count until the result is dropped, as the calls in hand are not the case's own.
pub fn mute_labels() -> Muted {
    let silence = |board: &LabelBoard| board.0.is_listening.swap(false, Relaxed).then(|| board.clone());
    Muted(BOARD.try_with(|board| board.borrow().as_ref().and_then(silence)).ok().flatten())
}

impl LabelBoard {
    /// Gives this thread an empty one. A process with worlds has one law, whose threads may outlive a try at it.
    pub(crate) fn begin_law(has_worlds: bool) -> Self {
        static OF_THE_PROCESS: LazyLock<LabelBoard> = LazyLock::new(LabelBoard::default);
        let board = if has_worlds { OF_THE_PROCESS.clone() } else { Self::default() };
        *board.marks() = Marks::default();
        board.adopt();
        board
    }

    pub(crate) fn of_this_thread() -> Self {
        BOARD.with_borrow(|board| board.clone().unwrap_or_default())
    }

    /// Has this thread leave its labels here.
    pub(crate) fn adopt(&self) {
        BOARD.set(Some(self.clone()));
    }

    fn marks(&self) -> MutexGuard<'_, Marks> {
        self.0.marks.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn note(&self, name: &str) {
        if !self.0.is_listening.load(Relaxed) {
            return;
        }
        let name = name.char_indices().nth(LONGEST_LABEL).map_or(name, |(end, _)| &name[..end]);
        let marks = &mut *self.marks();
        let has_room = marks.named.len() < MOST_LABELS;
        let mark = match marks.named.get_mut(name) {
            Some(known) => known,
            None if has_room => marks.named.entry(name.to_owned()).or_default(),
            None => &mut marks.others,
        };
        mark.is_in_this_case = true;
    }

    pub(crate) fn begin_case(&self) {
        self.0.is_listening.store(true, Relaxed);
    }

    /// A case that has not passed is no evidence, and counts for nothing.
    pub(crate) fn end_case(&self, has_passed: bool, is_fresh: bool) {
        self.0.is_listening.store(false, Relaxed);
        let (marks, counts_as_fresh) = (&mut *self.marks(), has_passed.then_some(is_fresh));
        if has_passed {
            marks.cases.add(is_fresh);
        }
        marks.others.end_case(counts_as_fresh);
        marks.named.retain(|_, mark| {
            mark.end_case(counts_as_fresh);
            mark.count != CaseCount::default()
        });
    }

    pub(crate) fn counts(&self) -> LabelCounts {
        let marks = self.marks();
        let named = marks.named.iter().map(|(name, mark)| (Some(name.clone()), mark.count));
        let others = (marks.others.count != CaseCount::default()).then_some((None, marks.others.count));
        LabelCounts { cases: marks.cases, labels: named.chain(others).collect() }
    }
}
