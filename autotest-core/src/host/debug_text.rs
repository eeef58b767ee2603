//! Getting `Debug` text from values that may misbehave, and putting it in a repeatable form.

use super::{Interruption, interrupt, panics, scan};
use crate::world::files;
use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::time::Duration;

const MOST_BYTES: usize = 128 << 20;

/// A type's `Debug::fmt`.
pub type Formatter<T> = fn(&T, &mut fmt::Formatter<'_>) -> fmt::Result;

/// Something that can write itself out.
pub(crate) type Writer<'a> = &'a dyn Fn(&mut fmt::Formatter<'_>) -> fmt::Result;

struct Written<'a>(Writer<'a>);

impl fmt::Debug for Written<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A `Debug` that gives up leaves what it wrote so far.
        self.0(out).or(Ok(()))
    }
}

/// Passes text on until there has been too much, so that a `Debug` without end does not take all the memory.
struct Meter<'a, 'b> {
    out: &'a mut fmt::Formatter<'b>,
    bytes: usize,
}

impl fmt::Write for Meter<'_, '_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.bytes += text.len();
        if self.bytes > MOST_BYTES {
            let problem =
                "a value's `Debug` wrote more than 128 MB, and may never end. Fix it, or give the block a `view`";
            interrupt(Interruption::Misuse(problem.to_owned()));
        }
        self.out.write_str(text)
    }
}

fn metered(text: fmt::Arguments<'_>) -> String {
    let text = format!("{:?}", Written(&|out| fmt::write(&mut Meter { out, bytes: 0 }, text)));
    // The name of a folder differs from one instance to the next, and is nothing to learn from.
    if let Cow::Owned(masked) = files::masked(&text) { masked } else { text }
}

/// `text` without the backtraces that anyhow puts after its errors, which tell of the caller and not of the value.
pub(crate) fn without_backtraces(text: &str) -> String {
    let mut pieces = text.split("\n\nStack backtrace:\n");
    let before = pieces.next().unwrap_or_default();
    std::iter::once(before).chain(pieces.map(after_frames)).collect()
}

/// What follows the frames of a backtrace, on the last of their lines.
fn after_frames(text: &str) -> &str {
    let is_frame =
        |line: &str| line.starts_with(' ') && line.trim_start().starts_with(|it: char| it.is_numeric() || it == 'a');
    let frames: Vec<&str> = text.split_inclusive('\n').take_while(|line| is_frame(line)).collect();
    let last = &text[frames.iter().rev().skip(1).map(|line| line.len()).sum()..];
    let mut depth = 0;
    for (at, char) in last.char_indices() {
        depth += i32::from("([{<".contains(char)) - i32::from(")]}>".contains(char));
        if depth < 0 || (depth == 0 && [",", " }"].iter().any(|end| last[at..].starts_with(end))) {
            return &last[at..];
        }
    }
    ""
}

/// The text. A panic is the caller's.
pub(crate) fn written(value: Writer<'_>) -> String {
    metered(format_args!("{:?}", Written(value)))
}

/// A value whose text is longer than this is shown as a diff.
pub(crate) const LARGE: usize = 300;

/// A value as a report shows it.
#[derive(Debug, Clone, Default)]
pub(crate) struct Text {
    pub line: String,
    /// Of a large value, its text with a field to a line.
    pub pretty: Option<String>,
}

impl Text {
    pub(crate) fn of(value: Writer<'_>) -> Self {
        let line = safely(value, false);
        Self { pretty: (line.len() > LARGE).then(|| safely(value, true)), line }
    }
}

impl From<String> for Text {
    fn from(line: String) -> Self {
        Self { line, pretty: None }
    }
}

/// Long ones are in days, as humantime's months and years are not the calendar's.
pub(crate) fn duration(duration: Duration) -> String {
    const DAY: u64 = 24 * 3600;
    let days = duration.as_secs() / DAY;
    match duration - Duration::from_secs(days * DAY) {
        _ if days < 2 => humantime::format_duration(duration).to_string(),
        Duration::ZERO => format!("{days}days"),
        rest => format!("{days}days {}", humantime::format_duration(rest)),
    }
}

/// The text, or a remark that getting it panicked.
pub(crate) fn safely(value: Writer<'_>, pretty: bool) -> String {
    panics::catch(|| if pretty { metered(format_args!("{:#?}", Written(value))) } else { written(value) })
        .unwrap_or_else(|caught| format!("(cannot be shown: {})", caught.message()))
}

pub(crate) fn of(value: &dyn fmt::Debug) -> String {
    safely(&|out| value.fmt(out), false)
}

