//! `gens::dir()`: whose folder it is, and what is seen of its name.

use super::{quick, read, replace};
use crate::harness::planted;
use autotest::prelude::*;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

#[property(cases = 20)]
fn folders_are_empty_and_apart(#[with(gens::dir())] from: &Path, #[with(gens::dir())] to: PathBuf, byte: u8) {
    assert_ne!(from, to);
    for folder in [from, &to] {
        assert_eq!(fs::read_dir(folder).unwrap().count(), 0);
        fs::write(folder.join("file"), [byte]).unwrap();
    }
    assert!(!planted("panics"), "cannot read {}", from.join("file").display());
}

#[test]
fn a_report_and_its_token_hold_nothing_of_the_name() {
    let law = law!(folders_are_empty_and_apart).plant("panics");
    let report = law.fails("Property failed.");
    report.says(r#"("<dir>", "<dir>", 0)"#).says("cannot read <dir>");
    assert_eq!(law.fails("Property failed.").token(), report.token());
    law.replaying(report.token()).fails("Property failed.");
}

/// A clone would share the folder, and `==` sees its path.
#[derive(Debug, Clone, PartialEq)]
struct Tags {
    file: PathBuf,
    count: usize,
}

#[autotest(cases = 40, steps = 8)]
impl Tags {
    pub fn open(#[with(gens::dir().map(|dir| dir.join("tags")))] file: PathBuf) -> Self {
        Self { file, count: 0 }
    }

    #[idempotent]
    #[confluent]
    pub fn add(&mut self, #[with(0..4)] tag: u8) {
        let mut tags = read(&self.file);
        assert_eq!(tags.len(), self.count, "another value has written to this one's file");
        if planted("adds twice") || !tags.contains(&tag) {
            tags.push(tag);
        }
        replace(&self.file, &tags);
        self.count = tags.len();
    }

    #[never_panics]
    pub fn merge(&mut self, other: Self) {
        assert_ne!(self.file, other.file);
        read(&other.file).into_iter().for_each(|tag| self.add(tag));
    }
}

#[test]
fn a_value_with_files_is_rebuilt_and_compared_without_its_path() {
    quick(law!(tags_add_idempotent)).passes().lacks("warning");
    law!(tags_add_idempotent).plant("adds twice").fails("Idempotency failed.").calls(&["add(0)"]).says("count: 2");
}

#[property(cases = 1)]
fn chooses_a_folder(_number: u8) {
    if planted("chooses") {
        autotest::choose(gens::dir());
    }
}

#[test]
fn a_folder_is_only_for_arguments() {
    law!(chooses_a_folder).plant("chooses").fails("This law cannot run.").says("put it in `#[with(…)]`");
}

#[derive(Debug, Clone)]
struct Blobs {
    dir: PathBuf,
    files: BTreeSet<PathBuf>,
}

#[autotest(cases = 10, steps = 4)]
impl Blobs {
    pub fn open(#[with(gens::dir())] dir: PathBuf) -> Self {
        Self { dir, files: BTreeSet::new() }
    }

    #[ensures(|old, new| old.files.is_subset(&new.files))]
    pub fn add(&mut self, #[with(["a", "b"])] name: &str) {
        planted("forgets").then(|| self.files.clear());
        self.files.insert(self.dir.join(name));
    }
}

#[test]
fn a_promise_about_paths_is_judged_in_one_folder() {
    law!(blobs_add_ensures).plant("forgets").fails("Invariant failed.").calls(&["add(\"a\")", "add(\"b\")"]);
}
