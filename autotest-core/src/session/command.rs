//! The shell command that repeats a failure.

use super::environment::{self, Environment, may_be_powershell};
use crate::host::instruments;
use crate::report::Report;
use std::path::Path;
use std::{env, fs};

/// Call it on the test's own thread, which has the test's name.
pub(super) fn add(mut report: Report, environment: &Environment) -> Report {
    if let Some(caveat) = environment::caveat_about_tokens().filter(|_| report.token().is_some()) {
        report.note(&caveat);
    }
    if report.token().is_some() || report.is_of_a_search {
        report.note(&format!("To repeat it now: {}", repeating(report.token(), environment)));
    }
    report
}

fn repeating(token: Option<&str>, environment: &Environment) -> String {
    let variables = match token {
        Some(token) => vec![("REPLAY", token.to_owned())],
        None => {
            let cases = environment.cases.map(|cases| ("CASES", cases.to_string()));
            let time = environment.time.map(|time| ("TIME", format!("{}ms", time.as_millis())));
            [("SEED", environment.seed.to_string())].into_iter().chain(cases).chain(time).collect()
        }
    };
    let mut words = vec![if instruments::ARE_PRESENT { "cargo autotest" } else { "cargo test" }.to_owned()];
    for (index, (name, value)) in variables.into_iter().enumerate() {
        if may_be_powershell() {
            // Unlike `$env:`, this works in every shell and holds for one command only.
            words.push(format!("--config \"env.AUTOTEST_{name}='{value}'\""));
        } else {
            words.insert(index, format!("AUTOTEST_{name}={value}"));
        }
    }
    words.extend(env::var("CARGO_PKG_NAME").ok().map(|package| format!("-p {package}")));
    words.extend(env::current_exe().ok().iter().flat_map(|binary| build_options(binary)));
    let thread = std::thread::current();
    words.extend(thread.name().filter(|&name| name != "main").map(|name| format!("-- --exact {name}")));
    words.join(" ")
}

/// What the place of a test binary says of how it was built.
fn build_options(binary: &Path) -> Vec<String> {
    let names: Vec<&str> = binary.iter().rev().map_while(|name| name.to_str()).collect();
    let (profile, is_example) = match names[..] {
        [_, kind @ ("deps" | "examples"), profile, ..] => (profile, kind == "examples"),
        // In cargo's newer layout, `<profile>/build/<package>/<hash>/out`, only the fingerprint names the kind.
        [_, "out", _, _, "build", profile, ..] => {
            let mut files = fs::read_dir(binary.with_file_name("../fingerprint")).into_iter().flatten().flatten();
            (profile, files.any(|file| file.file_name().to_string_lossy().starts_with("test-example-")))
        }
        _ => return Vec::new(),
    };
    let profile = match profile {
        "debug" => None,
        "release" => Some("--release".to_owned()),
        _ => Some(format!("--profile {profile}")),
    };
    // A plain `cargo test` runs no example's tests.
    profile.into_iter().chain(is_example.then(|| "--examples".to_owned())).collect()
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
        assert_eq!(options("/cache/soak/build/shop/0a1b/out/shop-0a1b"), "--profile soak");
        assert_eq!(options("/opt/bin/laws"), "");
    }

    #[test]
    fn an_example_is_known_in_the_newer_layout() {
        let root = env::temp_dir().join(format!("autotest-layout-{}", std::process::id()));
        let unit = root.join("release/build/shop/0a1b");
        fs::create_dir_all(unit.join("out")).unwrap();
        fs::create_dir_all(unit.join("fingerprint")).unwrap();
        fs::write(unit.join("fingerprint/test-example-bank"), "").unwrap();
        let options = build_options(&unit.join("out/bank-0a1b"));
        fs::remove_dir_all(root).unwrap();
        assert_eq!(options, ["--release", "--examples"]);
    }
}
