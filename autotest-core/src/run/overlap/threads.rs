//! A group of plain calls, each on a real thread.

use super::{Member, Moment, Overlap, Pace, call_shared, other};
use crate::draw::effects::Effects;
use crate::host::threads::{self, Conductor, Job, Others, Scheduler, Segment, Threads, Timeouts, Until};
use crate::host::{Skip, panics, runtime};
use crate::plan::{Failure, FailureKind, Lent, Phase, Sharing, Stop, Verdict};
use crate::run::instance::Instance;
use std::cell::RefCell;
use std::sync::Arc;
use std::time::Instant;

/// A call that passes so many points may be spinning for what another holds. Calls that are meant to run alone get longer.
const SPINNING: u64 = 500;
const SPINNING_IN_TURN: u64 = 200_000;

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

/// Has a call let go of its result once the others have returned, or may be waiting for it.
fn release(others: Others, holders: &[usize]) -> Option<usize> {
    (!matches!(others, Others::Busy(..SPINNING))).then_some(holders[0])
}

/// Has each member take its turn in this `order`, and runs `between` before it. A call that waits for a result which is
/// still held gets it in the end, so that no thread is lost.
fn in_turn(
    order: &[usize],
    timeouts: Timeouts,
    mut between: impl FnMut(),
) -> impl FnMut(Others, &[usize]) -> Option<usize> {
    let mut taken = 0;
    let mut moved = Instant::now();
    move |others, parked| {
        let holder = order[..taken].iter().copied().find(|member| parked.contains(member));
        match others {
            Others::Done => {
                between();
                let next = order.get(taken).copied().filter(|next| parked.contains(next));
                taken = order.len().min(taken + 1);
                moved = Instant::now();
                next.or(Some(parked[0]))
            }
            Others::Busy(..SPINNING_IN_TURN) => {
                moved = Instant::now();
                None
            }
            Others::Blocked => holder.filter(|_| moved.elapsed() > timeouts.in_silence),
            Others::Busy(_) => holder,
            Others::Stuck => holder.or(Some(parked[0])),
        }
    }
}

pub(super) fn run(
    instance: &mut Instance,
    members: Vec<Member>,
    pace: Pace<'_>,
    timeouts: Timeouts,
    is_traced: bool,
) -> Overlap {
    let mut overlap = Overlap::of(&members);
    overlap.verdict = fill_in(&mut overlap, instance, members, pace, timeouts, is_traced);
    overlap
}

fn fill_in(
    overlap: &mut Overlap,
    instance: &mut Instance,
    members: Vec<Member>,
    pace: Pace<'_>,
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
    let first_effects = members[0].effects.clone();
    let detail = pace.detail();
    let jobs = members.into_iter().map(|Member { operation, mut arguments, effects }| -> Job<_> {
        let Some(Sharing::Thread(send)) = plan.operations.all[operation].sharing else {
            unreachable!("it runs on a thread")
        };
        let plan = plan.clone();
        let state = state.clone();
        let mut arguments = send(&mut *arguments);
        Box::new(runtime::carried(move || {
            panics::catch(|| call_shared(&plan, operation, Lent::Shared(state), &mut *arguments, effects, detail))
        }))
    });
    let mut of_tasks = Ok(());
    let settle = || {
        if of_tasks.is_ok() {
            // The workers are waiting, so nothing may unwind from here.
            let settled =
                panics::catch(|| instance.meeting(Some(first_effects.clone()), |it| it.surroundings.settle_tasks()));
            of_tasks = settled.unwrap_or_else(|caught| Stop::from_caught(caught, Phase::Task).raise());
        }
    };
    let ran = WORKERS.with_borrow_mut(|workers| match pace {
        Pace::InTurn(order) => {
            let conductor = Conductor { starts_parked: true, resume: &mut in_turn(order, timeouts, settle) };
            workers.overlap(jobs.collect(), choose, conductor, Timeouts::THOROUGH, is_traced)
        }
        _ => workers.overlap(
            jobs.collect(),
            choose,
            Conductor { starts_parked: false, resume: &mut release },
            timeouts,
            is_traced,
        ),
    });
    let mut ran =
        ran.map_err(|error| Stop::Misuse(format!("a thread for overlapping calls could not be started: {error}")))?;
    overlap.stints = ran.stints;
    overlap.handovers = ran.handovers;
    let mut have_parked = Vec::new();
    for &Segment { job, from, until } in &ran.trace {
        overlap.trace.extend(from.map(|site| (job, Moment::Passed(*site))));
        overlap.trace.extend(match until {
            Until::Point(_) => None,
            Until::Blocked => Some((job, Moment::Waited)),
            Until::Ended if have_parked.contains(&job) => Some((job, Moment::Released)),
            Until::Parked | Until::Ended => Some((job, Moment::Ended)),
        });
        have_parked.extend((until == Until::Parked).then_some(job));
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
    of_tasks
}
