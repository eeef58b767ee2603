//! A group of plain calls, each on a real thread.

use super::{Member, Moment, Overlap, call_shared, other};
use crate::draw::effects::Effects;
use crate::host::threads::{self, Job, Scheduler, Threads, Timeouts, Until};
use crate::host::{Skip, panics, runtime};
use crate::plan::{Failure, FailureKind, Lent, Phase, Sharing, Stop, Verdict};
use crate::run::instance::Instance;
use std::cell::RefCell;
use std::sync::Arc;

thread_local!(static WORKERS: RefCell<Threads> = RefCell::new(Threads::new(Arc::new(panics::silence_this_thread), threads::stack_size(), threads::helpers())));

/// Stays with a call until its script says otherwise. The end of a call, or its blocking, is a last such moment.
fn scheduler(effects: Vec<Effects>) -> Scheduler {
    let mut last = None;
    Box::new(move |choice| {
        let current = choice.current.map(|(job, _)| job).or(last);
        let switched = current
            .and_then(|job| Some(other(choice.ready, job, effects[job].switch(choice.current.map(|(_, site)| site))?)));
        *last.insert(switched.unwrap_or_else(|| choice.simplest()))
    })
}

pub(super) fn run(instance: &mut Instance, members: Vec<Member>, timeouts: Timeouts, is_traced: bool) -> Overlap {
    let mut overlap = Overlap::of(&members);
    overlap.verdict = fill_in(&mut overlap, instance, members, timeouts, is_traced);
    overlap
}

fn fill_in(
    overlap: &mut Overlap,
    instance: &mut Instance,
    members: Vec<Member>,
    timeouts: Timeouts,
    is_traced: bool,
) -> Verdict {
    if timeouts == Timeouts::QUICK && !threads::may_strand_more() {
        return Stop::Discarded(Skip::Because("too many threads have been lost to deadlocks")).raise();
    }
    let plan = instance.plan.clone();
    let state = instance.slot.0.take().zip(plan.overlapping.portable).and_then(|(state, portable)| portable(state));
    let state = Arc::new(state.expect("a type with calls on threads is `Sync`"));
    let choose = scheduler(members.iter().map(|member| member.effects.clone()).collect());
    let jobs = members.into_iter().map(|Member { operation, mut arguments, effects }| -> Job<_> {
        let Some(Sharing::Thread(send)) = plan.operations.all[operation].sharing else {
            unreachable!("it runs on a thread")
        };
        let plan = plan.clone();
        let state = state.clone();
        let mut arguments = send(&mut *arguments);
        Box::new(runtime::carried(move || {
            panics::catch(|| call_shared(&plan, operation, Lent::Shared(state), &mut *arguments, effects))
        }))
    });
    let ran = WORKERS.with_borrow_mut(|workers| workers.overlap(jobs.collect(), choose, timeouts, is_traced));
    let mut ran =
        ran.map_err(|error| Stop::Misuse(format!("a thread for overlapping calls could not be started: {error}")))?;
    overlap.did_overlap = ran.did_overlap;
    for segment in &ran.trace {
        overlap.trace.extend(segment.from.map(|site| (segment.job, Moment::Passed(*site))));
        overlap.trace.extend(match segment.until {
            Until::Point(_) => None,
            Until::Blocked => Some((segment.job, Moment::Waited)),
            Until::Ended => Some((segment.job, Moment::Ended)),
        });
    }
    // The threads that are stuck keep the value, and may hold its locks.
    instance.slot.0 = Arc::into_inner(state).filter(|_| ran.stuck.is_none()).map(|state| state as _);
    for job in ran.ended {
        // The first to panic may have poisoned a lock for the others.
        overlap.replies[job] =
            ran.results[job].take().transpose().map_err(|caught| Stop::from_caught(caught, Phase::Call))?;
    }
    match ran.stuck {
        Some(stuck) if stuck.is_deadlock || timeouts == Timeouts::QUICK => {
            overlap.stuck = stuck.jobs.iter().map(|&(job, site)| (job, site.copied())).collect()
        }
        Some(_) => {
            return Failure::new(
                FailureKind::NeverFinishes,
                "the calls kept waiting while another thread was at work".to_owned(),
            )
            .raise();
        }
        None => {}
    }
    Ok(())
}
