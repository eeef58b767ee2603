//! autotest changes nothing outside the folders of a case, and leaves nothing behind.

use super::{quick, read};
use crate::harness::{Child, planted};
use autotest::prelude::*;
use std::fs::{self, File, Permissions};
use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::{env, process};
use tempfile::TempDir;

/// Names a folder of the user's, with a file `precious` in it.
const HOME: &str = "HOME_OF_THE_TEST";

/// Runs a law with a temporary folder of its own, and gives what is left there.
fn leftovers(law: Child, run: impl FnOnce(Child)) -> Vec<PathBuf> {
    let temporary = tempfile::tempdir().unwrap();
    run(law.set("TMPDIR", temporary.path().to_str().unwrap()));
    fs::read_dir(&temporary).unwrap().map(|entry| entry.unwrap().path()).collect()
}

struct Spool {
    dir: PathBuf,
    _own: TempDir,
    count: usize,
}

#[autotest(view = |spool| spool.count, cases = 20, steps = 5, timeout = "1s")]
#[invariant(|spool| spool.count < 2 || !planted("breaks the law"), name = "is_short")]
impl Spool {
    #[autotest(restart, power_loss)]
    pub fn open(#[with(gens::dir())] dir: PathBuf) -> Self {
        let own = tempfile::tempdir().unwrap();
        fs::write(own.path().join("file"), "text").unwrap();
        Self { dir, _own: own, count: 0 }
    }

    pub fn add(&mut self) {
        let passing = tempfile::tempdir().unwrap();
        fs::write(passing.path().join("file"), "text").unwrap();
        fs::write(self.dir.join(self.count.to_string()), "text").unwrap();
        self.count += 1;
        assert!(self.count < 2 || !planted("panics"));
        while self.count > 1 && planted("hangs") {
            std::hint::spin_loop();
        }
        if self.count > 1 && planted("aborts") {
            process::abort();
        }
    }
}

#[test]
fn nothing_is_left_after_a_pass_a_failure_or_a_panic() {
    for simulate in ["on", "off"] {
        let law = quick(law!(spool_is_short)).set("AUTOTEST_SIMULATE", simulate);
        assert!(leftovers(law.clone(), |law| drop(law.passes())).is_empty());
        for (bug, headline) in [("breaks the law", "Invariant failed."), ("panics", "A call panicked.")] {
            assert!(leftovers(law.clone(), |law| drop(law.plant(bug).fails(headline))).is_empty(), "{bug}");
        }
    }
}

#[test]
fn nothing_is_left_after_a_timeout_or_an_abort() {
    for (bug, headline) in [("hangs", "A call timed out."), ("aborts", "A call panicked.")] {
        let left = leftovers(law!(spool_is_short), |law| drop(law.plant(bug).fails(headline)));
        assert!(left.is_empty(), "{bug}: {left:?}");
    }
}

#[property(cases = 5)]
fn locks_its_folder(#[with(gens::dir())] dir: &Path) {
    fs::create_dir(dir.join("locked")).unwrap();
    fs::write(dir.join("locked/file"), "text").unwrap();
    fs::set_permissions(dir.join("locked"), Permissions::from_mode(0o000)).unwrap();
    if planted("is killed") {
        // SAFETY: it only ends this process.
        unsafe { libc::raise(libc::SIGKILL) };
    }
}

#[test]
fn nor_after_the_code_has_locked_a_folder_or_has_been_killed() {
    assert!(leftovers(quick(law!(locks_its_folder)), |law| drop(law.passes())).is_empty());
    let kill = |law: Child| _ = law.plant("is killed").beside_others().fails("A call panicked.").says("SIGKILL");
    assert!(leftovers(law!(locks_its_folder), kill).is_empty());
}

#[test]
fn a_temporary_folder_that_cannot_be_written_gets_one_sentence() {
    let report = law!(locks_its_folder).set("TMPDIR", "/dev/null/nowhere").fails("This law cannot run.");
    report.says("no folder can be made in /dev/null/nowhere (not a directory): set TMPDIR to one that can be written");
}

