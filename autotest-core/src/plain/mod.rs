//! A failing case as an ordinary `#[test]` function: its calls, and the law as an assertion.
//!
//! A test that does not compile, or does not tell the bug from its fix, is worse than none. So every function here
//! gives `None` for what it is not sure of.

mod calls;
mod functions;
mod likeness;
mod mirrors;
mod paths;
mod states;
mod types;
mod values;
mod variables;
mod writer;

use crate::host::debug_text::{self, Text};
use crate::plan::{Answer, Exhibit, Failure, FailureKind, Phase};
use crate::run::{Line, Runner, Story};
use crate::sketch::{Assertion, Invocation, LawSketch};
use crate::tape::hash;
use crate::world::Usage;
use variables::Variables;
use writer::TestWriter;

/// A longer test is none that anyone would read.
const MOST_BYTES: usize = 64 << 10;

pub(crate) type FailedRun<'a> = (&'a Failure, &'a Story);

/// All that a test is written from.
struct Brief<'a> {
    runner: &'a Runner,
    law: &'static LawSketch,
    /// Where the test is to stand.
    module: &'static str,
    failure: &'a Failure,
    story: &'a Story,
    calls: Vec<Invocation>,
    /// The same calls give another state or result each time.
    is_noisy: bool,
}

/// The test of a case, from two runs of it. Arguments that differ between those cannot be written down.
pub(crate) fn test(runner: &Runner, runs: [FailedRun<'_>; 2]) -> Option<String> {
    let [first, second] = runs.map(texts);
    // Two runs in a world may read the same time, which two in a plain test do not.
    let has_times = Usage::Date.is_seen() || first.iter().any(|text| text.contains("Instant {"));
    let is_noisy =
        has_times || first.len() != second.len() || first.iter().zip(second).any(|(a, b)| !debug_text::is_same(a, b));
    let [first, second] = runs.map(|run| Brief::of(runner, run, is_noisy)?.body());
    let body = first.filter(|body| body.len() <= MOST_BYTES && Some(body) == second.as_ref())?;
    // Each failure of a law may be kept, so the name comes from the calls too.
    let digits = hash::of_bytes(body.as_bytes()) as u16;
    let name = format!("plain_{}_{digits:04x}", runner.declaration().about.name.trim_matches('_'));
    Some(format!("#[test]\nfn {name}() {{\n{body}}}\n"))
}

/// The states and values that a run has shown.
fn texts<'a>((failure, story): FailedRun<'a>) -> Vec<&'a str> {
    let values =
        failure.rows.iter().filter_map(|row| if let Exhibit::Value(text) = &row.1 { Some(text) } else { None });
    story.before.iter().chain(&story.after).chain(values).map(|text| text.line.as_str()).collect()
}

fn invocation(line: &Line) -> Invocation {
    let arguments = line.arguments.iter().map(|argument| argument.term.clone()).collect();
    Invocation { callee: line.callee, arguments, is_refused: line.answer.map(Answer::may_be_refusal) }
}

impl<'a> Brief<'a> {
    fn of(runner: &'a Runner, (failure, story): FailedRun<'a>, is_noisy: bool) -> Option<Self> {
        let declaration = runner.declaration();
        let is_of_the_calls = matches!(failure.kind, FailureKind::Law | FailureKind::Panic(_, Phase::Call));
        (is_of_the_calls && !story.aftermath.is_more_than_calls && !story.lines.is_empty()).then_some(())?;
        let calls = story.lines.iter().map(invocation).collect();
        Some(Self {
            runner,
            law: declaration.sketch?,
            module: declaration.about.module,
            failure,
            story,
            calls,
            is_noisy,
        })
    }

    /// It is written twice, as only the first time shows which names are free, and which variables are read or changed.
    fn body(&self) -> Option<String> {
        let mut draft = TestWriter::new(self, Variables::default());
        self.write(&mut draft)?;
        let mut writer = TestWriter::new(self, draft.variables.with_hindsight());
        self.write(&mut writer)?;
        writer.finish()
    }

    fn write(&self, writer: &mut TestWriter<'_>) -> Option<()> {
        match self.law.assertion {
            _ if self.runner.plan().is_function() => writer.function(),
            Assertion::Mirrors { model } => writer.mirrors(model),
            _ => writer.states(),
        }
    }

    fn has_panicked(&self) -> bool {
        self.failure.kind != FailureKind::Law
    }

    fn last(&self) -> usize {
        self.calls.len() - 1
    }

    fn row(&self, label: &str) -> Option<&'a Exhibit> {
        self.failure.rows.iter().find(|row| row.0 == label).map(|row| &row.1)
    }

    fn value(&self, label: &str) -> Option<&'a Text> {
        if let Exhibit::Value(text) = self.row(label)? { Some(text) } else { None }
    }
}
