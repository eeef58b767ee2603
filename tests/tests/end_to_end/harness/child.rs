//! Runs one test of this binary in a process of its own.

use super::Printed;
use std::env;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

const BUG: &str = "PLANTED_BUG";

/// Whether this process was started with that bug switched on.
pub fn planted(bug: &str) -> bool {
    static PLANTED: LazyLock<String> = LazyLock::new(|| env::var(BUG).unwrap_or_default());
    *PLANTED == bug
}

/// A fixed seed, unless the suite was given one. No test may depend on which it is.
fn seed() -> u64 {
    env::var("AUTOTEST_SEED").map_or(7, |seed| seed.parse().expect("AUTOTEST_SEED should be a decimal number"))
}

/// The name of an unnamed law on a block ends in a hash, which callers leave out.
fn full_name(name: &str) -> &'static str {
    static LISTING: LazyLock<String> = LazyLock::new(|| {
        String::from_utf8(Command::new(env::current_exe().unwrap()).arg("--list").output().unwrap().stdout).unwrap()
    });
    let is_hash = |end: &str| end.strip_prefix('_').is_some_and(|hash| u32::from_str_radix(hash, 16).is_ok());
    let mut tests = LISTING.lines().filter_map(|line| line.strip_suffix(": test"));
    let test = tests.find(|test| test.strip_prefix(name).is_some_and(|end| end.is_empty() || is_hash(end)));
    test.unwrap_or_else(|| panic!("no test is named {name}"))
}

#[derive(Clone)]
#[must_use]
pub struct Child {
    binary: PathBuf,
    test: &'static str,
    /// The name of a second test to ask for.
    other: Option<&'static str>,
    variables: Vec<(&'static str, String)>,
}

impl Child {
    /// The child has a fixed seed. It also has the default number of cases, which fixtures lower to stay quick.
    pub fn new(module: &str, test: &str) -> Self {
        let (_crate, module) = module.split_once("::").unwrap();
        let test = full_name(&format!("{module}::{test}"));
        let child = Self { binary: env::current_exe().unwrap(), test, other: None, variables: vec![] };
        child.set("AUTOTEST_SEED", &seed().to_string()).set("AUTOTEST_CASES", "1000")
    }

    /// The same child under each of `count` seeds.
    pub fn under_seeds(self, count: u64) -> impl Iterator<Item = Self> {
        (0..count).map(move |offset| self.clone().set("AUTOTEST_SEED", &seed().wrapping_add(offset).to_string()))
    }

    pub fn plant(self, bug: &str) -> Self {
        self.set(BUG, bug)
    }

    /// Runs the token and no search.
    pub fn replaying(self, token: &str) -> Self {
        self.set("AUTOTEST_REPLAY", token).set("AUTOTEST_CASES", "0")
    }

    pub fn set(mut self, variable: &'static str, value: &str) -> Self {
        self.variables.push((variable, value.to_owned()));
        self
    }

    pub fn unset(mut self, variable: &str) -> Self {
        self.variables.retain(|(name, _)| *name != variable);
        self
    }

    /// Has the law take a process of its own, as it does where the harness may run other tests.
    #[cfg(all(target_os = "linux", target_env = "gnu", target_arch = "x86_64"))]
    pub fn beside_others(self) -> Self {
        Self { other: Some("no_such_test"), ..self }
    }

    /// Runs a copy of this binary instead.
    pub fn through(self, binary: PathBuf) -> Self {
        Self { binary, ..self }
    }

    #[track_caller]
    pub fn passes(&self) -> Printed {
        let (passed, printed) = self.run();
        assert!(passed, "the law should have passed:\n{printed}");
        printed.says("1 passed");
        printed
    }

    #[track_caller]
    pub fn fails(&self, headline: &str) -> Printed {
        let (passed, printed) = self.run();
        assert!(!passed, "the law should have failed:\n{printed}");
        printed.headed(headline)
    }

    /// The report, or `None` if the search missed the bug.
    #[track_caller]
    pub fn may_fail(&self, headline: &str) -> Option<Printed> {
        let (passed, printed) = self.run();
        (!passed).then(|| printed.headed(headline))
    }

    #[track_caller]
    pub fn is_vacuous(&self) -> Printed {
        // Whatever the budget, a long search follows it, so there is no need for a large one.
        let printed = self.clone().set("AUTOTEST_CASES", "1").fails("Vacancy failed.");
        printed.says("Not exercised because").says("Next").lacks("#[replay");
        printed
    }

    fn run(&self) -> (bool, Printed) {
        let mut command = Command::new(&self.binary);
        for (name, _) in env::vars_os() {
            let is_setting = name.to_string_lossy().starts_with("AUTOTEST_") && name != "AUTOTEST_SIMULATE";
            if is_setting || name == "PSModulePath" || name == "RUST_TEST_THREADS" {
                command.env_remove(name);
            }
        }
        command.env("CI", "false");
        command
            .args(self.other)
            .args([self.test, "--exact", "--nocapture", "--include-ignored"])
            .envs(self.variables.clone());
        let output = command.output().unwrap();
        (output.status.success(), Printed::new(String::from_utf8_lossy(&[output.stdout, output.stderr].concat())))
    }
}
