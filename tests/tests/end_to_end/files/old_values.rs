//! What the old value writes as a restart method drops it is undone. What the method itself writes stays.

use super::read;
use crate::harness::planted;
use autotest::prelude::*;
use std::fs::{self, File};
use std::io::{BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

struct Writer {
    path: PathBuf,
    out: BufWriter<File>,
}

impl Writer {
    fn open(path: &Path) -> Self {
        let file = File::options().create(true).append(true).open(path).unwrap();
        Self { path: path.to_owned(), out: BufWriter::new(file) }
    }

    fn append(&mut self, entry: u8) {
        self.out.write_all(&[entry]).unwrap();
        if !planted("buffers") {
            self.out.flush().unwrap();
        }
    }

    fn reopen(&mut self) {
        *self = Self::open(&self.path);
    }
}

/// A log whose restart has the given body. Each has `$law`, and a test that the law sees an entry lost.
macro_rules! logs {
    ($($(#[$condition:meta])? $log:ident $law:ident $test:ident |$self:ident| $restart:block)*) => {$(
        struct $log {
            writer: Writer,
            entries: Vec<u8>,
        }

        #[autotest(view = |log| log.entries.clone(), cases = 40, steps = 6)]
        impl $log {
            pub fn new(#[with(gens::dir())] dir: &Path) -> Self {
                Self { writer: Writer::open(&dir.join("log")), entries: Vec::new() }
            }

            #[autotest(restart)]
            #[conserves(|log| log.entries.clone())]
            pub fn reopen(&mut $self) {
                $restart;
                $self.entries = read(&$self.writer.path);
            }

            pub fn append(&mut self, entry: u8) {
                self.writer.append(entry);
                self.entries.push(entry);
            }
        }

        #[test]
        $(#[$condition])?
        fn $test() {
            let law = law!($law).plant("buffers").set("AUTOTEST_SIMULATE", "on");
            law.fails("Conservation failed.").calls(&["append(0)", "reopen()"]);
        }
    )*};
}

logs! {
    Assigned assigned_reopen_conserves what_is_assigned_to_writes_nothing |self| {
        self.writer = Writer::open(&self.writer.path);
    }
    #[cfg_attr(not(all(target_os = "linux", target_env = "gnu", target_arch = "x86_64")), ignore = "it needs a world")]
    Delegated delegated_reopen_conserves nor_does_what_a_field_drops_by_itself |self| {
        self.writer.reopen();
    }
}

/// Its restart keeps the file open, and cuts a torn record off through it.
struct Records {
    file: File,
    records: Vec<u8>,
}

#[autotest(view = |it| it.records.clone(), cases = 100, steps = 8)]
impl Records {
    pub fn new(#[with(gens::dir())] dir: &Path) -> Self {
        let file = File::options().create(true).read(true).append(true).open(dir.join("records")).unwrap();
        Self { file, records: Vec::new() }
    }

    #[autotest(restart)]
    #[conserves(|it| it.records.clone())]
    pub fn recover(&mut self) {
        let mut bytes = Vec::new();
        self.file.rewind().unwrap();
        self.file.read_to_end(&mut bytes).unwrap();
        if !planted("keeps the torn record") {
            self.file.set_len(bytes.len() as u64 / 2 * 2).unwrap();
        }
        self.records = bytes.chunks_exact(2).map(|record| record[1]).collect();
    }

    #[atomic]
    pub fn add(&mut self, #[with(1..9)] record: u8) {
        self.file.write_all(&[0]).unwrap();
        self.file.write_all(&[record]).unwrap();
        self.records.push(record);
    }
}

#[test]
fn a_file_that_the_restart_keeps_open_stays_the_same_file() {
    law!(records_recover_conserves).plant("keeps the torn record").fails("Conservation failed.");
}

/// It saves only as it is dropped, and then by the name of its file.
struct Notes {
    path: PathBuf,
    notes: Vec<u8>,
}

impl Drop for Notes {
    fn drop(&mut self) {
        fs::write(&self.path, &self.notes).unwrap();
    }
}

#[autotest(view = |it| it.notes.clone(), cases = 40, steps = 6)]
impl Notes {
    pub fn new(#[with(gens::dir())] dir: &Path) -> Self {
        Self { path: dir.join("notes"), notes: Vec::new() }
    }

    #[autotest(restart)]
    pub fn reopen(&mut self) {
        *self = Self { path: self.path.clone(), notes: read(&self.path) };
    }

    #[atomic]
    pub fn add(&mut self, note: u8) {
        self.notes.push(note);
        if !planted("saves on drop") {
            super::replace(&self.path, &self.notes);
        }
    }
}

#[test]
fn atomic_compares_with_what_an_orderly_end_would_have_saved() {
    law!(notes_add_atomic).plant("saves on drop").fails("Conservation failed.").says("Nothing gives [0]");
}

struct Level {
    file: PathBuf,
    level: Vec<u8>,
}

#[autotest(view = |it| it.level.clone(), cases = 40, steps = 8)]
impl Level {
    pub fn open(#[with(gens::dir().map(|dir| dir.join("level")))] file: PathBuf) -> Self {
        Self { level: if planted("forgets") { Vec::new() } else { read(&file) }, file }
    }

    #[autotest(restart)]
    #[conserves(|it| it.level.clone())]
    pub fn reopen(self) -> Self {
        Self::open(self.file.clone())
    }

    #[atomic]
    pub fn set(&mut self, level: u8) {
        super::replace(&self.file, &[level]);
        self.level = vec![level];
    }
}

#[test]
fn a_restart_may_take_the_value() {
    law!(level_reopen_conserves).plant("forgets").fails("Conservation failed.").calls(&["set(0)", "reopen()"]);
}

#[test]
fn atomic_is_vacuous_where_every_crash_loses_everything() {
    law!(level_set_atomic).plant("forgets").is_vacuous().says("all and nothing looked alike");
}
