//! The last failing case of a law is kept under the target folder, and tried first.

use crate::harness::{Child, planted};
use autotest::prelude::*;
use std::path::{Path, PathBuf};
use std::{env, fs, process};

/// 123,456, out of the search's sight, so that only the store leads to it.
fn limit() -> u32 {
    351_u32.pow(2) + 255
}

fn is_fine(number: u32) -> bool {
    !(planted("large") && number >= limit() || planted("one number") && number == limit())
}

#[property(cases = 20)]
fn is_accepted(number: u32) -> bool {
    is_fine(number)
}

#[derive(Debug, Default)]
struct Dial(u32);

#[autotest(cases = 20, steps = 2)]
#[invariant(|d| is_fine(d.0))]
impl Dial {
    fn set(&mut self, number: u32) {
        self.0 = number;
    }
}

/// A target folder of its own, with this binary in it.
struct Target(PathBuf);

impl Target {
    fn new(name: &str) -> Self {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}-{}", process::id()));
        let (binary, link) = (env::current_exe().unwrap(), folder.join("tests"));
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join("CACHEDIR.TAG"), "").unwrap();
        fs::hard_link(&binary, &link).or_else(|_| fs::copy(&binary, &link).map(drop)).unwrap();
        Self(folder)
    }

    fn law(&self) -> Child {
        law!(is_accepted).through(self.0.join("tests")).unset("AUTOTEST_SEED")
    }

    fn store(&self) -> PathBuf {
        self.0.join("autotest")
    }

    /// The files of the store. Plain tests lie in a folder beside them.
    fn stored(&self) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.store()).into_iter().flatten().map(|entry| entry.unwrap().path());
        entries.filter(|path| path.is_file()).collect()
    }

    fn fail_once(&self) {
        self.law().plant("large").fails("Property failed.").says("is_accepted(123456)");
    }
}

impl Drop for Target {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

#[test]
fn a_red_test_stays_red_until_it_is_fixed() {
    let target = Target::new("red");
    target.fail_once();
    target.law().plant("one number").fails("Property failed.").says("is_accepted(123456)").says("last time");
    target.law().passes();
    assert_eq!(target.stored().len(), 0);
}

#[test]
fn an_unnamed_law_keeps_its_failure_through_an_edit() {
    let target = Target::new("edited");
    let law = law!(dial_invariant).through(target.0.join("tests")).unset("AUTOTEST_SEED");
    law.clone().plant("large").fails("Invariant failed.").calls(&["set(123456)"]);
    fs::rename(&target.stored()[0], target.store().join("dial_invariant_0a1b-12345")).unwrap();
    law.clone().plant("one number").fails("Invariant failed.").says("last time");
    law.passes();
}

#[test]
fn a_fixed_seed_neither_reads_nor_writes_it() {
    for (variable, value) in [("AUTOTEST_SEED", "7"), ("CI", "true")] {
        let target = Target::new(variable);
        target.law().set(variable, value).plant("large").fails("Property failed.");
        assert!(target.stored().is_empty());
        target.fail_once();
        target.law().set(variable, value).plant("one number").passes();
    }
}

#[test]
fn a_damaged_store_fails_no_test() {
    let target = Target::new("damaged");
    for damage in [&b""[..], b"1nonsense", &[0xff; 100_000]] {
        target.fail_once();
        fs::write(&target.stored()[0], damage).unwrap();
        target.law().passes();
    }
}

#[test]
fn a_store_that_cannot_be_written_changes_no_verdict() {
    let target = Target::new("blocked");
    fs::write(target.store(), "a file in the folder's place").unwrap();
    target.fail_once();
    target.law().passes();
}
