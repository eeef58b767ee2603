//! Upgrade from a read lock to a write lock
//!
//! What was seen under the read lock is not checked again under the write lock, so one name gets two numbers.

use crate::FIXED;
use crate::tool::scenario;
use crate::tool::sync::RwLock;

#[derive(Debug, Default)]
pub struct Interner {
    names: RwLock<Vec<String>>,
}

fn find(names: &[String], wanted: &str) -> Option<usize> {
    names.iter().position(|name| name == wanted)
}

#[cfg_attr(feature = "autotest", autotest::autotest)]
#[cfg_attr(feature = "autotest", linearizable(name = "by_autotest"))]
impl Interner {
    pub fn intern(&self, name: String) -> usize {
        if let Some(number) = find(&self.names.read().unwrap(), &name) {
            return number;
        }
        let mut names = self.names.write().unwrap();
        if *FIXED && let Some(number) = find(&names, &name) {
            return number;
        }
        names.push(name);
        names.len() - 1
    }
}

scenario! {
    let interner = Interner::default();
    thread::scope(|scope| {
        scope.spawn(|| assert_eq!(interner.intern("a".into()), 0));
        scope.spawn(|| assert_eq!(interner.intern("a".into()), 0));
    });
}
