//! A constructor as the restart. All of this works without a world too.

use super::{quick, read, replace};
use crate::harness::planted;
use autotest::prelude::*;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

struct Log {
    out: BufWriter<File>,
    entries: Vec<u8>,
}

#[autotest(view = |log| log.entries.clone(), cases = 60, steps = 8)]
impl Log {
    #[autotest(restart)]
    #[conserves(|log| log.entries.clone())]
    #[monotonic(|log| log.entries.len())]
    #[invariant(|log| log.out.buffer().is_empty())]
    #[ensures(|old, new| old.entries == new.entries)]
    pub fn open(#[with(gens::dir())] dir: &Path) -> io::Result<Self> {
        let file = File::options().create(true).append(true).open(dir.join("log"))?;
        let entries = fs::read(dir.join("log"))?;
        if planted("refuses") && entries.len() > 1 {
            return Err(io::Error::other("too long"));
        }
        Ok(Self { out: BufWriter::new(file), entries })
    }

    #[atomic]
    pub fn append(&mut self, entry: u8) -> io::Result<()> {
        self.out.write_all(&[entry])?;
        if !planted("buffers") {
            self.out.flush()?;
        }
        self.entries.push(entry);
        Ok(())
    }
}

#[test]
fn a_law_on_the_constructor_means_durability() {
    let laws = [
        (law!(log_open_conserves), "Conservation failed."),
        (law!(log_open_monotonic), "Monotonicity failed."),
        (law!(log_open_ensures), "Invariant failed."),
    ];
    for (law, headline) in laws {
        law.plant("buffers").fails(headline).starts(r#"Log::open("<dir>")"#).calls(&["append(0)", "open()"]);
    }
}

#[test]
fn the_states_that_atomic_compares_with_lose_nothing() {
    let law = law!(log_append_atomic).plant("buffers");
    let report = law.fails("Conservation failed.");
    report.calls(&["append(0)", "append(0)"]).says("Produced []").says("Nothing gives [0]").says("restarted by `open`");
    law.replaying(report.token()).fails("Conservation failed.");
}

#[test]
fn a_refusal_to_open_is_shown() {
    law!(log_open_conserves).plant("refuses").fails("Conservation failed.").says("`open` was refused").says("too long");
}

/// It has no `Clone`, so it is drawn again.
#[derive(Debug, Generate)]
struct Salt(#[with(1..100)] u8);

/// A clone of it is the same store.
#[derive(Debug, Clone, Default)]
struct Remote(Arc<Mutex<Vec<u8>>>);

#[derive(Debug)]
struct Client {
    remote: Remote,
    salt: u8,
    cache: Vec<u8>,
}

#[autotest(runtime = tokio, cases = 60, steps = 8)]
impl Client {
    #[autotest(restart)]
    #[conserves(|client| (client.salt, client.cache.clone()))]
    pub async fn connect(salt: &Salt, #[with(gens::from_fn(|_| Remote::default()))] remote: Remote) -> Self {
        tokio::task::yield_now().await;
        let cache = remote.0.lock().unwrap().clone();
        Self { remote, salt: salt.0, cache }
    }

    /// No value that begins here is restarted.
    pub fn offline() -> Self {
        Self { remote: Remote::default(), salt: 0, cache: vec![9] }
    }

    pub fn put(&mut self, byte: u8) {
        if !(planted("keeps it") && byte > 0) {
            self.remote.0.lock().unwrap().push(byte);
            self.cache.clone_from(&self.remote.0.lock().unwrap());
        } else {
            self.cache.push(byte);
        }
    }
}

#[test]
fn the_constructor_gets_the_same_arguments() {
    law!(client_connect_conserves).plant("keeps it").fails("Conservation failed.").calls(&["put(1)", "connect()"]);
}

struct Pair {
    dir: PathBuf,
}

#[autotest(view = |pair| ["a", "b"].map(|name| read(pair.dir.join(name))), cases = 60, steps = 6)]
impl Pair {
    pub fn create(#[with(gens::dir())] dir: PathBuf) -> Self {
        fs::write(dir.join("format"), "1").unwrap();
        Self { dir }
    }

    #[autotest(restart)]
    pub fn open(#[with(gens::dir())] path: PathBuf) -> Option<Self> {
        let pair = path.join("format").exists().then_some(Self { dir: path })?;
        if !planted("does not recover") && pair.dir.join("a").exists() {
            replace(&pair.dir.join("b"), &read(pair.dir.join("a")));
        }
        Some(pair)
    }

    #[atomic]
    pub fn set(&mut self, byte: u8) {
        // A crash runs its destructor, which a dead process would not.
        let _second = Finally(|| replace(&self.dir.join("b"), &[byte]));
        replace(&self.dir.join("a"), &[byte]);
    }
}

struct Finally<F: FnMut()>(F);

impl<F: FnMut()> Drop for Finally<F> {
    fn drop(&mut self) {
        (self.0)();
    }
}

#[test]
fn the_files_return_to_the_moment_of_a_crash_at_a_point() {
    let law = law!(pair_set_atomic).set("AUTOTEST_SIMULATE", "off");
    let report = law.clone().plant("does not recover").fails("Conservation failed.");
    report.starts(r#"Pair::create("<dir>")"#).says("crashed in `set`").says("Produced [[0], []]");
    quick(law).passes().says("no call crashed at a file operation and no power was cut, as that needs a world");
}