/// Whether the texts are equal but for the order of the entries in their sets and maps.
pub(crate) fn is_same(a: &str, b: &str) -> bool {
    // An apostrophe may be a lifetime's, or open a quotation in a hand-written `Debug`.
    a == b || (a.len() == b.len() && (in_natural_order(a) == in_natural_order(b) || sorted(a) == sorted(b)))
}

/// `text` with the entries of every set and map sorted by length and then by text. Seals hash it, so it cannot change.
pub(crate) fn sorted(text: &str) -> String {
    sorted_by(text, |_| true, |a, b| (a.len(), a).cmp(&(b.len(), b)))
}

/// The same in the order that an ordered map of numbers or strings has already.
pub(crate) fn in_natural_order(text: &str) -> String {
    fn number(entry: &str) -> Option<i128> {
        entry.split(':').next()?.parse().ok()
    }
    sorted_by(text, scan::opens_quote, |a, b| (number(a), a).cmp(&(number(b), b)))
}

/// `opens_quote` is asked of the text from each quotation mark on.
fn sorted_by(text: &str, opens_quote: fn(&str) -> bool, compare: fn(&str, &str) -> Ordering) -> String {
    // The finished entries and the current one, for each open bracket, and whether that bracket is a set's or a map's.
    let mut open: Vec<(Vec<String>, String, bool)> = Vec::new();
    let (mut entries, mut current, mut is_table) = (Vec::<String>::new(), String::new(), false);
    let mut chars = text.chars();
    while let Some(char) = chars.next() {
        let rest = chars.as_str();
        match char {
            '"' | '\'' if opens_quote(&text[text.len() - rest.len() - 1..]) => {
                current.push(char);
                while let Some(inner) = chars.next() {
                    current.push(inner);
                    match inner {
                        '\\' => current.extend(chars.next()),
                        _ if inner == char => break,
                        _ => {}
                    }
                }
            }
            '{' | '[' | '(' => {
                current.push(char);
                open.push((std::mem::take(&mut entries), std::mem::take(&mut current), is_table));
                // `Debug` puts a space after the brace of a struct, and none after that of a table.
                is_table = char == '{' && !rest.starts_with(' ');
            }
            '}' | ']' | ')' if !open.is_empty() => {
                let outer = open.pop().unwrap_or_default();
                entries.push(current);
                entries.sort_by(|a, b| compare(a, b));
                (entries, current, is_table) = (outer.0, format!("{}{}{char}", outer.1, entries.join(", ")), outer.2);
            }
            ',' if is_table && rest.starts_with(' ') => {
                chars.next();
                entries.push(std::mem::take(&mut current));
            }
            _ => current.push(char),
        }
    }
    if open.is_empty() { current } else { text.to_owned() }
}

#[cfg(test)]
mod tests {
    use super::{is_same, sorted, without_backtraces};

    #[test]
    fn tables_are_sorted_and_nothing_else_is() {
        assert_eq!(
            sorted(r#"A { z: {2: [9, 1], 1: [3, 2]}, a: "{b, a}" }"#),
            r#"A { z: {1: [3, 2], 2: [9, 1]}, a: "{b, a}" }"#
        );
        assert_eq!(sorted("unbalanced {2, 1"), "unbalanced {2, 1");
        assert_eq!(sorted("stray) {2, 1}"), "stray) {1, 2}");
    }

    #[test]
    fn a_backtrace_is_cut_out_of_the_value_around_it() {
        let trace =
            "\n\nStack backtrace:\n   0: <(A, B) as C>::f::{{closure}}\n             at ./a.rs:1:2\n   1: <unknown>";
        let text = format!("A {{ b: [Err(no funds{trace}), Ok(1)], c: gone{trace}, d: lost{trace} }}");
        assert_eq!(without_backtraces(&text), "A { b: [Err(no funds), Ok(1)], c: gone, d: lost }");
        assert_eq!(without_backtraces(&format!("alone{trace}")), "alone");
    }

    #[test]
    fn a_lone_apostrophe_hides_no_table() {
        let text = |table| format!("A {{ a: PhantomData<&'_ str>, set: {table}, b: PhantomData<B<'_>>, c: 'a' }}");
        assert!(is_same(&text("{1, 2}"), &text("{2, 1}")));
        assert!(is_same(&text(r"{'}', '\''}"), &text(r"{'\'', '}'}")));
        assert!(!is_same(&text("[1, 2]"), &text("[2, 1]")));
        assert!(is_same("Name('a(b') {1, 2}", "Name('a(b') {2, 1}"));
        assert_eq!(sorted(&text("{2, 1}")), text("{2, 1}"), "seals hash this");
    }
}
