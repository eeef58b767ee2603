//! Passes that change the shape of values: variants, and the order of siblings.

use super::{Shrinker, long};
use crate::tape::order::compare_at;
use crate::tape::{Choice, Kind, children, edit, end_of, subtree};

/// Passes that try every alternative give up after this many.
const FEW: usize = 16;

/// Tries other variants and earlier operations: with the same fields, with the simplest ones, and everywhere at once.
pub(super) fn variants(shrinker: &mut Shrinker<'_>) {
    shrinker.each_position(|shrinker, at| {
        let node = shrinker.best[at];
        if !matches!(node.kind, Kind::Variant | Kind::Call) {
            return;
        }
        let tape = shrinker.best.clone();
        let twins: Vec<usize> = (at..tape.len())
            .filter(|&other| {
                (tape[other].kind, tape[other].name, tape[other].value) == (node.kind, node.name, node.value)
            })
            .collect();
        // A later variant can be the simpler one if it holds less.
        let last = if node.kind == Kind::Variant && node.len > 1 { node.high } else { node.value - 1 };
        let _ = (0..=last).take(FEW).any(|value| {
            shrinker.adopt(&edit::set(&tape, [(at, value)]))
                || shrinker.adopt(&edit::replace(&tape, at, &[Choice { value, len: 0, ..node }]))
                || shrinker.adopt(&edit::set(&tape, twins.iter().map(|&twin| (twin, value))))
        });
    });
}

/// Puts simpler calls, items and fields first.
pub(super) fn siblings(shrinker: &mut Shrinker<'_>) {
    sort_children(shrinker, None);
    shrinker.each_position(|shrinker, at| {
        if shrinker.best[at].len > 1 {
            sort_children(shrinker, Some(at));
        }
    });
}

fn sort_children(shrinker: &mut Shrinker<'_>, parent: Option<usize>) {
    let (tape, first) = (shrinker.best.clone(), usize::from(parent.is_none()));
    let places = children(&tape, parent);
    let is_uniform = places.iter().all(|&at| tape[at].kind == tape[places[0]].kind);
    let mut sorted: Vec<usize> = (0..places.len()).collect();
    if is_uniform && parent.is_some() {
        sorted.sort_by(|&a, &b| compare_at(&tape, places[a], &tape, places[b]));
    }
    // Swaps would move an item through a long list one place at a time.
    if shrinker.adopt(&edit::select(&tape, parent, &sorted)) || parent.is_some_and(|list| long::is_long(&tape, list)) {
        return;
    }
    for a in first..places.len() {
        for b in (a + 1..places.len()).take(if places.len() > FEW { 1 } else { FEW }) {
            let (tape, count) = (&shrinker.best, shrinker.count(parent));
            if count != places.len() || shrinker.is_out_of_budget {
                return;
            }
            let now = children(tape, parent);
            if tape[now[a]].kind == tape[now[b]].kind && compare_at(tape, now[b], tape, now[a]).is_lt() {
                let mut order: Vec<usize> = (0..count).collect();
                order.swap(a, b);
                shrinker.adopt(&edit::select(tape, parent, &order));
            }
        }
    }
}

/// Moves the items of a list to the front of a later one: all of them and without their call, all of them, or the last.
pub(super) fn move_items(shrinker: &mut Shrinker<'_>) {
    shrinker.each_position(|shrinker, from| {
        if shrinker.best[from].kind != Kind::List || shrinker.best[from].len == 0 {
            return;
        }
        let tape = shrinker.best.clone();
        let (items, end) = (children(&tape, Some(from)), end_of(&tape, from));
        let calls = children(&tape, None);
        let call = calls.partition_point(|&call| call <= from) - 1;
        let _ = (end..tape.len()).filter(|&to| tape[to].kind == Kind::List).take(4).any(|to| {
            let moved = |start: usize| {
                let filled = edit::refill(&tape, to, &[&tape[start..end], &subtree(&tape, to)[1..]].concat());
                edit::refill(&filled, from, &tape[from + 1..start])
            };
            (call > 0 && shrinker.adopt(&edit::remove(&moved(from + 1), None, call..call + 1)))
                || shrinker.adopt(&moved(from + 1))
                || (!long::is_long(&tape, from) && shrinker.adopt(&moved(items[items.len() - 1])))
        });
    });
}

/// Makes the calls that built an argument the whole case, as the fault may lie among them.
pub(super) fn built_as_case(shrinker: &mut Shrinker<'_>) {
    shrinker.each_position(|shrinker, at| {
        let tape = &shrinker.best;
        // A built value is a group of its constructor's call and a list of further calls.
        if tape[at].kind == Kind::Group
            && let [start, calls] = children(tape, Some(at))[..]
            && (tape[start].kind, tape[start].high) == (Kind::Call, tape[0].high)
        {
            shrinker.adopt(&[subtree(tape, start), &subtree(tape, calls)[1..]].concat());
        }
    });
}
