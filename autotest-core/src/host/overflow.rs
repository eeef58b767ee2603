//! Tells the panics of arithmetic overflow from all others: by their words, and by who chose those.

use super::{authorship, panics};
use std::collections::{BTreeMap, HashSet, VecDeque};
use std::hint::black_box;
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};

/// Overflows of std, whose words change from release to release. Each panics before it allocates.
const PROVOCATIONS: &[fn()] = &[
    || _ = black_box(Vec::<u64>::with_capacity(black_box(usize::MAX))),
    || black_box(VecDeque::from([0_u64])).reserve(black_box(usize::MAX)),
    || _ = black_box(HashSet::<u64>::with_capacity(black_box(usize::MAX))),
    || _ = black_box("ab".repeat(black_box(usize::MAX))),
    || _ = black_box((0..=black_box(u64::MAX)).collect::<Vec<_>>()),
    || _ = black_box(Duration::MAX + Duration::MAX),
    || _ = black_box(Duration::ZERO - Duration::MAX),
    || _ = black_box(Duration::MAX * 2),
    || _ = black_box(Duration::new(u64::MAX, u32::MAX)),
    || _ = black_box(Duration::from_secs_f64(f64::MAX)),
    || _ = black_box([Duration::MAX; 2].iter().sum::<Duration>()),
    || _ = black_box(Instant::now() + Duration::MAX),
    || _ = black_box(Instant::now() - Duration::MAX),
    || _ = black_box(SystemTime::UNIX_EPOCH + Duration::MAX),
    || _ = black_box(SystemTime::UNIX_EPOCH - Duration::MAX),
];

/// The crates whose overflows count, beside std.
const LIBRARIES: [&str; 6] = ["hashbrown", "chrono", "time", "jiff", "jiff-core", "rust_decimal"];

/// Those that cannot be provoked, as they need a crate, overflow checks or a later Rust than this crate may have.
/// In a message, `(a|b)` stands for either, and `*` for a name or for itself.
const MESSAGES: &[&str] = &[
    // std
    "attempt to (add|subtract|multiply|divide|negate|shift left|shift right|calculate the remainder) with overflow",
    "attempt to (exponentiate|calculate the absolute value|funnel shift left|funnel shift right) with overflow",
    "overflow in (Duration::*|`Step::*`)",
    // time and jiff
    "overflow when (adding|subtracting) (|signed )durations",
    "overflow when (multiplying|dividing|negating|taking absolute value of) (|signed )duration(| by scalar)",
    // chrono
    "`(Date|DateTime|NaiveDate|NaiveDateTime|TimeDelta) (+|-) *` (overflowed|out of range)",
    "`TimeDelta * i32` overflowed",
    "(TimeDelta|Duration)(|::*) out of bounds",
    "overflow converting from core::time::Duration to TimeDelta",
    "Local time out of range for `NaiveDateTime`",
    "(first|last|first or last) weekday (|is )out of range for `NaiveDate`",
    "value (out of range for|can not be represented in) a timestamp with nanosecond precision(|.)",
    // time
    "resulting value is out of range",
    "local datetime out of valid range(| for `*`)",
    "SystemTime value is out of valid range",
    "overflow (adding duration to|subtracting duration from) date",
    "overflow calculating the (next|previous) occurrence of a weekday",
    "overflow (constructing|converting `std::time::Duration` to) `time::*`",
    // jiff
    "(adding|subtracting|subing) (span|signed duration|unsigned duration|duration) (to|from) \
     (date|datetime|time|timestamp|zoned datetime|time zone offset) overflowed",
    "(adding|subtracting) (span|signed duration|unsigned duration) (to offset |from offsets)should not overflow",
    "multiplying `Span` by a scalar overflowed",
    "signed duration negation resulted in overflow",
    "value for (years|months|weeks|days|hours|minutes|seconds|milliseconds|microseconds|nanoseconds) is out of bounds",
    "nanoseconds overflowed seconds in SignedDuration::new",
    "(hours|minutes) overflowed an `i64` number of seconds in `SignedDuration::*`",
    "(hours|minutes) overflowed (minimum|maximum) number of SignedDuration seconds",
    "seconds overflows `i64` in `SignedDuration::*`",
    // rust_decimal
    "(Addition|Subtraction|Multiplication|Division|Pow|Exp|Sin|Cos|Tan|Norm Pdf) overflowed",
    "Exp underflowed",
];

