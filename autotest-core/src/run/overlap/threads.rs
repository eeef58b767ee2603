//! A group whose calls each run on a real thread.

use super::{Member, Moment, Overlap, Pace, call_shared, other};
use crate::draw::effects::{self, Access, Effects};
use crate::host::instruments::places;
use crate::host::labels::LabelBoard;
use crate::host::threads::{self, Conductor, Job, Others, Picker, Segment, Threads, Timeouts, Turn, Until};
use crate::host::{Site, Skip, panics, runtime};
use crate::plan::{Lent, Phase, Sharing, Stop, Verdict};
use crate::run::instance::Instance;
use crate::run::surroundings::Surroundings;
use std::cell::RefCell;
use std::sync::Arc;

/// A call that passes so many points may be spinning for what another holds. Calls that are meant to run alone get longer.
const SPINNING: u64 = 500;
const SPINNING_IN_TURN: u64 = 200_000;

thread_local!(static WORKERS: RefCell<Threads> = RefCell::new(workers()));

fn workers() -> Threads {
    let labels = LabelBoard::of_this_thread();
    Threads::new(Arc::new(move || {
        panics::silence_this_thread();
        labels.adopt();
    }))
}

/// Stays with a call until its script says otherwise. The end of a call, or its blocking, is a last such moment.
fn picker(effects: Vec<Effects>) -> Picker {
    let mut last = None;
    Box::new(move |choice| {
        let current = choice.current.map(|(job, _)| job).or(last);
        let switched = current.and_then(|job| {
            let (whom, stalls) = effects[job].switch(choice.current.map(|(_, site)| site))?;
            Some(Turn { job: other(choice.ready, job, whom), stalls })
        });
        let turn = switched.unwrap_or_else(|| choice.simplest().into());
        last = Some(turn.job);
        turn
    })
}

/// Has a call let go of its result once the others have returned, or may be waiting for it.
fn release(others: Others, holders: &[usize]) -> Option<usize> {
    (!matches!(others, Others::Busy { points: ..SPINNING, are_blocked: false })).then_some(holders[0])
}

/// Has each member take its turn in this `order`, and runs `between` before it. A call that waits for a result which is
/// still held gets it in the end, so that no thread is lost.
fn in_turn(order: &[usize], timeouts: Timeouts, between: impl Fn()) -> impl FnMut(Others, &[usize]) -> Option<usize> {
    let mut taken = 0;
    let mut has_hope = timeouts.hope();
    move |others, parked| {
        let holder = order[..taken].iter().copied().find(|member| parked.contains(member));
        match others {
            Others::Done => {
                between();
                let next = order.get(taken).copied().filter(|next| parked.contains(next));
                taken = order.len().min(taken + 1);
                has_hope = timeouts.hope();
                next.or(Some(parked[0]))
            }
            Others::Busy { points: SPINNING_IN_TURN.., .. } => holder,
            Others::Busy { are_blocked, .. } => holder.filter(|_| are_blocked && !has_hope()),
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
    let (plan, began) = (instance.plan.clone(), instance.surroundings.now);
    let state = instance.slot.0.take().zip(plan.overlapping.portable).and_then(|(state, portable)| portable(state));
    let state = Arc::new(state.expect("a type with calls on threads is `Sync`"));
    let choose = picker(members.iter().map(|member| member.effects.clone()).collect());
    let first_effects = members[0].effects.clone();
    let traced = Vec::from_iter(members.iter().filter(|_| is_traced).map(|member| member.effects.clone()));
    traced.iter().for_each(Effects::trace_atomics);
    let detail = pace.detail();
    let jobs = members.into_iter().map(|Member { operation, mut arguments, effects }| -> Job<_> {
        let Some(Sharing::Thread(send) | Sharing::Task(_, Some(send))) = plan.operations.all[operation].sharing else {
            unreachable!("it runs on a thread")
        };
        let plan = plan.clone();
        let state = state.clone();
        let mut arguments = send(&mut *arguments);
        Box::new(runtime::carried(move || {
            panics::catch(|| call_shared(&plan, operation, Lent::Shared(state), &mut *arguments, effects, detail))
        }))
    });
    let background = RefCell::new((&mut *instance, Ok(())));
    let run_background = |work: &dyn Fn(&mut Surroundings) -> Verdict| {
        let (instance, verdict) = &mut *background.borrow_mut();
        if verdict.is_ok() {
            // The workers are waiting, so nothing may unwind from here.
            let ran = panics::catch(|| instance.meeting(Some(first_effects.clone()), |it| work(&mut it.surroundings)));
            *verdict = ran.unwrap_or_else(|caught| Stop::from_caught(caught, Phase::Task).raise());
        }
    };
    let pass_time = &mut |instants, has_moved: &dyn Fn() -> bool| {
        run_background(&|surroundings| surroundings.wait_for(instants, has_moved));
        has_moved()
    };
    let ran = WORKERS.with_borrow_mut(|workers| match pace {
        Pace::InTurn(order) => {
            let resume = &mut in_turn(order, timeouts, || run_background(&Surroundings::settle_tasks));
            let conductor = Conductor { starts_parked: true, resume, pass_time };
            workers.overlap(jobs.collect(), choose, conductor, Timeouts::THOROUGH, is_traced)
        }
        _ => {
            let conductor = Conductor { starts_parked: false, resume: &mut release, pass_time };
            workers.overlap(jobs.collect(), choose, conductor, timeouts, is_traced)
        }
    });
    let of_tasks = background.into_inner().1;
    let mut ran =
        ran.map_err(|error| Stop::Misuse(format!("a thread for overlapping calls could not be started: {error}")))?;
    overlap.stints = ran.stints;
    overlap.handovers = ran.handovers;
    let mut have_parked = Vec::new();
    // Of the atomic operations, only those on which the calls could meet are worth showing.
    let accesses = Vec::from_iter(traced.iter().map(Effects::accesses));
    let is_contested = effects::contested(&Vec::from_iter(accesses.iter().map(Vec::as_slice)));
    let is_shown = |site: &&Site| {
        !places::is_atomic(site) || places::address_of(site).map(Access::reading).is_some_and(&is_contested)
    };
    for &Segment { job, from, until } in &ran.trace {
        overlap.trace.extend(from.filter(is_shown).map(|site| (job, Moment::Passed(*site))));
        overlap.trace.extend(match until {
            Until::Point(_) => None,
            Until::Blocked => Some((job, Moment::Waited)),
            Until::Ended if have_parked.contains(&job) => Some((job, Moment::Released)),
            Until::Parked | Until::Ended => Some((job, Moment::Ended)),
        });
        have_parked.extend((until == Until::Parked).then_some(job));
    }
    // The threads that are stuck keep the value, and may hold its locks.
    instance.slot.0 = Arc::into_inner(state).filter(|_| ran.stuck.is_empty()).map(|state| state as _);
    for job in ran.ended {
        // The first to panic may have poisoned a lock for the others.
        overlap.replies[job] =
            ran.results[job].take().transpose().map_err(|caught| Stop::from_caught(caught, Phase::Call))?;
    }
    of_tasks?;
    if ran.has_stalled_in_vain && ran.stuck.is_empty() && instance.surroundings.now > began {
        return Stop::Discarded(Skip::Because("time passed for a call that was held up, and woke no other")).raise();
    }
    overlap.stuck = ran.stuck.iter().map(|&(job, site)| (job, site.copied())).collect();
    Ok(())
}
