//! The values that stand in the code under test.

use std::time::Duration;

/// Literals and named constants, which generators offer along with their neighbours.
#[derive(Debug, Default, Clone)]
pub struct Constants {
    pub(crate) numbers: Vec<i128>,
    pub(crate) floats: Vec<f64>,
    pub(crate) strings: Vec<String>,
    pub(crate) chars: Vec<char>,
    pub(crate) durations: Vec<Duration>,
}

/// A table longer than this is data, and would drown the thresholds.
const MOST: usize = 512;

fn add<T: PartialEq>(known: &mut Vec<T>, value: T) {
    if known.len() < MOST && !known.contains(&value) {
        known.push(value);
    }
}

impl Constants {
    pub(crate) fn add_number(&mut self, number: i128) {
        add(&mut self.numbers, number);
    }

    pub(crate) fn add_float(&mut self, float: f64) {
        if float.is_finite() {
            add(&mut self.floats, float);
        }
    }

    pub(crate) fn add_char(&mut self, char: char) {
        add(&mut self.chars, char);
    }

    pub(crate) fn add_string(&mut self, string: &str) {
        if string.len() <= 256 {
            add(&mut self.strings, string.to_owned());
        }
        // The characters of a short string are often separators, and its digits an amount.
        if string.len() <= 4 {
            string.chars().for_each(|char| self.add_char(char));
        }
        if let Ok(number) = string.parse() {
            self.add_number(number);
        }
    }

    pub(crate) fn add_duration(&mut self, duration: Duration) {
        add(&mut self.durations, duration);
        self.add_number(duration.as_secs().into());
    }
}
