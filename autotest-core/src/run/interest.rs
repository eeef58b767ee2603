//! Whether a law judges a step. Nothing else decides that.

use super::{Declaration, Judges, Law, StepKind};

/// What a law and its declaration say of the steps that it judges.
#[derive(Clone, Copy)]
pub(super) struct Interest {
    pub judges: Judges,
    /// Whether it judges a group of different calls, and one of copies of a call.
    pub groups: bool,
    pub twins: bool,
    pub reads_arguments: bool,
    /// It judges a call that uses the value up, though that leaves no next state.
    pub last_calls: bool,
}

/// A moment at which that is asked.
#[derive(Clone, Copy)]
pub(super) enum Occasion {
    /// A start has been made.
    Started { is_in_scope: bool, defers_tasks: bool },
    /// A step is about to be taken. If it overtakes the tasks of earlier calls, `overtaken` says whether those were judged.
    Before { kind: StepKind, is_in_scope: bool, has_arguments: bool, overtaken: Option<bool> },
    /// It has been taken.
    After { was_judged: bool, used_the_value_up: bool, defers_tasks: bool },
    /// The last step has been taken, and time is about to pass for events to settle.
    Settling { is_in_scope: bool },
}

impl Interest {
    pub(super) fn of(declaration: &Declaration, law: &dyn Law) -> Self {
        Self {
            judges: law.judges(),
            groups: law.judges_groups(false) && !declaration.reads_arguments,
            twins: law.judges_groups(true),
            reads_arguments: declaration.reads_arguments,
            last_calls: law.judges_last_calls() || !declaration.scope.is_block(),
        }
    }

    /// `meets_when` asks the law's `when` of the present state.
    #[inline(always)]
    pub(super) fn is_judged(&self, occasion: Occasion, meets_when: impl FnOnce() -> bool) -> bool {
        let is_about_states = matches!(self.judges, Judges::States);
        let is_about_events = matches!(self.judges, Judges::Events);
        let is_about_changes = !is_about_states && !is_about_events;
        match occasion {
            // Until the tasks have run there is no state to judge, while events are judged as they come.
            Occasion::Started { is_in_scope, defers_tasks } => {
                is_in_scope && (is_about_changes || meets_when()) && (is_about_events || !defers_tasks)
            }
            Occasion::Before { kind, is_in_scope, has_arguments, overtaken } => {
                let fits = match kind {
                    StepKind::Group { are_twins: true } => self.twins,
                    StepKind::Group { are_twins: false } => self.groups,
                    _ => true,
                };
                let is_candidate = is_in_scope && fits && (has_arguments || !self.reads_arguments);
                match overtaken {
                    // The earlier calls and this one are one step, whose `when` was asked before the first.
                    Some(were_judged) if !is_about_events => {
                        is_candidate && were_judged && !self.reads_arguments && !matches!(self.judges, Judges::Calls)
                    }
                    _ => is_candidate && (is_about_states || meets_when()),
                }
            }
            Occasion::After { was_judged, used_the_value_up, defers_tasks } => {
                was_judged
                    && (!used_the_value_up || !is_about_changes || self.last_calls)
                    && (!defers_tasks || is_about_events)
                    && (!is_about_states || meets_when())
            }
            Occasion::Settling { is_in_scope } => is_about_events && is_in_scope && meets_when(),
        }
    }
}