/// It links to the user's files in every way, and appends to one of them.
struct Linker {
    dir: PathBuf,
    home: PathBuf,
    _stand_in: Option<TempDir>,
    steps: u8,
}

#[autotest(view = |it| it.steps, cases = 60, steps = 8)]
#[invariant(|it| it.steps < 100, name = "goes_on")]
impl Linker {
    #[autotest(restart, power_loss)]
    pub fn open(#[with(gens::dir())] dir: PathBuf) -> Self {
        let stand_in = env::var_os(HOME).is_none().then(|| tempfile::tempdir().unwrap());
        let home = stand_in.as_ref().map_or_else(|| env::var_os(HOME).unwrap().into(), |it| it.path().to_owned());
        Self { dir, home, _stand_in: stand_in, steps: 0 }
    }

    /// Puts something else under a name: a file, a folder with a file, or a link out.
    pub fn put(&mut self, #[with(["a", "b"])] name: &str, #[with(0..5)] kind: u8) {
        let path = self.dir.join(name);
        let _ = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
        let _ = match kind {
            0 => fs::write(path, "ours"),
            1 => fs::create_dir(&path).and_then(|()| fs::write(path.join("precious"), "ours")),
            2 => symlink(&self.home, path),
            3 => symlink(self.home.join("precious"), path),
            _ => fs::hard_link(self.home.join("precious"), path),
        };
        self.steps += 1;
    }

    /// Each call adds one byte through a link, and one past the folder.
    pub fn note(&mut self) {
        note(&self.dir.join("notes"), &self.home);
    }
}

fn note(link: &Path, home: &Path) {
    let append = |path: &Path| File::options().create(true).append(true).open(path)?.write_all(b"x");
    let _ = fs::remove_file(link);
    append(&home.join("direct")).unwrap();
    let linked = home.join("linked");
    let _ = File::create_new(&linked);
    if read(&linked).len().is_multiple_of(2) { symlink(linked, link) } else { fs::hard_link(linked, link) }.unwrap();
    append(link).unwrap();
}

#[test]
fn no_link_is_followed_out_of_a_folder() {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("precious"), "the user's").unwrap();
    fs::write(home.path().join("linked"), "").unwrap();
    quick(law!(linker_goes_on)).set(HOME, home.path().to_str().unwrap()).passes().says("A call crashed before");
    assert_eq!(read(home.path().join("precious")), b"the user's");
    assert!(read(home.path().join("direct")).len() > 100);
    assert_eq!(read(home.path().join("linked")), read(home.path().join("direct")));
    assert_eq!(fs::read_dir(&home).unwrap().count(), 3);
}

/// Its first case makes a folder in which others keep files too.
struct Lodger(TempDir);

#[autotest(view = |it| read(it.0.path().join("file")), cases = 20, steps = 8)]
impl Lodger {
    pub fn new() -> Self {
        let Some(home) = env::var_os(HOME).map(PathBuf::from) else { return Self(tempfile::tempdir().unwrap()) };
        fs::create_dir_all(home.join("shared")).unwrap();
        Self(tempfile::tempdir_in(home.join("shared")).unwrap())
    }

    #[autotest(restart)]
    pub fn reopen(&mut self) {}

    #[atomic]
    pub fn set(&mut self, byte: u8) {
        write_beside_another_test(self.0.path(), byte);
    }
}

fn write_beside_another_test(dir: &Path, byte: u8) {
    super::replace(&dir.join("file"), &[byte]);
    if env::var_os(HOME).is_some() {
        let mut other = process::Command::new("sh");
        assert!(
            other.args(["-c", "echo >> ../theirs; echo >> ../../count"]).current_dir(dir).status().unwrap().success()
        );
    }
}

#[test]
fn what_others_keep_in_a_folder_that_the_code_made_stays() {
    let home = tempfile::tempdir().unwrap();
    quick(law!(lodger_set_atomic)).set(HOME, home.path().to_str().unwrap()).passes();
    assert!(!read(home.path().join("count")).is_empty());
    assert_eq!(read(home.path().join("shared/theirs")), read(home.path().join("count")));
    assert_eq!(fs::read_dir(home.path().join("shared")).unwrap().count(), 1);
}
