//! Closures as arguments.

mod answers;
mod futures;
mod laws;
mod stored;

use crate::harness::{Child, Printed};

/// The report of a planted bug, whose token must repeat it and pass without it.
#[track_caller]
fn caught(law: Child, bug: &str, headline: &str) -> Printed {
    let report = law.clone().plant(bug).fails(headline);
    let replay = law.replaying(report.token());
    replay.passes();
    replay.plant(bug).fails(headline);
    report
}
