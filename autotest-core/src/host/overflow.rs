//! Tells the panics of arithmetic overflow from all others, by the very words that libraries use.
//!
//! The place of a panic seldom tells, as most of these name their caller's.

use super::panics;
use std::hint::black_box;
use std::sync::LazyLock;

/// In a message, `(a|b)` stands for either, and `*` for a name or for itself.
const MESSAGES: &[&str] = &[
    // std
    "attempt to (add|subtract|multiply|divide|negate|shift left|shift right|calculate the remainder) with overflow",
    "attempt to (exponentiate|calculate the absolute value|funnel shift left|funnel shift right) with overflow",
    "Hash table capacity overflow",
    "overflow in (Duration::*|iter::sum over durations|`Step::*`)",
    "overflow when (adding duration to|subtracting duration from) instant",
    "cannot convert float seconds to Duration: value is either too big or NaN",
    // std, time and jiff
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

pub(super) fn is_panic(message: &str, location: Option<&str>) -> bool {
    // A bounded buffer of the user's may well say the same.
    if message == "capacity overflow" {
        return location.is_some_and(|place| place.contains("raw_vec"));
    }
    // `expect` on a `Result` adds the error.
    let bare = message.split_once(": ").map_or(message, |(bare, _)| bare);
    MESSAGES.iter().any(|pattern| fits(pattern, message) || fits(pattern, bare))
}

fn fits(pattern: &str, text: &str) -> bool {
    let Some(special) = pattern.find(['(', '*']) else { return pattern == text };
    let (Some(text), rest) = (text.strip_prefix(&pattern[..special]), &pattern[special + 1..]) else { return false };
    match rest.split_once(')').filter(|_| pattern[special..].starts_with('(')) {
        Some((choices, rest)) => choices.split('|').any(|choice| fits(&format!("{choice}{rest}"), text)),
        None => fits(rest, text.trim_start_matches(|char: char| char.is_alphanumeric() || "_*".contains(char))),
    }
}
