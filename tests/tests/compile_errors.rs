//! Each misuse gives one error, on the user's own tokens, that says how to fix it.
//!
//! After a change of wording, run this with `TRYBUILD=overwrite` and read the diff.

#[path = "setups/project.rs"]
mod project;

use project::Project;
use std::fs;

#[test]
fn misused_attributes() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}

/// These come from type checking a `#[test]`, which trybuild never compiles.
/// Each file ends the line at fault with `// error: ` and some words of the message.
#[test]
fn mistyped_laws() {
    let mut project = Project::new("mistyped", "2024", "[dev-dependencies]\nautotest = { $autotest }");
    let mut cases = Vec::new();
    for entry in fs::read_dir("tests/ui/typed").unwrap().map(Result::unwrap) {
        let (path, source) =
            (format!("tests/{}", entry.file_name().display()), fs::read_to_string(entry.path()).unwrap());
        project = project.with(&path, &source);
        cases.push((path, source));
    }
    let printed = project.cargo("check --tests --keep-going --message-format=short");
    assert!(!printed.succeeded && !cases.is_empty());
    let text = printed.text.replace('\\', "/");
    for (path, source) in cases {
        let marked = |(at, line): (usize, &str)| Some((at + 1, line.split_once("// error: ")?.1.to_owned()));
        let (line, words) = source.lines().enumerate().find_map(marked).unwrap();
        let errors: Vec<_> = text.lines().filter(|it| it.starts_with(&path) && it.contains(": error")).collect();
        let is_expected = |error: &str| error.starts_with(&format!("{path}:{line}:")) && error.contains(&words);
        assert!(matches!(errors[..], [error] if is_expected(error)), "{path} should say {words:?} once:\n{text}");
    }
}
