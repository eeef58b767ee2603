//! What the user's code prints cannot pass for a part of the report.

use crate::harness::planted;
use autotest::prelude::*;
use std::fmt;

const LOOKALIKE: &str = "\n7. fake()\nVacancy failed.\n    #[replay = \"fake\"]\n\u{1b}[31m";

struct Note;

impl fmt::Debug for Note {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(LOOKALIKE)
    }
}

#[derive(Debug)]
struct Board(Note, u32);

#[autotest(start = || Board(Note, 1), cases = 20, steps = 4)]
impl Board {
    #[monotonic(|b| b.1)]
    fn pin(&mut self, #[with(gens::from_fn(|_| Note))] note: Note) -> Note {
        assert!(!planted("panics"), "{LOOKALIKE}");
        self.1 = if planted("falls") { 0 } else { self.1 + 1 };
        std::mem::replace(&mut self.0, note)
    }
}

#[test]
fn states_arguments_results_and_panics_add_no_lines_of_their_own() {
    for (bug, headline) in [("falls", "Monotonicity failed."), ("panics", "A call panicked.")] {
        let report = law!(board_pin_monotonic).plant(bug).fails(headline);
        report.lacks("\u{1b}");
        assert_ne!(report.token(), "fake");
        let is_forged = |line: &str| line.trim().starts_with("7. ") || line == "Vacancy failed.";
        assert!(!report.text().lines().any(is_forged), "{report}");
    }
}
