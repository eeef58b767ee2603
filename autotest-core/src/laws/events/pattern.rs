//! Patterns over events, and the keys that tie one event to another.

use std::any::Any;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::sync::Arc;
use std::time::Duration;

/// What a law demands of its trigger A and its answer B.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum EventRule {
    /// A never happens.
    Never,
    /// B never follows A.
    NeverAfter,
    /// B never comes without an earlier A.
    NeverBefore,
    Within(Duration),
    Eventually,
}

trait Bindings: Any {
    fn equals(&self, other: &dyn Any) -> bool;
}

impl<K: PartialEq + 'static> Bindings for K {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

/// The values of the names that two patterns share.
pub(super) struct Key {
    pub hash: u64,
    bindings: Box<dyn Bindings>,
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash && (*self.bindings).equals(&*other.bindings as &dyn Any)
    }
}

/// The event is not of the type that the patterns are about.
pub(super) struct OtherType;

type Matcher = Arc<dyn Fn(&dyn Any) -> Result<Option<Key>, OtherType> + Send + Sync>;

/// Two patterns, which give equal keys for events that belong together.
#[derive(Clone)]
pub struct Link {
    pub(super) texts: [&'static str; 2],
    pub(super) first: Matcher,
    pub(super) second: Matcher,
}

impl Link {
    /// Without `hash`, looking up a key takes as long as there are open ones.
    pub fn new<E: 'static, K: PartialEq + 'static>(
        texts: [&'static str; 2],
        first: impl Fn(&E) -> Option<K> + Send + Sync + 'static,
        second: impl Fn(&E) -> Option<K> + Send + Sync + 'static,
        hash: Option<fn(&K) -> u64>,
    ) -> Self {
        Self { texts, first: matcher(first, hash), second: matcher(second, hash) }
    }

    pub fn hash<K: Hash>(key: &K) -> u64 {
        BuildHasherDefault::<DefaultHasher>::new().hash_one(key)
    }
}

fn matcher<E: 'static, K: PartialEq + 'static>(
    pattern: impl Fn(&E) -> Option<K> + Send + Sync + 'static,
    hash: Option<fn(&K) -> u64>,
) -> Matcher {
    Arc::new(move |event| {
        let key = pattern(event.downcast_ref().ok_or(OtherType)?);
        Ok(key.map(|key| Key { hash: hash.map_or(0, |hash| hash(&key)), bindings: Box::new(key) }))
    })
}
