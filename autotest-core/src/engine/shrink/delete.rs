//! Passes that take calls and list items out.

use super::{Shrinker, long};
use crate::tape::order::simplest;
use crate::tape::{Choice, Kind, children, digest, edit, end_of, subtree};
use std::ops::Range;

/// How many numbers, rows or columns a pass tries in one place.
const FEW: usize = 24;

impl Shrinker<'_> {
    fn delete(&mut self, parent: Option<usize>, run: Range<usize>) -> bool {
        let count = self.count(parent);
        if run.is_empty() || run.end > count || self.is_out_of_budget {
            return false;
        }
        let (removed, mut candidate) = (run.len() as i128, edit::remove(&self.best, parent, run));
        if let Some(list) = parent.filter(|&list| count as i128 - removed < self.best[list].low) {
            // The list cannot be shorter, unless its length is an earlier choice.
            let is_length = |choice: &Choice| choice.kind == Kind::Int && choice.value == self.best[list].low;
            let Some(length) = candidate[..list].iter_mut().rfind(|choice| is_length(choice)) else { return false };
            length.value -= removed;
        }
        self.adopt(&candidate)
    }
}

/// Everything, whole operations, large chunks, and then runs that grow for as long as they can.
pub(super) fn runs(shrinker: &mut Shrinker<'_>) {
    shrinker.each_sequence(|shrinker, parent, first| {
        shrinker.delete(parent, first..shrinker.count(parent));
        match parent {
            None => whole_operations(shrinker),
            Some(list) if long::is_long(&shrinker.best, list) => shrinker.simplify_long(list),
            Some(_) => {}
        }
        let mut size = shrinker.count(parent) / 2;
        while size > parent.map_or(0, |list| long::too_fine(&shrinker.best, list)).max(2) {
            let (mut start, shrinks) = (first, shrinker.shrinks);
            while start < shrinker.count(parent) && !shrinker.is_out_of_budget {
                let end = shrinker.count(parent).min(start + size);
                start += if shrinker.delete(parent, start..end) { 0 } else { size };
            }
            // Where no chunk of a size can go, a quarter of that size is the next worth trying.
            size = (size / if shrinker.shrinks == shrinks { 4 } else { 2 }).min(shrinker.count(parent) / 2);
        }
        let mut start = first;
        while start < shrinker.count(parent) && !shrinker.is_out_of_budget {
            let mut size = 1;
            while shrinker.delete(parent, start..start + size) {
                size *= 2;
            }
            if size == 1 {
                start = shrinker.next_child(parent, start);
            }
        }
        // Once each list is as short as it can be, a merged one would seldom have quite the right length.
        if parent.is_none() {
            long::merges(shrinker);
        }
    });
}

fn whole_operations(shrinker: &mut Shrinker<'_>) {
    let operations = |tape: &[Choice]| children(tape, None).into_iter().map(|at| tape[at].value).collect::<Vec<_>>();
    let last = operations(&shrinker.best).into_iter().skip(1).max().unwrap_or(-1);
    for operation in 0..=last {
        let calls = operations(&shrinker.best);
        let kept: Vec<usize> =
            (0..calls.len()).filter(|&call| call == 0 || call == calls.len() - 1 || calls[call] != operation).collect();
        shrinker.adopt(&edit::select(&shrinker.best, None, &kept));
    }
}

/// One child, while numbers that may count or index the children go down by one.
pub(super) fn with_shift(shrinker: &mut Shrinker<'_>) {
    shrinker.each_sequence(|shrinker, parent, first| {
        let mut child = first;
        while child < shrinker.count(parent).min(4 * FEW) && !shrinker.is_out_of_budget {
            let (place, shorter) =
                (children(&shrinker.best, parent)[child], edit::remove(&shrinker.best, parent, child..child + 1));
            let is_raised = |&at: &usize| shorter[at].kind == Kind::Int && shorter[at].value > simplest(&shorter[at]);
            let raised: Vec<usize> = (0..shorter.len()).filter(is_raised).collect();
            let among =
                |keep: &dyn Fn(usize) -> bool| raised.iter().copied().filter(|&at| keep(at)).collect::<Vec<_>>();
            let mut groups = vec![
                among(&|at| shorter[at].value > (child - first) as i128),
                among(&|at| at >= place),
                raised.clone(),
            ];
            let is_outside = |at: usize| parent.is_none_or(|list| at < list || at >= end_of(&shorter, list));
            groups.extend(raised.iter().filter(|&&at| is_outside(at)).take(FEW).map(|&at| among(&|other| other == at)));
            let adopted = groups
                .iter()
                .filter(|group| !group.is_empty())
                .any(|group| shrinker.adopt(&edit::set(&shorter, group.iter().map(|&at| (at, shorter[at].value - 1)))));
            if !adopted {
                child = shrinker.next_child(parent, child);
            }
        }
    });
}

/// A size goes down by one, and the later lists whose lengths it fixes lose a row, a column or both.
pub(super) fn dimensions(shrinker: &mut Shrinker<'_>) {
    shrinker.each_position(|shrinker, at| {
        while let Some(&size) = shrinker.best.get(at).filter(|it| it.kind == Kind::Int && it.value > it.low.max(0)) {
            let (tape, size) = (edit::set(&shrinker.best, [(at, size.value - 1)]), size.value as usize);
            let is_sized =
                |it: &Choice| it.kind == Kind::List && it.low == it.high && it.low % size.max(1) as i128 == 0;
            let lists: Vec<usize> =
                (at..tape.len()).rev().filter(|&it| is_sized(&tape[it]) && tape[it].len > 0).collect();
            let without = |(line, (row, column)): (usize, (bool, bool))| {
                lists.iter().fold(tape.clone(), |tape, &list| {
                    let count = children(&tape, Some(list)).len();
                    let is_gone = |item: usize| (row && item * size / count == line) || (column && item % size == line);
                    edit::select(&tape, Some(list), &(0..count).filter(|&item| !is_gone(item)).collect::<Vec<_>>())
                })
            };
            let lines = 0..if lists.is_empty() { 0 } else { size.min(FEW) };
            let mut cuts = lines.flat_map(|line| [(true, false), (false, true), (true, true)].map(|way| (line, way)));
            if !cuts.any(|cut| shrinker.adopt(&without(cut))) {
                break;
            }
        }
    });
}

/// One item from every list that has it, so that keys which must be equal stay equal.
pub(super) fn everywhere(shrinker: &mut Shrinker<'_>) {
    shrinker.each_position(|shrinker, at| {
        while at < shrinker.best.len()
            && edit::parent(&shrinker.best, at).is_some_and(|list| shrinker.best[list].kind == Kind::List)
        {
            let (item, mut candidate, mut lists) = (digest(subtree(&shrinker.best, at)), shrinker.best.clone(), 0);
            for list in (0..candidate.len()).rev().filter(|&list| shrinker.best[list].kind == Kind::List) {
                let items = children(&candidate, Some(list));
                if let Some(child) = items.iter().position(|&place| digest(subtree(&candidate, place)) == item) {
                    (candidate, lists) = (edit::remove(&candidate, Some(list), child..child + 1), lists + 1);
                }
            }
            if lists < 2 || !shrinker.adopt(&candidate) {
                break;
            }
        }
    });
}