/// Whether this build panics on overflow. No stable `cfg` tells, so it is tried. Call it on a silenced thread.
pub(crate) fn is_checked() -> bool {
    static IS_CHECKED: LazyLock<bool> = LazyLock::new(|| panics::catch(|| black_box(black_box(u8::MAX) + 1)).is_err());
    if cfg!(panic = "unwind") { *IS_CHECKED } else { cfg!(debug_assertions) }
}

/// Call it on a silenced thread.
pub(super) fn is_panic(message: &str, location: Option<&str>) -> bool {
    static PROVOKED: LazyLock<Vec<String>> = LazyLock::new(|| {
        let caught = PROVOCATIONS
            .iter()
            .filter(|_| cfg!(panic = "unwind"))
            .filter_map(|act| crate::world::really(|| panics::catch(act)).err());
        caught.map(|caught| caught.message().to_owned()).collect()
    });
    // `expect` on a `Result` adds the error.
    let bare = message.split_once(": ").map_or(message, |(bare, _)| bare);
    let is_known = MESSAGES.iter().any(|pattern| fits(pattern, message) || fits(pattern, bare))
        || PROVOKED.iter().any(|words| words == message);
    is_known && !location.is_some_and(|location| is_in_own_words(location, bare))
}

/// Whether code outside the libraries only said what they say. It reads files, so each answer is kept.
fn is_in_own_words(location: &str, words: &str) -> bool {
    static ANSWERS: Mutex<BTreeMap<(String, String), bool>> = Mutex::new(BTreeMap::new());
    let look = || {
        let (rest, column) = location.rsplit_once(':')?;
        let (file, line) = rest.rsplit_once(':')?;
        Some(
            !is_in_a_library(file)
                && authorship::chose_the_words(file, line.parse().ok()?, column.parse().ok()?, words),
        )
    };
    let mut answers = ANSWERS.lock().unwrap_or_else(PoisonError::into_inner);
    *answers.entry((location.to_owned(), words.to_owned())).or_insert_with(|| look() == Some(true))
}

fn is_in_a_library(file: &str) -> bool {
    let folders: Vec<&str> = file.split(['/', '\\']).collect();
    let is_release_of = |folder: &str, name: &str| {
        let version = folder.strip_prefix(name).and_then(|rest| rest.strip_prefix('-'));
        version.is_some_and(|version| version.starts_with(|char: char| char.is_ascii_digit()))
    };
    folders.windows(3).any(|folders| match *folders {
        ["library", "core" | "alloc" | "std", "src"] => true,
        ["vendor", package, "src"] if LIBRARIES.contains(&package) => true,
        // A checkout from git is `checkouts/<repository>-<hash>/<revision>`.
        ["checkouts", repository, _] => {
            repository.rsplit_once('-').is_some_and(|(name, _)| LIBRARIES.contains(&&*name.replace('-', "_")))
        }
        [_, package, "src"] => LIBRARIES.iter().any(|name| is_release_of(package, name)),
        _ => false,
    })
}

fn fits(pattern: &str, text: &str) -> bool {
    let Some(special) = pattern.find(['(', '*']) else { return pattern == text };
    let (Some(text), rest) = (text.strip_prefix(&pattern[..special]), &pattern[special + 1..]) else { return false };
    match rest.split_once(')').filter(|_| pattern[special..].starts_with('(')) {
        Some((choices, rest)) => choices.split('|').any(|choice| fits(&format!("{choice}{rest}"), text)),
        None => fits(rest, text.trim_start_matches(|char: char| char.is_alphanumeric() || "_*".contains(char))),
    }
}
