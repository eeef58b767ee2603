//! The values that stand in the code under test.

use crate::host::scan::{Listener, Quoted, scan};
use std::sync::Arc;
use std::time::Duration;

/// Literals and named constants, which generators offer along with their neighbours.
#[derive(Debug, Default, Clone)]
pub struct Constants {
    pub(crate) numbers: Vec<i128>,
    pub(crate) floats: Vec<f64>,
    pub(crate) strings: Vec<String>,
    pub(crate) chars: Vec<char>,
    pub(crate) byte_strings: Vec<Vec<u8>>,
    pub(crate) durations: Vec<Duration>,
    /// For the name of a parameter or a field, those that it is compared with.
    pub(super) by_name: Vec<(&'static str, Constants)>,
    /// These and those of the functions that the code calls, which may be many and have little to do with an argument.
    pub(super) with_helpers: Option<Arc<Constants>>,
}

/// A table longer than this is data, and would drown the thresholds.
const MOST: usize = 512;

fn add<T: PartialEq>(known: &mut Vec<T>, value: T) {
    if known.len() < MOST && !known.contains(&value) {
        known.push(value);
    }
}

impl Constants {
    /// Those that parameters and fields of this name are compared with.
    pub fn compared_with(&mut self, name: &'static str) -> &mut Self {
        let index = self.by_name.iter().position(|known| known.0 == name).unwrap_or_else(|| {
            self.by_name.push((name, Self::default()));
            self.by_name.len() - 1
        });
        &mut self.by_name[index].1
    }

    /// Where the constants of helpers go.
    pub fn with_helpers(&mut self) -> &mut Self {
        let all = Arc::make_mut(self.with_helpers.get_or_insert_default());
        self.numbers.iter().for_each(|&number| all.add_number(number));
        self.floats.iter().for_each(|&float| all.add_float(float));
        self.strings.iter().for_each(|string| all.add_string(string));
        self.byte_strings.iter().for_each(|bytes| all.add_bytes(bytes));
        self.durations.iter().for_each(|&duration| add(&mut all.durations, duration));
        all
    }

    /// A length of time that the code spells out with its unit.
    pub fn milliseconds(&mut self, millis: u64) {
        add(&mut self.durations, Duration::from_millis(millis));
    }

    pub(crate) fn add_number(&mut self, number: i128) {
        add(&mut self.numbers, number);
    }

    pub(crate) fn add_float(&mut self, float: f64) {
        if float.is_finite() {
            add(&mut self.floats, float);
        }
    }

    pub(crate) fn add_bytes(&mut self, bytes: &[u8]) {
        if (1..=32).contains(&bytes.len()) {
            add(&mut self.byte_strings, bytes.to_vec());
        }
    }

    pub(crate) fn add_string(&mut self, string: &str) {
        if string.len() <= 256 {
            add(&mut self.strings, string.to_owned());
        }
        // The characters of a short string are often separators, and its digits an amount.
        if string.len() <= 4 {
            string.chars().for_each(|char| add(&mut self.chars, char));
        }
        if let Ok(number) = string.parse() {
            self.add_number(number);
        }
    }

    pub(crate) fn add_duration(&mut self, duration: Duration) {
        add(&mut self.durations, duration);
        self.add_number(duration.as_secs().into());
        if duration.subsec_millis() > 0 {
            self.add_number(duration.subsec_millis().into());
        }
    }

    /// Adds the values in the text of a named constant.
    pub(crate) fn add_text(&mut self, text: &str) {
        scan(text, self);
        let items = text.strip_prefix('[').and_then(|text| text.strip_suffix(']')).unwrap_or_default();
        if let Ok(bytes) = items.split(", ").map(str::parse).collect::<Result<Vec<u8>, _>>() {
            self.add_bytes(&bytes);
        }
    }

    /// One `sort` of constants: those that `subject` is compared with if there are any, or else all.
    pub(super) fn of<T>(&self, subject: Option<&str>, sort: fn(&Self) -> &[T]) -> &[T] {
        let compared = subject.and_then(|subject| self.by_name.iter().find(|known| known.0 == subject));
        compared.map(|known| sort(&known.1)).filter(|known| !known.is_empty()).unwrap_or(sort(self))
    }
}

impl Listener for Constants {
    fn integer(&mut self, number: i128) {
        self.add_number(number);
    }

    fn float(&mut self, float: f64) {
        self.add_float(float);
    }

    fn quoted(&mut self, Quoted { text, .. }: Quoted<'_>) {
        self.add_string(&text.replace("\\n", "\n").replace("\\t", "\t").replace("\\\"", "\"").replace("\\\\", "\\"));
    }
}
