//! Calls that go by the name of one that takes a lock borrow, move and coerce as they did. So does a restart.
//!
//! This file is also run in edition 2018, whose closures borrow whole variables.

use autotest::prelude::*;
use std::cell::RefCell;
use std::sync::{Arc, Mutex, MutexGuard, RwLock};

#[derive(Debug, Default)]
struct Latch(Vec<u8>);

impl Latch {
    fn lock(&mut self) -> &mut Vec<u8> {
        &mut self.0
    }

    fn write(self) -> Vec<u8> {
        self.0
    }

    fn try_lock(&self) -> Box<[u8]> {
        self.0.clone().into()
    }
}

fn registry() -> MutexGuard<'static, u8> {
    static REGISTRY: Mutex<u8> = Mutex::new(1);
    REGISTRY.lock().unwrap()
}

#[derive(Debug, Default)]
struct Shards {
    shards: Vec<Arc<Mutex<u8>>>,
    total: RwLock<u8>,
    latch: Latch,
    uses: u8,
}

#[interruptible]
impl Shards {
    fn guard(&self, at: usize) -> MutexGuard<'_, u8> {
        self.shards[at % self.shards.len()].lock().unwrap()
    }

    fn beside_another_field(&mut self) -> &mut [u8] {
        let mut total = self.total.write().unwrap();
        self.uses += 1;
        *total += self.uses;
        self.latch.lock()
    }

    fn through_temporaries(&self, at: Option<usize>) -> Option<u8> {
        *Arc::clone(&self.shards[0]).lock().unwrap() += 1;
        *self.shards.first()?.as_ref().lock().unwrap() += 1;
        let step = registry();
        *self.shards[at?].lock().unwrap() += *step;
        Some(*self.guard(0))
    }

    fn by_value(self) -> usize {
        let length = <[u8]>::len(&self.latch.try_lock());
        length + Latch::default().write().len() + self.latch.write().len() + usize::from(self.uses)
    }
}

#[test]
fn locks_and_their_namesakes_keep_their_meaning() {
    let mut shards = Shards { shards: vec![Arc::default()], latch: Latch(vec![7]), ..Shards::default() };
    assert_eq!(shards.beside_another_field(), [7]);
    assert_eq!(shards.through_temporaries(Some(0)), Some(3));
    assert_eq!(shards.by_value(), 3);
}

type Hook = Box<dyn Fn(&str) -> &str>;

struct Session {
    hook: Option<Hook>,
    bytes: &'static [u8],
    parts: RefCell<Vec<u8>>,
    spare: Vec<u8>,
}

#[autotest]
impl Session {
    #[autotest(restart)]
    fn reopen(&mut self) {
        self.hook = Some(Box::new(|text| text.trim()));
        self.bytes = &[1, 2];
        let mut parts = self.parts.borrow_mut();
        match parts.pop() {
            Some(0) => *parts = vec![9],
            Some(_) | None => self.spare = vec![self.bytes[0]],
        }
        #[cfg(any())]
        self.spare.pop();
        #[cfg(any())]
        self.spare.clear();
        let _ = self.spare;
        let _ = parts.pop();
        parts.insert(0, 3);
        parts.truncate(self.spare.len());
    }
}

#[test]
fn a_restart_keeps_its_meaning() {
    let mut session = Session { hook: None, bytes: &[], parts: RefCell::new(vec![4, 5, 6]), spare: Vec::new() };
    session.reopen();
    assert_eq!((session.hook.unwrap()(" a "), session.parts.take(), session.spare), ("a", vec![3], vec![1]));
}
