//! From a failing case to its report: confirm it, shrink it, and put it into words.

use super::examination::Examination;
use super::subject::bug;
use crate::draw::Mode;
use crate::engine::Shrinker;
use crate::report::{Evidence, Origin, Report};
use crate::run::{Failure, Stop, Story};
use crate::tape::{Choice, children, token};

const MOST_ARGUMENTS_PROBED: usize = 12;

impl Examination<'_> {
    /// The evidence of the case that has just been narrated.
    pub(super) fn evidence(&self, story: Story, origin: Origin) -> Evidence {
        let token = token::encode(self.about.id(), self.subject.tape());
        if let (Some(store), Some(token), Origin::Shrunk { .. } | Origin::Unshrunk) = (&self.store, &token, origin) {
            store.save(token);
        }
        Evidence { story, token, origin, is_function: self.subject.runner.plan().is_function(), irrelevant: Vec::new() }
    }

    /// Runs a failing case again. An error is the report that it did not fail this time.
    fn confirm(&mut self, tape: &[Choice], first: &Failure) -> Result<(Failure, Evidence), Report> {
        let (stop, story) = self.subject.narrate(tape, Mode::Shrink);
        let (calls, made) = (children(tape, None).len(), children(self.subject.tape(), None).len());
        let evidence = self.evidence(story, Origin::Unshrunk);
        let instead = match stop {
            Some(Stop::Failed(failure)) => return Ok((failure, evidence)),
            Some(Stop::Misuse(problem)) => return Err(Report::of_misuse(self.about, &problem)),
            Some(Stop::Discarded(skip)) => format!("the case was discarded: {}", skip.reason()),
            _ if made < calls => format!("only {made} of its {calls} calls could be made"),
            _ => "the same calls were made, and the law held".to_owned(),
        };
        Err(Report::of_flake(self.about, first, &instead, &evidence))
    }

    /// The report of the case that has just failed.
    pub(super) fn report(&mut self, first: &Failure) -> Report {
        self.shrink(first).unwrap_or_else(|report| report)
    }

    fn shrink(&mut self, first: &Failure) -> Result<Report, Report> {
        // This also stores the case, in case the shrinking is interrupted.
        let found = self.subject.tape().to_vec();
        let (failure, _) = self.confirm(&found, first)?;
        self.subject.status.begin_shrinking();
        let tape = self.subject.tape().to_vec();
        let mut shrinker = Shrinker::new(&mut self.subject, tape, bug(&failure));
        shrinker.shrink();
        let (best, origin) =
            (shrinker.best, Origin::Shrunk { shrinks: shrinker.shrinks, out_of_budget: shrinker.is_out_of_budget });
        let (failure, evidence) = self.confirm(&best, &failure)?;
        let mut prober = Shrinker::new(&mut self.subject, best, bug(&failure));
        let lines = (1..).zip(&evidence.story.lines).filter(|(_, line)| line.name.is_some());
        let arguments = lines.flat_map(|(number, line)| line.arguments.iter().map(move |argument| (number, argument)));
        let irrelevant =
            arguments.take(MOST_ARGUMENTS_PROBED).filter(|(_, argument)| prober.is_irrelevant(argument.at));
        let irrelevant = irrelevant.map(|(number, argument)| (number, argument.name)).collect();
        Ok(Report::of_failure(self.about, &failure, &Evidence { origin, irrelevant, ..evidence }))
    }
}
