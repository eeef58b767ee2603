//! Changes to a tape that keep it well formed.

use super::{Choice, Kind, children, end_of, subtree};
use std::ops::Range;

/// `tape` with `range`, which lies inside the choice at `within`, replaced.
fn splice(tape: &[Choice], within: Option<usize>, range: Range<usize>, new: &[Choice]) -> Vec<Choice> {
    let mut edited = [&tape[..range.start], new, &tape[range.end..]].concat();
    let mut at = 0;
    while let Some(inner) = within.filter(|&inner| at <= inner) {
        if end_of(tape, at) > inner {
            edited[at].len = edited[at].len + new.len() as u32 - range.len() as u32;
            at += 1;
        } else {
            at = end_of(tape, at);
        }
    }
    edited
}

/// The container that holds the choice at `at`.
pub(crate) fn parent(tape: &[Choice], at: usize) -> Option<usize> {
    (0..at).rev().find(|&earlier| end_of(tape, earlier) > at)
}

/// `tape` with `new` in place of the choice at `at` and its descendants.
pub(crate) fn replace(tape: &[Choice], at: usize, new: &[Choice]) -> Vec<Choice> {
    splice(tape, parent(tape, at), at..end_of(tape, at), new)
}

/// `tape` with `new` as the descendants of `parent`.
pub(crate) fn refill(tape: &[Choice], parent: usize, new: &[Choice]) -> Vec<Choice> {
    splice(tape, Some(parent), parent + 1..end_of(tape, parent), new)
}

/// `tape` with only the children of `parent` that `kept` numbers, in that order. Handles follow their calls.
pub(crate) fn select(tape: &[Choice], parent: Option<usize>, kept: &[usize]) -> Vec<Choice> {
    let places = children(tape, parent);
    let mut inner = Vec::with_capacity(tape.len());
    for &child in kept {
        inner.extend_from_slice(subtree(tape, places[child]));
    }
    if let Some(parent) = parent {
        return refill(tape, parent, &inner);
    }
    for choice in &mut inner {
        if matches!(choice.kind, Kind::Handle) {
            choice.value = kept.iter().position(|&call| call as i128 == choice.value).map_or(-1, |call| call as i128);
        }
    }
    inner
}

/// `tape` without a run of the children of `parent`.
pub(crate) fn remove(tape: &[Choice], parent: Option<usize>, run: Range<usize>) -> Vec<Choice> {
    let kept: Vec<usize> = (0..run.start).chain(run.end..children(tape, parent).len()).collect();
    select(tape, parent, &kept)
}

/// `tape` with new values at some positions.
pub(crate) fn set(tape: &[Choice], values: impl IntoIterator<Item = (usize, i128)>) -> Vec<Choice> {
    let mut edited = tape.to_vec();
    for (at, value) in values {
        edited[at].value = value;
    }
    edited
}
