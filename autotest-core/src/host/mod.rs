//! Running other people's code safely: panics, `Debug` text, signs of life and executors.

mod authorship;
pub(crate) mod debug_text;
pub(crate) mod fresh;
mod heartbeat;
pub(crate) mod instruments;
mod interruption;
pub(crate) mod labels;
pub(crate) mod noise;
pub(crate) mod overflow;
pub(crate) mod panics;
pub(crate) mod runtime;
pub(crate) mod scan;
mod site;
pub(crate) mod threads;

pub(crate) use heartbeat::Heartbeat;
pub use interruption::assume;
pub(crate) use interruption::{Interruption, Skip, discard, interrupt};
pub use site::Site;
pub(crate) use site::source_file;

/// Forgets what the last case left behind on this thread.
pub(crate) fn begin_case() {
    panics::forget_tasks();
}

/// Makes this thread the one that runs the cases of the process's law in their worlds.
pub(crate) fn drive_worlds() {
    crate::world::open(|| crate::world::Host { bequeath: || Box::new(bequest()), beat: threads::current::beat });
}

/// Has a new thread of the case leave its panics and its labels where this thread does.
fn bequest() -> impl Fn() + Send + Sync {
    let (mailbox, labels) = (panics::Mailbox::of_this_thread(), labels::LabelBoard::of_this_thread());
    move || {
        mailbox.adopt();
        labels.adopt();
    }
}
