//! No bug. The same calls under an invariant and beside a model.

use crate::readings::count;
use autotest::prelude::*;

#[derive(Debug, Default)]
pub struct Stack {
    items: Vec<u32>,
    total: u64,
}

#[autotest]
#[invariant(|s| s.total >= s.items.last().copied().unwrap_or(0).into(), name = "by_autotest")]
#[mirrors(Vec<u32>, name = "by_autotest_with_a_model")]
impl Stack {
    pub fn push(&mut self, item: u32) {
        count();
        self.total += u64::from(item);
        self.items.push(item);
    }

    pub fn pop(&mut self) -> Option<u32> {
        count();
        self.items.pop().inspect(|&item| self.total -= u64::from(item))
    }

    // An invariant calls a getter only if it is marked.
    #[autotest(operation)]
    pub fn get(&self, index: usize) -> Option<&u32> {
        count();
        self.items.get(index)
    }
}
