//! What a power cut takes, and what it leaves.

use super::{quick, read};
use crate::harness::planted;
use autotest::prelude::*;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

#[derive(Debug, PartialEq)]
struct Settings {
    dir: PathBuf,
    level: Vec<u8>,
}

#[autotest(cases = 60, steps = 6)]
impl Settings {
    #[autotest(restart, power_loss)]
    #[conserves(|it| it.level.clone())]
    pub fn open(#[with(gens::dir())] dir: PathBuf) -> Self {
        Self { level: read(dir.join("level")), dir }
    }

    /// Its draft is made outside the folder.
    #[atomic]
    pub fn set(&mut self, level: u8) -> io::Result<()> {
        let mut draft = NamedTempFile::new_in(self.dir.parent().unwrap())?;
        draft.write_all(&[level; 8])?;
        if !planted("does not sync") {
            draft.as_file().sync_data()?;
        }
        draft.persist(self.dir.join("level"))?;
        self.level = vec![level; 8];
        Ok(())
    }
}

#[test]
fn the_smallest_case_loses_least() {
    let loss = "power cut: `<dir>/level` lost the last 1 of the 8 bytes written since its last sync";
    for law in [law!(settings_open_conserves), law!(settings_set_atomic)].map(|law| law.plant("does not sync")) {
        let report = law.fails("Conservation failed.");
        report.says(loss);
        law.replaying(report.token()).fails("Conservation failed.").says(loss);
    }
}

const BODY: usize = 700;

fn checksum(body: &[u8]) -> [u8; 8] {
    let mut hasher = DefaultHasher::new();
    body.hash(&mut hasher);
    hasher.finish().to_le_bytes()
}

/// A record spans sectors.
struct Log {
    file: File,
    bodies: Vec<Vec<u8>>,
}

#[autotest(view = |log| Vec::from_iter(log.bodies.iter().map(|body| checksum(body))), cases = 100, steps = 8)]
impl Log {
    #[autotest(restart, power_loss)]
    #[conserves(|log| log.bodies.len())]
    pub fn open(#[with(gens::dir())] dir: &Path) -> io::Result<Self> {
        let flags = if planted("opens with O_DSYNC") { libc::O_DSYNC } else { 0 };
        let file = File::options().create(true).append(true).custom_flags(flags).open(dir.join("log"))?;
        let bytes = fs::read(dir.join("log"))?;
        let is_whole = |record: &&[u8]| planted("trusts the length") || record[BODY..] == checksum(&record[..BODY]);
        let bodies = Vec::from_iter(bytes.chunks_exact(BODY + 8).take_while(is_whole).map(|it| it[..BODY].to_vec()));
        if !planted("keeps the torn record") {
            file.set_len((bodies.len() * (BODY + 8)) as u64)?;
        }
        Ok(Self { file, bodies })
    }

    #[atomic]
    pub fn append(&mut self, #[with(1..4)] byte: u8) -> io::Result<()> {
        let body = vec![byte; BODY];
        self.file.write_all(&[&body[..], &checksum(&body)].concat())?;
        if !planted("opens with O_DSYNC") {
            self.file.sync_all()?;
        }
        self.bodies.push(body);
        Ok(())
    }

    pub fn clear(&mut self) -> io::Result<()> {
        self.file.set_len(0)?;
        if !planted("does not sync the length") {
            self.file.sync_all()?;
        }
        self.bodies.clear();
        Ok(())
    }
}

#[test]
fn sectors_are_lost_out_of_order() {
    let report = law!(log_append_atomic).plant("trusts the length").fails("Conservation failed.");
    report
        .calls(&["append(1)"])
        .says("crashed before it synced `<dir>/log`")
        .says("its unsynced writes to bytes 0..512");
}

#[test]
fn a_write_is_torn() {
    let report = law!(log_open_conserves).plant("keeps the torn record").fails("Conservation failed.");
    report.calls(&["append(1)", "append(1)", "open()"]).says("power cut");
}

#[test]
fn a_truncation_is_lost() {
    let report = law!(log_open_conserves).plant("does not sync the length").fails("Conservation failed.");
    report.calls(&["append(1)", "clear()", "open()"]).says("`<dir>/log` lost an unsynced change of its length");
}

#[test]
fn a_pass_counts_the_losses() {
    quick(law!(log_append_atomic)).passes().says("A file lost unsynced writes to a power cut").lacks("warning");
}

#[test]
fn a_file_that_syncs_each_write_loses_no_byte() {
    quick(law!(log_open_conserves)).plant("opens with O_DSYNC").passes();
}
