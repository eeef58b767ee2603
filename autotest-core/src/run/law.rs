//! What the runner asks of a law.

use super::{Case, Tally, Vacancy, Verdict};
use crate::draw::Source;
use crate::plan::Lens;
use std::time::Duration;

/// What a law is about.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Judges {
    /// The state after each call or wait, of which `when` is asked too.
    States,
    /// What each call or wait does.
    Steps,
    /// What each call does. A wait is judged only where `only` names it.
    Calls,
    /// What happens in any step, so it is shown those that it does not judge too.
    Events,
}

/// What may happen to the calls under a law.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Exposure {
    All,
    /// It makes the calls of a group again in other orders, so those meet no faults.
    LoneFaults,
    /// No faults and no groups.
    None,
}

/// One law, with what it has counted so far. Whatever it does not ask of the [`Case`] costs nothing.
pub(crate) trait Law {
    fn judges(&self) -> Judges;

    fn exposure(&self) -> Exposure {
        Exposure::All
    }

    /// Whether it judges a group as one step. The calls of `twins` are all the same.
    fn judges_groups(&self, _twins: bool) -> bool {
        self.judges() != Judges::Calls
    }

    /// Whether it reads [`Case::replies`].
    fn keeps_replies(&self) -> bool {
        false
    }

    /// The lens through which it compares copies of the state, if it does.
    fn compares(&self) -> Option<&Lens> {
        None
    }

    /// A case has its start value.
    fn start(&mut self, _case: &mut Case) -> Verdict {
        Ok(())
    }

    /// Draws the law's own choices about a call in its scope, after the arguments.
    fn draw(&mut self, _source: &mut Source) {}

    /// A judged step is about to be taken.
    fn before(&mut self, _case: &mut Case) {}

    /// Waits that would end at a moment of interest.
    fn aims(&self, _now: Duration) -> Vec<Duration> {
        Vec::new()
    }

    /// Lets a wait pass, or as much of it as the case has fuel for.
    fn wait(&mut self, case: &mut Case, duration: Duration) -> Verdict {
        let mut fuel = case.effort.fuel;
        case.wait(duration, &mut |_, _| {
            fuel = fuel.saturating_sub(1);
            fuel > 0
        })
    }

    /// A judged step has been taken.
    fn after(&mut self, case: &mut Case) -> Verdict;

    /// A step that it does not judge has been taken.
    fn after_other(&mut self, _case: &mut Case) -> Verdict {
        Ok(())
    }

    /// The last step has been taken.
    fn finish(&mut self, _case: &mut Case) -> Verdict {
        Ok(())
    }

    /// The case has ended, and any instances that the law has kept are to be dropped.
    fn forget(&mut self) {}

    /// How often the law has really been at risk.
    fn exercised(&self) -> u64;

    /// What it must own up to if it passes.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }

    /// What has never happened that must.
    fn gap(&self, tally: &Tally) -> Option<Vacancy>;
}
