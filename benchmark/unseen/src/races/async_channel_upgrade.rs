//! async-channel 1.8.0: a weak sender is upgraded while the last strong one closes the channel
//!
//! Fixed in 1.9.0, where `fetch_update` replaces an addition that was undone afterwards. Its changelog says that an
//! upgrade "could incorrectly return `Some` even if the channel is already closed".

use async_channel::{Receiver, Sender, WeakSender};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

#[derive(Debug)]
pub struct Mailbox {
    owner: Mutex<Option<Sender<u8>>>,
    guest: WeakSender<u8>,
    receiver: Receiver<u8>,
    was_refused: AtomicBool,
}

impl Default for Mailbox {
    fn default() -> Self {
        let (sender, receiver) = async_channel::unbounded();
        Self { guest: sender.downgrade(), owner: Mutex::new(Some(sender)), receiver, was_refused: false.into() }
    }
}

#[cfg_attr(feature = "autotest", autotest::autotest(concurrent))]
#[cfg_attr(feature = "autotest", invariant(Self::holds, name = "by_autotest"))]
impl Mailbox {
    pub fn send(&self, message: u8) {
        if let Some(sender) = self.guest.upgrade() {
            self.was_refused.fetch_or(sender.try_send(message).is_err(), SeqCst);
        }
    }

    #[cfg_attr(not(feature = "autotest"), expect(dead_code, reason = "the scenario has just the calls that race"))]
    pub fn receive(&self) -> Option<u8> {
        self.receiver.try_recv().ok()
    }

    pub fn hang_up(&self) {
        self.owner.lock().unwrap().take();
    }

    /// The channel is open for as long as it has a strong sender and a receiver.
    fn holds(&self) -> bool {
        !self.was_refused.load(SeqCst)
    }
}

#[cfg(feature = "stress")]
#[test]
fn by_stress() {
    use crate::peers::stress::{repeat, together};
    repeat(|| {
        let mailbox = Mailbox::default();
        together([&|| mailbox.hang_up(), &|| mailbox.send(0), &|| mailbox.send(0)]);
        mailbox.holds()
    });
}
