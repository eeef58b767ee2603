//! Tells `cargo autotest` how a law has ended, so that it need not read any prose.

use super::Success;
use crate::report::Report;
use std::{env, fs};

/// Names the file. It gets `name=value` fields, each ended by a zero.
const VARIABLE: &str = "AUTOTEST_OUTCOME";

pub(super) fn write(outcome: &Result<Success, Report>) {
    let Some(file) = env::var_os(VARIABLE) else { return };
    let fields = match outcome {
        Ok(success) => {
            let verdict = if success.expected.is_some() { "expected" } else { "held" };
            let figures = [("cases", success.searched.runs), ("branches", success.searched.branches)];
            let warnings = success.warnings.iter().cloned().chain(success.left_out.sentences());
            let figures = figures.into_iter().map(|(name, figure)| (name, figure.to_string()));
            let labels = success.labels.iter().flat_map(|(_, counts)| counts.of_all_cases());
            [("verdict", verdict.to_owned())]
                .into_iter()
                .chain(figures)
                .chain(warnings.map(|it| ("warning", it)))
                .chain(labels.map(|it| ("label", it)))
                .collect()
        }
        Err(_) => vec![("verdict", "failed".to_owned())],
    };
    let _ = fs::write(
        file,
        String::from_iter(fields.iter().map(|(name, value)| format!("{name}={}\0", value.replace('\0', "")))),
    );
}
