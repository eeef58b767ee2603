//! Notices generic blocks of one type that name different type arguments, and so would not see each other.

use super::Plan;
use std::any::type_name;
use std::sync::{Mutex, PoisonError};

static INSTANCES: Mutex<Vec<&str>> = Mutex::new(Vec::new());

/// Notes that a generic block is tested as `S`.
pub fn note_instance<S>() {
    INSTANCES.lock().unwrap_or_else(PoisonError::into_inner).push(type_name::<S>());
}

impl<S> Plan<S> {
    pub fn expects_one_instance(&mut self) {
        let (own, instances) = (type_name::<S>(), INSTANCES.lock().unwrap_or_else(PoisonError::into_inner));
        let others =
            instances.iter().filter(|other| **other != own && other.split('<').next() == own.split('<').next());
        if let Some(other) = others.min() {
            self.problems.push(format!(
                "two generic `#[autotest]` blocks disagree: one is tested as `{own}` and one as `{other}`, so neither \
                 would call the other's methods. Give both the same type arguments"
            ));
        }
    }
}
