//! The shell command that repeats a failure.

use super::environment::Environment;
use crate::report::Report;
use std::env;
use std::path::Path;

/// Call it on the test's own thread, which has the test's name.
pub(super) fn add(mut report: Report, environment: &Environment) -> Report {
    if report.token().is_some() || report.is_of_a_search {
        report.note(&format!("To repeat it now: {}", repeating(report.token(), environment)));
    }
    report
}

fn repeating(token: Option<&str>, environment: &Environment) -> String {
    let mut words = match token {
        Some(token) => vec![format!("AUTOTEST_REPLAY={token}")],
        None => vec![format!("AUTOTEST_SEED={}", environment.seed)],
    };
    if token.is_none() {
        words.extend(environment.cases.map(|cases| format!("AUTOTEST_CASES={cases}")));
        words.extend(environment.time.map(|time| format!("AUTOTEST_TIME={}ms", time.as_millis())));
    }
    words.push("cargo test".to_owned());
    words.extend(env::var("CARGO_PKG_NAME").ok().map(|package| format!("-p {package}")));
    words.extend(env::current_exe().ok().iter().flat_map(|binary| build_options(binary)));
    let thread = std::thread::current();
    words.extend(thread.name().filter(|&name| name != "main").map(|name| format!("-- --exact {name}")));
    words.join(" ")
}

/// What the place of a test binary, `<profile>/<kind>/<target>-<hash>`, says of how it was built.
fn build_options(binary: &Path) -> Vec<String> {
    let names: Vec<&str> = binary.iter().rev().map_while(|name| name.to_str()).take(3).collect();
    let &[_, kind @ ("deps" | "examples"), profile] = &names[..] else { return Vec::new() };
    let profile = match profile {
        "debug" => None,
        "release" => Some("--release".to_owned()),
        _ => Some(format!("--profile {profile}")),
    };
    // A plain `cargo test` runs no example's tests.
    let example = (kind == "examples").then(|| "--examples".to_owned());
    profile.into_iter().chain(example).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_profile_and_examples_are_named() {
        let options = |path| build_options(Path::new(path)).join(" ");
        assert_eq!(options("/shop/target/debug/deps/shop-0a1b"), "");
        assert_eq!(options("/shop/target/release/examples/bank-0a1b"), "--release --examples");
        assert_eq!(options("/shop/target/soak/deps/shop-0a1b"), "--profile soak");
        assert_eq!(options("/opt/bin/laws"), "");
    }
}
