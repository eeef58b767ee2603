//! radix_trie 0.1.4: removing an absent key takes another with it
//!
//! Fixed in 0.1.5. Its changelog: "Fix another bug related to the removal of non-existent keys".

use autotest::prelude::*;
use radix_trie::{Trie, TrieCommon};
use std::collections::BTreeSet;

#[derive(Debug, Default)]
pub struct Keys {
    trie: Trie<String, ()>,
    model: BTreeSet<String>,
}

#[autotest]
#[invariant(Self::holds, name = "by_autotest")]
impl Keys {
    pub fn insert(&mut self, key: String) {
        self.trie.insert(key.clone(), ());
        self.model.insert(key);
    }

    pub fn remove(&mut self, key: String) {
        self.trie.remove(&key);
        self.model.remove(&key);
    }

    fn holds(&self) -> bool {
        self.trie.len() == self.model.len() && self.trie.keys().eq(&self.model)
    }
}

#[cfg(feature = "peers")]
crate::peers::operations!(Keys: insert(key: String), remove(key: String));
