//! The cases that come before the search: those of tokens, and the one that failed last time.

use super::environment;
use super::examination::Examination;
use super::store::Store;
use crate::draw::Mode;
use crate::report::{Provenance, Report};
use crate::run::Stop;
use crate::tape::{Choice, token};

impl Examination<'_> {
    /// Runs the tokens that are this law's, and says how many there were.
    pub(super) fn replay_all(&mut self, from_variable: Option<&str>) -> Result<usize, Report> {
        let (about, mut count) = (self.about, 0);
        let pasted = about.replays.iter().map(|(text, is_below)| (text.as_str(), *is_below, "the token"));
        for (text, is_below, name) in
            from_variable.map(|text| (text, false, "the token in AUTOTEST_REPLAY")).into_iter().chain(pasted)
        {
            let token =
                token::decode(text).map_err(|cause| Report::of_stale(about, text, &format!("{name} {cause}")))?;
            let is_a_neighbours = about.neighbours.iter().any(|name| token::law_id(about.module, name) == token.law);
            if token.law == about.id() || (is_below && !is_a_neighbours) {
                count += 1;
                if from_variable == Some(text) {
                    environment::claim_replay();
                }
                self.replay(text, &token.tape)?;
            }
        }
        Ok(count)
    }

    fn replay(&mut self, text: &str, tape: &[Choice]) -> Result<(), Report> {
        let (about, (stop, story)) = (self.about, self.insist(tape, Mode::Token));
        Err(match stop {
            Some(Stop::Failed(failure)) if !self.sets_aside(&failure) => {
                Report::of_failure(about, &failure, &self.evidence(story, Provenance::Replayed))
            }
            Some(Stop::Stale(cause)) => Report::of_stale(about, text, &cause),
            Some(Stop::Discarded(skip)) => {
                Report::of_stale(about, text, &format!("its case is now ruled out: {}", skip.reason()))
            }
            Some(Stop::Misuse(problem)) => Report::of_misuse(about, &problem),
            _ => {
                let runner = &mut self.subject.runner;
                if runner.has_missed_a_fault() {
                    runner.tally.remarks.push(format!("the token {text:.12}… passed, but a fault in it no longer comes about, as its place is not reached."));
                }
                return Ok(());
            }
        })
    }

    pub(super) fn retry_stored(&mut self) -> Result<(), Report> {
        let Some(text) = self.store.as_ref().and_then(Store::load) else { return Ok(()) };
        if let Ok(token) = token::decode(&text)
            && let Some(Stop::Failed(failure)) = self.insist(&token.tape, Mode::Token).0
            && !self.sets_aside(&failure)
        {
            let mut report = self.report(&failure);
            report.note("This law failed last time too, and that case was tried first.");
            return Err(report);
        }
        self.store.iter().for_each(Store::forget);
        Ok(())
    }
}
