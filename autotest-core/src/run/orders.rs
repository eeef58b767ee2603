//! The orders in which calls can be made one at a time.

use super::{Call, Case, Fork};
use crate::host::threads::Stint;
use crate::plan::Verdict;

/// Whether the calls can all be made, whichever comes first.
pub(super) fn allows_every_order(case: &Case, calls: &[Call]) -> Verdict<bool> {
    if calls.iter().all(|call| !case.operation(call).is_guarded) {
        return Ok(true);
    }
    case.past().experiment(|| {
        for order in orders_where(calls.len(), &|_, _| false) {
            let fork = &mut case.past().fork(case.history.len())?;
            if !makes_all(case, fork, order.into_iter().map(|member| &calls[member]).collect())? {
                return Ok(false);
            }
        }
        Ok(true)
    })
}

/// Makes the calls in turn. One that waits for its condition is made as soon as that holds.
fn makes_all(case: &Case, fork: &mut Fork, mut calls: Vec<&Call>) -> Verdict<bool> {
    let mut next = 0;
    while let Some(&call) = calls.get(next) {
        let operation = case.operation(call);
        if fork.attempt(case, call)?.is_some() {
            calls.remove(next);
            next = 0;
        } else if operation.may_wait.is_some()
            && case.plan().settings.has_world
            && fork.arguments_of(call, case.tape()).is_some_and(|it| operation.may_begin(fork.state(), &*it))
        {
            next += 1;
        } else {
            return Ok(false);
        }
    }
    Ok(calls.is_empty())
}

/// The orders of these `stints`, by their jobs, in which none comes before one that had ended when it began. The
/// likeliest is the first: that in which the calls returned and began to drop their results.
pub(crate) fn orders_in_real_time(stints: &[Stint]) -> Vec<Vec<usize>> {
    let is_call = |stint: &Stint| stints.iter().find(|first| first.job == stint.job) == Some(stint);
    let mut sorted = stints.to_vec();
    sorted.sort_by_key(|stint| if is_call(stint) { stint.ended } else { stint.began });
    let orders = orders_where(sorted.len(), &|a, b| sorted[a].ended < sorted[b].began);
    orders.into_iter().map(|order| order.into_iter().map(|at| sorted[at].job).collect()).collect()
}

fn orders_where(count: usize, precedes: &dyn Fn(usize, usize) -> bool) -> Vec<Vec<usize>> {
    let longer = |order: Vec<usize>| {
        let left = Vec::from_iter((0..count).filter(|next| !order.contains(next)));
        let next = left.iter().filter(|&&next| !left.iter().any(|&other| precedes(other, next)));
        Vec::from_iter(next.map(|&next| [&order[..], &[next]].concat()))
    };
    (0..count).fold(vec![Vec::new()], |orders, _| orders.into_iter().flat_map(longer).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_that_began_after_another_had_returned_comes_after_it() {
        let stints = [(0, 1, 6), (1, 2, 3), (2, 4, 5)].map(|(job, began, ended)| Stint { job, began, ended });
        assert_eq!(orders_in_real_time(&stints), [[1, 2, 0], [1, 0, 2], [0, 1, 2]]);
    }
}
