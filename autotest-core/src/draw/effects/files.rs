//! Crashes that fall before an operation on the files of a case, in whichever crate and on whichever thread.
//!
//! Nothing can unwind out of a call of the system. So the files are frozen there, and the call unwinds at its next point.

use super::playback::NOWHERE;
use super::{AT_FILES, Act, Effects};
use crate::world::files::{Disk, Watcher};
use std::sync::Arc;

/// What one call has done to its files.
#[derive(Default)]
pub(super) struct FileLog {
    /// Present while the call may crash.
    disk: Option<Arc<Disk>>,
    deeds: Vec<String>,
    /// It has crashed, and has come to no point since.
    pub owes_unwinding: bool,
}

/// While it lives, the operations on a disk are occasions to crash.
pub(crate) struct FileWatch {
    effects: Effects,
    disk: Arc<Disk>,
    outer: (Option<Watcher>, Option<Arc<Disk>>),
}

impl FileLog {
    /// Those that led up to an effect with this act.
    pub(super) fn take_deeds(&mut self, act: Act) -> Vec<String> {
        let deeds = std::mem::take(&mut self.deeds);
        if matches!(act, Act::Crash | Act::CrashRestart) { deeds } else { Vec::new() }
    }
}

impl Drop for FileWatch {
    fn drop(&mut self) {
        self.disk.watch(self.outer.0.take());
        self.effects.playback().files.disk = self.outer.1.take();
    }
}

impl Effects {
    /// Has the crash of the script with this `act` reach the files on a `disk`.
    pub(crate) fn watch_files(&self, disk: &Arc<Disk>, act: Act, is_narrated: bool) -> Option<FileWatch> {
        self.expects(act).then(|| {
            let effects = self.clone();
            let watcher: Watcher = Arc::new(move |words| effects.crashes_before(act, is_narrated.then_some(words)));
            let outer = (disk.watch(Some(watcher)), self.playback().files.disk.replace(Arc::clone(disk)));
            FileWatch { effects: self.clone(), disk: Arc::clone(disk), outer }
        })
    }

    /// Counts a file operation, and says whether the process crashes before it.
    fn crashes_before(&self, act: Act, words: Option<&dyn Fn() -> String>) -> bool {
        let words = words.map(|words| words());
        let mut playback = self.playback();
        let due = playback.due(act, AT_FILES).1.filter(|_| playback.halt.is_none());
        let Some(effect) = due else {
            playback.files.deeds.extend(words);
            return false;
        };
        playback.note(effect, &words.unwrap_or_default(), &NOWHERE);
        if act == Act::Crash {
            playback.halt = Some(act);
            playback.files.owes_unwinding = true;
        }
        true
    }

    /// The call has crashed at a point.
    pub(super) fn freeze_files(&self) {
        let disk = self.playback().files.disk.clone();
        disk.inspect(|disk| disk.freeze());
    }
}
