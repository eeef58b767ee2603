//! The files that the code's own threads write, `tokio::fs` included.

use super::{read, replace};
use crate::harness::planted;
use autotest::prelude::*;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU8, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, mpsc};
use std::time::Duration;
use std::{io, thread};
use tokio::io::AsyncWriteExt;

struct Document {
    dir: PathBuf,
    text: Vec<u8>,
}

#[autotest(runtime = tokio, view = |it| it.text.clone(), cases = 30, steps = 5)]
impl Document {
    #[autotest(restart, power_loss)]
    pub async fn open(#[with(gens::dir())] dir: PathBuf) -> Self {
        Self { text: tokio::fs::read(dir.join("text")).await.unwrap_or_default(), dir }
    }

    #[atomic]
    pub async fn save(&mut self, letter: u8) -> io::Result<()> {
        if planted("overwrites") {
            tokio::fs::write(self.dir.join("text"), [letter]).await?;
            File::open(self.dir.join("text"))?.sync_all()?;
        } else {
            let mut draft = tokio::fs::File::create(self.dir.join("draft")).await?;
            draft.write_all(&[letter]).await?;
            if planted("does not sync") {
                draft.flush().await?
            } else {
                draft.sync_all().await?
            }
            tokio::fs::rename(self.dir.join("draft"), self.dir.join("text")).await?;
        }
        self.text = vec![letter];
        Ok(())
    }
}

#[test]
fn the_writes_of_tokio_count() {
    law!(document_save_atomic).plant("overwrites").fails("Conservation failed.").says("emptied `<dir>/text`");
    law!(document_save_atomic).plant("does not sync").fails("Conservation failed.").says("power cut");
}

/// Its thread saves once a minute, holds a lock on the folder, and never learns that the value is gone.
struct Gauge {
    level: Arc<AtomicU8>,
    file: PathBuf,
}

#[autotest(view = |gauge| read(&gauge.file), cases = 40, steps = 8)]
#[monotonic(|gauge| read(&gauge.file), name = "never_falls")]
impl Gauge {
    #[autotest(restart)]
    #[conserves(|gauge| read(&gauge.file))]
    pub fn open(#[with(gens::dir())] dir: &Path) -> io::Result<Self> {
        let file = dir.join("level");
        let lock = File::create(dir.join("lock"))?;
        // SAFETY: the descriptor is open.
        assert_eq!(unsafe { libc::flock(std::os::fd::AsRawFd::as_raw_fd(&lock), libc::LOCK_EX | libc::LOCK_NB) }, 0);
        let level = Arc::new(AtomicU8::new(read(&file).first().copied().unwrap_or(0)));
        let (shared, path) = (Arc::clone(&level), file.clone());
        thread::spawn(move || {
            let _lock = lock;
            for _ in 0..3 {
                thread::sleep(Duration::from_secs(60));
                let level = [shared.load(SeqCst)];
                if planted("overwrites") { fs::write(&path, level).unwrap() } else { replace(&path, &level) }
            }
        });
        Ok(Self { level, file })
    }

    #[autotest(operation)]
    pub fn raise(&self) {
        self.level.fetch_add(1, SeqCst);
    }
}

#[test]
fn a_thread_crashes_during_a_wait() {
    let report = law!(gauge_never_falls).plant("overwrites").fails("Monotonicity failed.");
    report.says("crashed before it wrote 1 byte to `<dir>/level`").says("restarted by `open`");
}

#[test]
fn a_law_on_the_restart_judges_that_crash() {
    law!(gauge_open_conserves).plant("overwrites").fails("Conservation failed.").says("crashed before it wrote 1 byte");
}

type Job = Box<dyn FnOnce() + Send>;

/// It is born in the first case, and serves the values of all restarts.
static POOL: LazyLock<mpsc::Sender<Job>> = LazyLock::new(|| {
    let (jobs, queue) = mpsc::channel::<Job>();
    thread::spawn(move || queue.into_iter().for_each(|job| job()));
    jobs
});

struct Pooled(PathBuf);

#[autotest(view = |it| read(&it.0), cases = 40, steps = 8)]
impl Pooled {
    #[autotest(restart)]
    pub fn open(#[with(gens::dir())] dir: &Path) -> Self {
        LazyLock::force(&POOL);
        Self(dir.join("file"))
    }

    #[atomic]
    pub fn set(&mut self, byte: u8) {
        let ((done, wait), path) = (mpsc::channel(), self.0.clone());
        let job = move || {
            if planted("overwrites") {
                fs::write(path, [byte]).unwrap()
            } else {
                replace(&path, &[byte])
            }
            let _ = done.send(());
        };
        POOL.send(Box::new(job)).unwrap();
        wait.recv().unwrap();
    }
}

#[test]
fn the_pool_of_a_static_outlives_a_restart() {
    law!(pooled_set_atomic).plant("overwrites").fails("Conservation failed.").calls(&["set(0)", "set(0)"]);
}
