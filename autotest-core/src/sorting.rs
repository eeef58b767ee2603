//! One sort for every type. Each instance of the standard one adds noticeably to every user's build.

use std::cmp::Ordering;

/// Sorts `items`, keeping equal ones in their order.
pub(crate) fn sort_by<T>(items: &mut Vec<T>, compare: impl Fn(&T, &T) -> Ordering) {
    if items.len() > 1 {
        let order = order(items.len(), &|a, b| compare(&items[a], &items[b]));
        let mut unsorted = Vec::new();
        for item in std::mem::take(items) {
            unsorted.push(Some(item));
        }
        for position in order {
            items.extend(unsorted[position].take());
        }
    }
}

fn order(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
    order
}
