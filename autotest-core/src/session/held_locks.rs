//! A deadlock on `static` locks leaves them held. Every later case of its process then blocks, whatever its calls are, so
//! only a new process can say whether a case deadlocks.

use crate::tape::{children, edit, token};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

const BUDGET: Duration = Duration::from_secs(10);

/// The token of the first case that deadlocked. A process has one law, so this is the law's.
pub(super) static FIRST_DEADLOCK: OnceLock<String> = OnceLock::new();

/// The token without the calls that it does not need, if it `deadlocks` at all.
pub(super) fn trimmed(text: &str, deadlocks: impl Fn(&str) -> bool) -> Option<String> {
    let token::Token { law, mut tape, .. } = token::decode(text).ok().filter(|_| deadlocks(text))?;
    let (started, mut call) = (Instant::now(), 1);
    while call < children(&tape, None).len() && started.elapsed() < BUDGET {
        // The calls of a group may only be able to go together.
        let runs = (1..=3).map(|count| call..call + count).filter(|run| run.end <= children(&tape, None).len());
        let mut shorter = runs.map(|run| edit::remove(&tape, None, run));
        match shorter.find(|tape| token::encode(law, tape).is_some_and(|text| deadlocks(&text))) {
            Some(shorter) => tape = shorter,
            None => call += 1,
        }
    }
    token::encode(law, &tape)
}
