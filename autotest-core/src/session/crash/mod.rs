//! Holds a dying process for a moment, so that the watchdog can report its case. Unix only.

#[cfg(unix)]
mod unix;

#[cfg(unix)]
pub(super) use unix::{Guard, Running, install};

#[cfg(not(unix))]
pub(super) use elsewhere::{Guard, Running, install};

use crate::report::{Death, Killer};

/// What a value of [`super::status::Status::dying`] means. Zero is none.
pub(super) fn death(dying: u8) -> Option<Death> {
    let killer = *KILLERS.get(usize::from(dying / 2).checked_sub(1)?)?;
    Some(Death::Killed { killer, is_on_another_thread: dying % 2 == 1 })
}

const KILLERS: [Killer; 3] = [Killer::Abort, Killer::Exit, Killer::Fault];

#[cfg(unix)]
fn dying(killer: Killer, is_on_another_thread: bool) -> u8 {
    2 * (killer as u8 + 1) + u8::from(is_on_another_thread)
}

#[cfg(not(unix))]
mod elsewhere {
    use crate::session::status::Status;
    use std::sync::Arc;

    pub(in crate::session) struct Guard;
    pub(in crate::session) struct Running;

    pub(in crate::session) fn install() {}

    impl Guard {
        pub(in crate::session) fn new(_: Arc<Status>) -> Self {
            Self
        }
    }

    impl Running {
        pub(in crate::session) fn new(_: Arc<Status>) -> Self {
            Self
        }
    }
}
