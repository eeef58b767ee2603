//! Which folder an argument gets. Nothing of it goes on the tape.

use super::Source;
use crate::host::{Interruption, interrupt};
use crate::world::files::{Disk, FolderKey};
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Default)]
pub(crate) struct Folders {
    /// That of the instance whose calls are drawn.
    pub disk: Option<Arc<Disk>>,
    next: FolderKey,
}

impl Folders {
    /// The arguments of the call at this position are about to be drawn. They get the same folders each time.
    #[inline(always)]
    pub(crate) fn begin_call(&mut self, position: usize) {
        self.next = (position, 0);
    }

    /// How many the latest call has taken.
    pub(crate) fn taken(&self) -> usize {
        self.next.1
    }
}

impl Source {
    pub(crate) fn folder(&mut self) -> PathBuf {
        let Folders { disk, next } = &mut self.folders;
        // A value that is built for a later call has made its calls in its folder, so another needs an empty one.
        let key = Some(*next).filter(|&(position, _)| position == 0 || self.recorder.building == 0);
        next.1 += 1;
        let misplaced = || Err("`gens::dir()` gives the arguments of calls: put it in `#[with(…)]`".to_owned());
        disk.as_ref()
            .map_or_else(misplaced, |disk| disk.folder(key))
            .unwrap_or_else(|problem| interrupt(Interruption::Misuse(problem)))
    }
}
