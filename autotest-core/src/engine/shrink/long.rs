//! Passes for lists of hundreds or thousands of leaves, which need their length and seldom their items.
//!
//! They make such a list a run of equal items, and search its length by halves. The other passes skip the inside of a run.

use super::Shrinker;
use super::lower::{descend, is_reducible};
use crate::tape::order::simplest;
use crate::tape::{Choice, Kind, children, edit, end_of};

/// A list with more items than this is long.
const LONG: usize = 64;
/// So many items at each end of a run are shrunk one by one.
const RIM: usize = 2;
/// A run is more than this many equal leaves.
const RUN: usize = 32;
/// After so many items that must stay as they are, the rest of a list is left to the other passes.
const MOST_KEPT: usize = 8;
/// A long list is cut into no more chunks than this.
const MOST_CHUNKS: usize = 32;
/// How many later lists each is paired with.
const PARTNERS: usize = 3;
/// Items that make up for the header of a record, when two records become one.
const SLACK: [usize; 3] = [0, 16, 256];

/// How many positions from `at` on lie inside a run, and not near its ends.
pub(super) fn inside_run(tape: &[Choice], at: usize) -> usize {
    let Some(leaf) = tape.get(at).filter(|leaf| leaf.kind.is_leaf()) else { return 0 };
    let is_equal = |other: &&Choice| other.kind == leaf.kind && other.value == leaf.value;
    let before = tape[..at].iter().rev().take(RUN).take_while(is_equal).count();
    let onward = if before < RIM { 0 } else { tape[at..].iter().take_while(is_equal).count() };
    if before + onward > RUN { onward.saturating_sub(RIM) } else { 0 }
}

pub(super) fn is_long(tape: &[Choice], at: usize) -> bool {
    tape.get(at).is_some_and(|list| list.len as usize > LONG) && has_leaves(tape, at)
}

/// Whether the choice at `at` is a list of one leaf or more.
fn has_leaves(tape: &[Choice], at: usize) -> bool {
    tape[at].kind == Kind::List && tape[at].len > 0 && items(tape, at).iter().all(|item| item.kind.is_leaf())
}

/// Whether the choice at `at` is an item of a long list. An amount moved there would creep through it item by item.
pub(super) fn is_item(tape: &[Choice], at: usize) -> bool {
    edit::parent(tape, at).is_some_and(|list| is_long(tape, list))
}

/// The size of the chunks that are too small to be worth deleting from the list at `at`, one after the other.
pub(super) fn too_fine(tape: &[Choice], at: usize) -> usize {
    if is_long(tape, at) { tape[at].len as usize / MOST_CHUNKS } else { 0 }
}

fn items(tape: &[Choice], list: usize) -> &[Choice] {
    &tape[list + 1..end_of(tape, list)]
}

/// `tape` with so many items in the list. It grows and shrinks in the middle, as its ends are likelier to matter.
fn resized(tape: &[Choice], list: usize, length: usize) -> Vec<Choice> {
    let old = items(tape, list);
    let kept = old.len().min(length);
    let (front, back) = (&old[..kept / 2], &old[old.len() - kept.div_ceil(2)..]);
    edit::refill(tape, list, &[front, &vec![old[old.len() / 2]; length - kept], back].concat())
}

/// `tape` with new lengths for two lists, the earlier first.
fn both_resized(tape: &[Choice], earlier: (usize, usize), later: (usize, usize)) -> Vec<Choice> {
    resized(&resized(tape, later.0, later.1), earlier.0, earlier.1)
}

