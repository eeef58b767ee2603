//! Which id a run makes is noise. Whether two places hold the same one is not.

use crate::world;
use std::collections::BTreeMap;
use std::time::SystemTime;

/// That of the last group of a UUID. Shorter words may be equal by chance.
const SHORTEST_ID: usize = 12;
const SHORTEST_BASE64: usize = 20;
const DAY: u64 = 86_400;
const YEAR: u64 = 31_556_952;

/// How often each id occurs in some texts, in rising order.
#[derive(PartialEq)]
pub(crate) struct Echoes(Vec<usize>);

impl Echoes {
    pub(crate) fn of<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let mut counts = BTreeMap::new();
        for id in texts.into_iter().flat_map(words).filter(|word| is_an_id(word)) {
            *counts.entry(id).or_default() += 1;
        }
        let mut counts: Vec<usize> = counts.into_values().collect();
        counts.sort_unstable();
        Self(counts)
    }

    /// Whether as many places hold an id, and yet they share them otherwise.
    pub(crate) fn clash_with(&self, other: &Self) -> bool {
        self != other && self.0.iter().sum::<usize>() == other.0.iter().sum::<usize>()
    }
}

/// The runs of letters and digits, so that an id is known after a prefix too. Base64 is kept whole, as its marks are random.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let runs = text.split(|it: char| !it.is_ascii_alphanumeric() && !"+/-_.".contains(it));
    runs.flat_map(|run| {
        let is_base64 =
            run.len() >= SHORTEST_BASE64 && run.contains(char::is_uppercase) && run.contains(char::is_lowercase);
        run.trim_end_matches('.').split(move |it| !is_base64 && "+/-_".contains(it))
    })
}

/// Floats, addresses and times are none, as two of those may be equal without being one.
fn is_an_id(word: &str) -> bool {
    word.len() >= SHORTEST_ID
        && word.contains(|it: char| it.is_ascii_digit())
        && !word.contains('.')
        && !word.starts_with("0x")
        && !is_a_time(word)
}

/// A date of about now, or a count of milli-, micro- or nanoseconds since 1970. A world's waits may have taken years.
fn is_a_time(word: &str) -> bool {
    let now = world::unnoticed(|| SystemTime::UNIX_EPOCH.elapsed()).unwrap_or_default().as_secs();
    let earliest = now.saturating_sub(world::current().map_or(0, |world| world.elapsed().as_secs()) + DAY);
    let is_date = (earliest / YEAR..=(now + DAY) / YEAR).any(|year| word.contains(&(1970 + year).to_string()));
    let seconds = word.get(..10).and_then(|seconds| seconds.parse::<u64>().ok());
    let is_near = |seconds: u64| (earliest.saturating_sub(YEAR)..=now + DAY + YEAR).contains(&seconds);
    is_date || (matches!(word.len(), 13 | 16 | 19) && seconds.is_some_and(is_near))
}
