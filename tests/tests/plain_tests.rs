//! The plain test of each failure is pasted beside its law, in a project that denies warnings.

#[path = "setups/project.rs"]
#[allow(dead_code, reason = "one project needs only a part")]
mod project;

use project::Project;
use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

const DEPENDENCIES: &str = "[dependencies]\nautotest = { $autotest, features = [\"tokio\"] }\n\
                            tokio = { version = \"1\", features = [\"rt\", \"time\"] }";
/// Each holds modules with one law each. Those of `unwritten` must have no plain test.
const FILES: [(&str, &str); 6] = [
    ("functions", include_str!("plain_tests/functions.rs")),
    ("laws", include_str!("plain_tests/laws.rs")),
    ("models", include_str!("plain_tests/models.rs")),
    ("signatures", include_str!("plain_tests/signatures.rs")),
    ("unwritten", include_str!("plain_tests/unwritten.rs")),
    ("values", include_str!("plain_tests/values.rs")),
];
const ROOT: &str = "#![deny(warnings)]\n#![cfg(test)]\n\
                    fn bug() -> bool { std::env::var_os(\"PLANTED_BUG\").is_some() }\n";

/// The project, with each test pasted at the end of the module that is its key.
fn project(tests: &BTreeMap<String, String>) -> Project {
    let (mut project, mut root) = (Project::new("plain_tests", "2024", DEPENDENCIES), ROOT.to_owned());
    for (file, source) in FILES {
        let (mut pasted, mut module) = (String::new(), "");
        for line in source.lines() {
            module = line.strip_prefix("pub mod ").map_or(module, |rest| rest.trim_end_matches(" {"));
            pasted += tests.get(&format!("{file}::{module}")).filter(|_| line == "}").map_or("", String::as_str);
            pasted += &format!("{line}\n");
        }
        project = project.with(&format!("src/{file}.rs"), &pasted);
        root += &format!("pub mod {file};\n");
    }
    project.with("src/lib.rs", &root)
}

fn run(project: &Project, has_bug: bool, filter: &str) -> String {
    let variables =
        [("AUTOTEST_SEED", "1"), ("AUTOTEST_CASES", "1000"), ("AUTOTEST_TIME", ""), ("AUTOTEST_REPLAY", "")];
    let variables = variables.into_iter().chain(has_bug.then_some(("PLANTED_BUG", "1")));
    let set = |(name, value)| format!("--config env.{name}.value='{value}' --config env.{name}.force=true ");
    let printed = project.cargo(&format!("test --lib {}-- {filter}", variables.map(set).collect::<String>())).text;
    assert!(printed.contains("test result:"), "{printed}");
    printed
}

fn module_of(test: &str) -> String {
    test.split("::").take(2).collect::<Vec<_>>().join("::")
}

/// The modules of the tests that came to this `end`.
fn modules(printed: &str, end: &str) -> Vec<String> {
    let tests = printed.lines().filter_map(|line| line.strip_prefix("test ")?.strip_suffix(end)?.strip_suffix(" ... "));
    let mut modules = Vec::from_iter(tests.map(module_of));
    modules.sort();
    modules
}

#[test]
fn each_compiles_fails_with_the_bug_and_passes_without() {
    let printed = run(&project(&BTreeMap::new()), true, "--include-ignored");
    assert_eq!(modules(&printed, "ok"), [""; 0], "these laws missed their bugs");
    let (mut tests, mut paths) = (BTreeMap::new(), Vec::new());
    for (law, report) in printed.split("\n---- ").filter_map(|section| section.split_once(" stdout ----\n")) {
        let path = report.lines().find_map(|line| line.strip_prefix("As a plain test: "));
        assert!(report.contains("#[replay"), "{law}: {report}");
        assert_eq!(path.is_none(), law.starts_with("unwritten::"), "{law}: {report}");
        tests.extend(path.map(|path| (module_of(law), fs::read_to_string(path).unwrap())));
        paths.extend(path);
    }
    let written = modules(&printed, "FAILED").into_iter().filter(|module| !module.starts_with("unwritten::"));
    let written = Vec::from_iter(written);
    assert_eq!(Vec::from_iter(tests.keys().cloned()), written);
    assert!(tests.values().all(|test| !test.contains("autotest") && !test.contains("assume")));
    let formatting = Command::new("rustfmt").args(["--check", "--edition", "2024"]).args(paths).output().unwrap();
    assert!(formatting.status.success(), "{}", String::from_utf8_lossy(&formatting.stdout));

    let pasted = project(&tests);
    let with_the_bug = run(&pasted, true, "::plain_");
    assert_eq!(modules(&with_the_bug, "FAILED"), written, "{with_the_bug}");
    let without = run(&pasted, false, "::plain_");
    assert_eq!(modules(&without, "ok"), written, "{without}");
}
