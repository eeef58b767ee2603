//! Crashes before file operations, in code that has no points.

use super::{quick, read, replace};
use crate::harness::planted;
use autotest::prelude::*;
use std::fs::{self, File};
use std::io::{IoSlice, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::time::Duration;
use tempfile::{NamedTempFile, TempDir};

const WAYS: [(&str, &str); 7] = [
    ("writes", "emptied `<dir>/settings` crashed before it wrote 2 bytes to `<dir>/settings`"),
    ("copies", "crashed before it wrote 2 bytes to `<dir>/settings`"),
    ("removes", "removed `<dir>/settings` crashed before it renamed `<dir>/draft` to `<dir>/settings`"),
    ("links", "removed `<dir>/settings` crashed before it linked `<dir>/settings`"),
    ("truncates", "set the length of `<dir>/settings` to 0 bytes crashed before it wrote 2 bytes"),
    ("writes at places", "wrote 1 byte to `<dir>/settings` crashed before it wrote 1 byte"),
    ("writes parts", "wrote 1 byte to `<dir>/settings` crashed before it wrote 1 byte"),
];

fn save(dir: &Path, bytes: [u8; 2]) -> std::io::Result<()> {
    let (path, draft) = (dir.join("settings"), dir.join("draft"));
    let open = || File::options().write(true).open(&path);
    fs::write(&draft, bytes)?;
    match WAYS.into_iter().map(|way| way.0).find(|way| planted(way)) {
        Some("writes") => fs::write(path, bytes),
        Some("copies") => fs::copy(draft, path).map(drop),
        Some("removes") => fs::remove_file(&path).and_then(|()| fs::rename(draft, path)),
        Some("links") => fs::remove_file(&path).and_then(|()| fs::hard_link(&draft, path)).and(fs::remove_file(draft)),
        Some("truncates") => open().and_then(|mut file| file.set_len(0).and_then(|()| file.write_all(&bytes))),
        Some("writes at places") => (0..2).try_for_each(|at| open()?.write_all_at(&bytes[..1], at)),
        Some("writes parts") => {
            let mut file = open()?;
            (0..2).try_for_each(|_| file.write_vectored(&[IoSlice::new(&bytes[..1])]).map(drop))
        }
        // No hook sees this rename.
        _ => Ok(NamedTempFile::new_in(dir)
            .and_then(|mut it| it.write_all(&bytes).map(|()| it))?
            .persist(path)
            .map(drop)?),
    }
}

struct Settings {
    dir: TempDir,
    acknowledged: u8,
}

#[autotest(view = |it| read(it.dir.path().join("settings")), cases = 60, steps = 6)]
impl Settings {
    pub fn new() -> Self {
        let dir = tempfile::tempdir().unwrap();
        fs::write(dir.path().join("settings"), [0, 0]).unwrap();
        Self { dir, acknowledged: 0 }
    }

    #[autotest(restart)]
    pub fn reopen(&mut self) {}

    /// The invariant holds only if a crashed call gets no further than its next point.
    #[atomic]
    #[invariant(|it| read(it.dir.path().join("settings"))[0] >= it.acknowledged)]
    #[requires(|it| level > read(it.dir.path().join("settings")).first().copied().unwrap_or(0))]
    pub fn raise(&mut self, #[with(1..=200)] level: u8) {
        save(self.dir.path(), [level; 2]).unwrap();
        self.acknowledged = level;
    }
}

#[test]
fn each_kind_of_operation_is_an_occasion_to_crash() {
    for (way, remarks) in WAYS {
        let law = law!(settings_raise_atomic).plant(way);
        let report = law.fails("Conservation failed.");
        report.calls(&["raise(1)"]).says("created `<dir>/draft` wrote 2 bytes to `<dir>/draft`").says(remarks);
        law.replaying(report.token()).fails("Conservation failed.").says(remarks);
    }
    quick(law!(settings_raise_atomic)).passes().says("A call crashed before a file operation").lacks("warning");
}

#[test]
fn without_a_world_such_a_token_passes_and_says_so() {
    let law = law!(settings_raise_atomic).plant("writes");
    let token = law.fails("Conservation failed.").token().to_owned();
    law.set("AUTOTEST_SIMULATE", "off").replaying(&token).passes().says("it needs a world");
}

/// Its recovery moves a journal into a file.
struct Counter {
    dir: PathBuf,
    value: u8,
    /// How often it has been opened.
    epoch: usize,
}

fn recover(dir: &Path) -> u8 {
    let (journal, value) = (dir.join("journal"), dir.join("value"));
    if let Ok(bytes) = fs::read(&journal) {
        planted("forgets the journal first").then(|| fs::remove_file(&journal));
        replace(&value, &bytes);
        let _ = fs::remove_file(journal);
    }
    read(value).first().copied().unwrap_or(0)
}

#[autotest(view = |it| (it.value, it.epoch), cases = 100, steps = 6)]
impl Counter {
    #[autotest(restart)]
    #[conserves(|it| it.value)]
    pub fn open(#[with(gens::dir())] dir: PathBuf) -> Self {
        let epoch = read(dir.join("epoch")).len() + 1;
        replace(&dir.join("epoch"), &vec![0; epoch]);
        Self { value: recover(&dir), dir, epoch }
    }

    #[atomic]
    pub fn bump(&mut self) {
        self.value += 1;
        replace(&self.dir.join("journal"), &[self.value]);
    }
}

#[test]
fn a_restart_is_crashed_too() {
    let report = law!(counter_open_conserves).plant("forgets the journal first").fails("Conservation failed.");
    report
        .calls(&["bump()", "open()"])
        .says("the restart removed `<dir>/journal`")
        .says("the restart crashed before it");
    law!(counter_bump_atomic)
        .plant("forgets the journal first")
        .fails("Conservation failed.")
        .says("the restart crashed");
}

struct Cache {
    file: PathBuf,
    age: Option<Duration>,
}

#[autotest(view = |cache| cache.age, cases = 60, steps = 8)]
#[invariant(|cache| cache.age.is_none_or(|age| age < Duration::from_secs(60)), name = "is_fresh")]
impl Cache {
    #[autotest(restart)]
    pub fn open(#[with(gens::dir())] dir: &Path) -> Self {
        Self { file: dir.join("entry"), age: None }
    }

    pub fn put(&mut self) {
        let _ = fs::remove_file(self.file.with_extension("draft"));
        replace(&self.file, b"entry");
        let metadata = fs::metadata(&self.file).unwrap();
        let born = metadata.created().unwrap_or(metadata.modified().unwrap());
        assert!(born.elapsed().unwrap() < Duration::from_secs(1));
        assert!(metadata.modified().unwrap().elapsed().unwrap() < Duration::from_secs(1));
    }

    pub fn get(&mut self) {
        let age = fs::metadata(&self.file).ok().map(|metadata| metadata.modified().unwrap().elapsed().unwrap());
        self.age = age.filter(|age| age.as_secs() < 60 || planted("never expires"));
    }
}

#[test]
fn the_times_of_files_are_those_of_the_case() {
    law!(cache_is_fresh).plant("never expires").fails("Invariant failed.").calls(&["put()", "wait 1m", "get()"]);
}

struct Twins(PathBuf);

fn save_both(dir: &Path, byte: u8) {
    let drafts = [(); 2].map(|()| NamedTempFile::new_in(dir).unwrap());
    drafts.iter().for_each(|draft| draft.as_file().write_all(&[byte]).unwrap());
    let mut kept = Vec::new();
    let names = if planted("closes each") || planted("keeps both") { ["a", "b"].as_slice() } else { &["a"] };
    for (draft, name) in drafts.into_iter().zip(names) {
        kept.extend(Some(draft.persist(dir.join(name)).unwrap()).filter(|_| planted("keeps both")));
    }
}

#[autotest(view = |it| ["a", "b"].map(|name| read(it.0.join(name))), cases = 60, steps = 4)]
impl Twins {
    #[autotest(restart)]
    pub fn open(#[with(gens::dir())] dir: PathBuf) -> Self {
        Self(dir)
    }

    #[atomic]
    pub fn set(&mut self, byte: u8) {
        save_both(&self.0, byte);
    }
}

#[test]
fn a_crash_falls_between_two_renames_that_no_hook_sees_or_the_pass_says_so() {
    law!(twins_set_atomic)
        .plant("closes each")
        .fails("Conservation failed.")
        .says("went on from renaming a file to `<dir>/a`");
    quick(law!(twins_set_atomic)).plant("keeps both").passes().says("two files were renamed in a row through rustix");
    quick(law!(twins_set_atomic)).passes().lacks("warning");
}

/// It removes its socket as it is dropped.
struct Server(PathBuf);

impl Drop for Server {
    fn drop(&mut self) {
        fs::remove_file(&self.0).unwrap();
    }
}

#[autotest(view = |it| it.0.exists(), cases = 10, steps = 3)]
impl Server {
    #[autotest(restart)]
    #[never_panics]
    pub fn open(#[with(gens::dir())] dir: &Path) -> Self {
        let before = fs::metadata(dir).unwrap().modified().unwrap();
        let _ = (!planted("trips over a stale socket")).then(|| fs::remove_file(dir.join("socket")));
        fs::create_dir(dir.join("passing")).and_then(|()| fs::remove_dir(dir.join("passing"))).ok();
        assert!(fs::metadata(dir).unwrap().modified().unwrap() > before || dir.join("passing").exists());
        std::os::unix::net::UnixListener::bind(dir.join("socket")).unwrap();
        Self(dir.join("socket"))
    }
}

#[test]
fn a_socket_stays_behind_and_a_panic_in_recovery_gets_its_own_advice() {
    let report = law!(server_open_never_panics).plant("trips over a stale socket").fails("A call panicked.");
    report.calls(&["open()"]).says("AddrInUse").says("must be fit to start from");
}