impl Shrinker<'_> {
    /// Makes a long list as short and as plain as it can be alone.
    pub(super) fn simplify_long(&mut self, list: usize) {
        for step in [Self::level, Self::keep_front, Self::keep_back, Self::clear_stretches] {
            if is_long(&self.best, list) {
                step(self, &self.best.clone(), list);
            }
        }
    }

    /// Makes all items equal: to the simplest value, to the next, or to the greatest of them, which may be the widest.
    fn level(&mut self, tape: &[Choice], list: usize) {
        let all = items(tape, list);
        let Some(&greatest) = all.iter().filter(|item| is_reducible(item)).max_by_key(|item| item.value) else {
            return;
        };
        let (plain, length) = (simplest(&greatest), all.len());
        // With greater items, a list is only simpler if it is shorter.
        let _ = [(plain, length), (plain + 1, length), (greatest.value, length - 1)]
            .into_iter()
            .any(|(value, length)| self.adopt(&edit::refill(tape, list, &vec![Choice { value, ..greatest }; length])));
    }

    fn keep_front(&mut self, tape: &[Choice], list: usize) {
        let all = items(tape, list);
        descend(all.len() as u128, |kept| self.adopt(&edit::refill(tape, list, &all[..kept as usize])));
    }

    fn keep_back(&mut self, tape: &[Choice], list: usize) {
        let all = items(tape, list);
        descend(all.len() as u128, |kept| self.adopt(&edit::refill(tape, list, &all[all.len() - kept as usize..])));
    }

    /// Gives the items between those that matter their simplest value.
    fn clear_stretches(&mut self, tape: &[Choice], list: usize) {
        let (mut start, end) = (list + 1, end_of(tape, list));
        for _ in 0..MOST_KEPT {
            let now = self.best.clone();
            let Some(first) = (start..end).find(|&at| now.len() == tape.len() && is_reducible(&now[at])) else {
                return;
            };
            let plain = simplest(&now[first]);
            start = first + 1;
            descend((end - first) as u128, |left| {
                let stop = end - left as usize;
                let is_adopted = self.adopt(&edit::set(&now, (first..stop).map(|at| (at, plain))));
                start = if is_adopted { stop + 1 } else { start };
                is_adopted
            });
        }
    }

    /// Visits each list with each of the next few, where one of the two is long, until a pair changes the case.
    fn each_long_pair(&mut self, mut visit: impl FnMut(&mut Self, &[Choice], usize, usize)) {
        self.each_position(|shrinker, earlier| {
            if !has_leaves(&shrinker.best, earlier) {
                return;
            }
            let (tape, shrinks) = (shrinker.best.clone(), shrinker.shrinks);
            let is_partner =
                |&later: &usize| has_leaves(&tape, later) && tape[earlier].len.max(tape[later].len) as usize > LONG;
            for later in (earlier + 1..tape.len()).filter(is_partner).take(PARTNERS) {
                if shrinker.shrinks == shrinks {
                    visit(shrinker, &tape, earlier, later);
                }
            }
        });
    }
}

/// Deletes a call, and makes the list of another longer by as much as it had: two writes become one.
pub(super) fn merges(shrinker: &mut Shrinker<'_>) {
    if shrinker.best.len() <= LONG {
        return;
    }
    let mut shrinks = None;
    while shrinks.replace(shrinker.shrinks) != Some(shrinker.shrinks) {
        shrinker.each_long_pair(|shrinker, tape, earlier, later| {
            let calls = children(tape, None);
            let call_of = |at: usize| calls.partition_point(|&call| call <= at) - 1;
            let total = (tape[earlier].len + tape[later].len) as usize;
            let mut merge = |gone: usize, kept: usize, slack: usize| {
                let call = call_of(gone);
                (call > 0 && call != call_of(kept))
                    && shrinker.adopt(&edit::remove(&resized(tape, kept, total + slack), None, call..call + 1))
            };
            let _ = SLACK.into_iter().any(|slack| merge(earlier, later, slack) || merge(later, earlier, slack));
        });
    }
}

/// Two lists keep the sum of their lengths, or their difference.
pub(super) fn lengths(shrinker: &mut Shrinker<'_>) {
    shrinker.each_long_pair(|shrinker, tape, earlier, later| {
        let (ours, theirs, shrinks) = (tape[earlier].len as usize, tape[later].len as usize, shrinker.shrinks);
        let shorter = ours.min(theirs);
        descend(shorter as u128, |left| {
            let cut = shorter - left as usize;
            shrinker.adopt(&both_resized(tape, (earlier, ours - cut), (later, theirs - cut)))
        });
        if shrinker.shrinks == shrinks {
            descend(ours as u128, |left| {
                let left = left as usize;
                shrinker.adopt(&both_resized(tape, (earlier, left), (later, theirs + ours - left)))
            });
        }
    });
}
