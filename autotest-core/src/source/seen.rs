//! The strings last seen in the state or in a result.

use crate::hash::{combine, of_bytes};

/// They lie end to end in one buffer, as most are never asked for.
#[derive(Default)]
pub(crate) struct SeenStrings {
    text: String,
    ends: Vec<usize>,
}

impl SeenStrings {
    pub(crate) fn clear(&mut self) {
        self.text.clear();
        self.ends.clear();
    }

    pub(crate) fn add(&mut self, string: &str) {
        self.text.push_str(string);
        self.ends.push(self.text.len());
    }

    /// One of them, which depends on `salt` and not on their order: a hash table shows them in none.
    pub(super) fn pick(&self, salt: u64) -> Option<&str> {
        let mut start = 0;
        let strings = self.ends.iter().map(|&end| &self.text[std::mem::replace(&mut start, end)..end]);
        strings.max_by_key(|string| combine(of_bytes(string.as_bytes()), salt))
    }
}
