//! Two switches: a sequence lock
//!
//! A reader looks for a writer only before it reads. One must begin after that, and still be under way at the end.

use crate::FIXED;
use crate::tool::scenario;
use crate::tool::sync::Mutex;
use crate::tool::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};

#[derive(Debug, Default)]
pub struct Position {
    writer: Mutex<()>,
    is_moving: AtomicBool,
    moves: AtomicU32,
    x: AtomicU32,
    y: AtomicU32,
}

#[cfg_attr(feature = "autotest", autotest::autotest)]
#[cfg_attr(feature = "autotest", linearizable(name = "by_autotest"))]
impl Position {
    pub fn set(&self, x: u32, y: u32) {
        let _alone = self.writer.lock().unwrap();
        self.is_moving.store(true, SeqCst);
        self.x.store(x, SeqCst);
        self.y.store(y, SeqCst);
        self.moves.fetch_add(1, SeqCst);
        self.is_moving.store(false, SeqCst);
    }

    pub fn get(&self) -> (u32, u32) {
        let moves = self.moves.load(SeqCst);
        if !self.is_moving.load(SeqCst) {
            let seen = (self.x.load(SeqCst), self.y.load(SeqCst));
            if !(*FIXED && self.is_moving.load(SeqCst)) && self.moves.load(SeqCst) == moves {
                return seen;
            }
        }
        let _alone = self.writer.lock().unwrap();
        (self.x.load(SeqCst), self.y.load(SeqCst))
    }
}

scenario! {
    let position = Position::default();
    thread::scope(|scope| {
        scope.spawn(|| position.set(1, 1));
        scope.spawn(|| assert!(matches!(position.get(), (0, 0) | (1, 1))));
    });
}
