//! The two ways in which one request really comes twice: after a fault, and at the same time.

use super::repeat::{count_events, event_at};
use crate::draw::effects::Act;
use crate::plan::{Answer, Failure, Lens, Verdict};
use crate::run::{Case, Difference, Fork, Step};
use crate::world::files::Shutdown;

/// A fork from before the step, after one clean call. `None` if that is refused.
fn after_one_call(case: &Case, step: &Step, restarts: bool) -> Verdict<Option<Fork>> {
    let mut once = case.past().fork(step.since)?;
    if restarts {
        once.restart(Shutdown::Killed)?;
    }
    let output = once.attempt(case, &step.call.clean())?;
    Ok(output.filter(|output| output.answer != Answer::Err).map(|_| once))
}

/// A call that a fault made refuse, and then a clean one, must end where one clean call does.
pub(super) fn after_a_fault(case: &Case, step: &Step, lens: &Lens) -> Verdict {
    if case.is_retracing() {
        return Ok(());
    }
    let crashed = step.call.has(Act::Crash);
    case.past().experiment(|| {
        let Some(mut once) = after_one_call(case, step, crashed)? else { return Ok(()) };
        let mut retried = case.past().fork(case.history.len())?;
        if retried.attempt(case, &step.call.clean())?.is_none() {
            return Ok(());
        }
        // A retry that finds the work done need not fill memory as a first call does.
        if crashed {
            once.restart(Shutdown::Killed)?;
            retried.restart(Shutdown::Killed)?;
        }
        let difference = case.sameness(lens, step.arguments()).between(once.version(), retried.version())?;
        let Some(Difference(once, retried)) = difference else { return Ok(()) };
        let name = &case.operation(&step.call).name;
        let detail = format!("a retry of `{name}` after this fault left {} otherwise than one call does", lens.words);
        Failure::of_law(detail).row("One call gave", once).row("Retry gave", retried).raise()
    })
}

/// Copies of a call that overlap must end where one does.
pub(super) fn double_click(case: &Case, step: &Step, lens: &Lens) -> Verdict {
    // Which copy's faults and values would count is anybody's guess.
    let is_plain = case.history[step.since].calls().iter().all(|call| !call.met_a_fault() && !call.has(Act::Choose));
    if !is_plain {
        return Ok(());
    }
    case.past().experiment(|| {
        let Some(once) = after_one_call(case, step, false)? else { return Ok(()) };
        let name = &case.operation(&step.call).name;
        if let Some(Difference(both, one)) = case.sameness(lens, step.arguments()).against_case(once.version())? {
            let detail = format!("copies of `{name}` that came at once changed {} more than one does", lens.words);
            return Failure::of_law(detail).row("Once gave", one).row("At once gave", both).raise();
        }
        let Some(event) = event_at(case, case.state(), count_events(case, once.state())) else { return Ok(()) };
        Failure::of_law(format!("copies of `{name}` that came at once recorded another event: {event}")).raise()
    })
}
