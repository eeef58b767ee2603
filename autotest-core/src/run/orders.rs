//! The orders in which calls can be made one at a time.

/// Every order of `count` calls, beginning with the one that they were drawn in.
pub(crate) fn orders(count: usize) -> Vec<Vec<usize>> {
    let longer = |order: Vec<usize>| {
        (0..count).filter(|next| !order.contains(next)).map(|next| [&order[..], &[next]].concat()).collect::<Vec<_>>()
    };
    (0..count).fold(vec![Vec::new()], |orders, _| orders.into_iter().flat_map(longer).collect())
}
