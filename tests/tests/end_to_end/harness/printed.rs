//! Assertions on what a law printed.

use autotest::Report;
use std::{fmt, panic};

pub struct Printed(String);

impl Printed {
    pub fn new(text: impl Into<String>) -> Self {
        Self(text.into())
    }

    pub fn text(&self) -> &str {
        &self.0
    }

    #[track_caller]
    pub fn headed(self, headline: &str) -> Self {
        assert!(self.0.lines().any(|line| line == headline), "expected the headline {headline:?}:\n{self}");
        self
    }

    /// Padding and line breaks are ignored.
    #[track_caller]
    pub fn says(&self, words: &str) -> &Self {
        assert!(self.contains(words), "expected {words:?}:\n{self}");
        self
    }

    #[track_caller]
    pub fn lacks(&self, words: &str) -> &Self {
        assert!(!self.contains(words), "did not expect {words:?}:\n{self}");
        self
    }

    /// The numbered lines, without their results, are a start value and then exactly these calls.
    #[track_caller]
    pub fn calls(&self, expected: &[&str]) -> &Self {
        assert_eq!(self.numbered().get(1..), Some(expected), "\n{self}");
        self
    }

    #[track_caller]
    pub fn starts(&self, expected: &str) -> &Self {
        assert_eq!(self.numbered().first(), Some(&expected), "\n{self}");
        self
    }

    #[track_caller]
    pub fn token(&self) -> &str {
        let token = self.0.lines().find_map(|line| line.strip_prefix("    #[replay = \"")?.strip_suffix("\"]"));
        token.unwrap_or_else(|| panic!("expected a token:\n{self}"))
    }

    fn contains(&self, words: &str) -> bool {
        self.0.split_whitespace().collect::<Vec<_>>().join(" ").contains(words)
    }

    fn numbered(&self) -> Vec<&str> {
        let lines = self.0.lines().filter_map(|line| line.trim_start_matches("Calls made").trim().split_once(". "));
        lines
            .filter(|(number, _)| number.parse::<u32>().is_ok())
            .flat_map(|(_, call)| call.split(" -> ").next())
            .collect()
    }
}

impl fmt::Display for Printed {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

/// The builder's outcome, read like a child's.
pub trait Checked {
    fn fails(self, headline: &str) -> Printed;
}

impl Checked for Result<(), Report> {
    #[track_caller]
    fn fails(self, headline: &str) -> Printed {
        Printed::new(self.expect_err("the law should have failed").to_string()).headed(headline)
    }
}

/// The report of a law that can never pass. Such a law is declared inside a function, where the test harness does not
/// collect it.
#[track_caller]
pub fn failure_of(law: fn()) -> Printed {
    let report = panic::catch_unwind(law).expect_err("the law should have failed");
    Printed::new(*report.downcast::<String>().expect("a law fails with the text of its report"))
}
