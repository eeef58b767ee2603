//! The two ways in which one request really comes twice: after a fault, and at the same time.

use super::{count_events, event_at};
use crate::draw::effects::Act;
use crate::plan::{Answer, Lens};
use crate::run::{Call, Case, Difference, Failure, Instance, Verdict};

/// A copy from before the latest step, after one clean call. `None` if that is refused.
fn after_one_call(case: &Case, call: &Call, restarts: bool) -> Verdict<Option<Instance>> {
    let mut once = case.copy(case.step.since)?;
    if restarts {
        once.restart()?;
    }
    let answer = once.attempt(&call.clean(), case.tape(), None)?;
    Ok(answer.filter(|&answer| answer != Answer::Err).map(|_| once))
}

/// A call that a fault made refuse, and then a clean one, must end where one clean call does.
pub(super) fn after_a_fault(case: &mut Case, lens: &Lens, call: &Call) -> Verdict {
    if case.effort.is_retracing {
        return Ok(());
    }
    let (crashed, reads_state) = (call.has(Act::Crash), case.operation().reads_state);
    if reads_state {
        case.recall()?;
    }
    case.experiment(|case| {
        let Some(mut once) = after_one_call(case, call, crashed)? else { return Ok(()) };
        let mut retried = case.copy(case.history.len())?;
        if retried.attempt(&call.clean(), case.tape(), reads_state.then(|| case.old()))?.is_none() {
            return Ok(());
        }
        // A retry that finds the work done need not fill memory as a first call does.
        if crashed {
            once.restart()?;
            retried.restart()?;
        }
        let Some(Difference(once, retried)) =
            case.difference(lens, once.state(), retried.state(), !case.copies_are_cheap())?
        else {
            return Ok(());
        };
        let detail = format!(
            "a retry of `{}` after this fault left {} otherwise than one call does",
            case.operation().name,
            lens.words
        );
        Failure::of_law(detail).row("One call gave", once).row("Retry gave", retried).raise()
    })
}

/// Copies of a call that overlap must end where one does.
pub(super) fn double_click(case: &mut Case, lens: &Lens, calls: &[Call]) -> Verdict {
    // Which copy's faults and values would count is anybody's guess.
    let is_plain = calls.iter().all(|call| !call.met_a_fault() && !call.has(Act::Choose));
    if !is_plain || case.has_raced_before(case.step.since) {
        return Ok(());
    }
    case.experiment(|case| {
        let Some(once) = after_one_call(case, &calls[0], false)? else { return Ok(()) };
        let name = &case.operation().name;
        let Some(Difference(one, both)) = case.difference(lens, once.state(), case.state(), false)? else {
            let Some(event) = event_at(case, case.state(), count_events(case, once.state())) else { return Ok(()) };
            return Failure::of_law(format!("copies of `{name}` that came at once recorded another event: {event}"))
                .raise();
        };
        let again = after_one_call(case, &calls[0], false)?;
        if again.is_none_or(|again| !lens.same(once.state(), again.state(), case.arguments())) {
            return case.unrepeatable();
        }
        let detail = format!("copies of `{name}` that came at once changed {} more than one does", lens.words);
        Failure::of_law(detail).row("Once gave", one).row("At once gave", both).raise()
    })
}
