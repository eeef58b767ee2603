//! priority-queue 1.3.0: a double-ended queue is out of order after a priority changes
//!
//! Fixed in 1.3.1, where `up_heapify` also mends the place that an item left. Its notes: "Bug fix: #42".

use priority_queue::DoublePriorityQueue;

#[derive(Debug, Clone, Default)]
pub struct Queue(DoublePriorityQueue<u32, i32>);

#[cfg_attr(feature = "autotest", autotest::autotest)]
#[cfg_attr(feature = "autotest", invariant(Self::holds, name = "by_autotest"))]
impl Queue {
    pub fn push(&mut self, item: u32, priority: i32) {
        self.0.push(item, priority);
    }

    pub fn change_priority(&mut self, item: u32, priority: i32) {
        self.0.change_priority(&item, priority);
    }

    pub fn pop_min(&mut self) {
        self.0.pop_min();
    }

    pub fn pop_max(&mut self) {
        self.0.pop_max();
    }

    pub fn holds(&self) -> bool {
        let priorities = || self.0.iter().map(|(_, priority)| priority);
        self.0.peek_min().map(|(_, priority)| priority) == priorities().min()
            && self.0.peek_max().map(|(_, priority)| priority) == priorities().max()
    }
}

crate::peers::operations!(
    Queue:
    push(item: u32, priority: i32),
    change_priority(item: u32, priority: i32),
    pop_min(),
    pop_max(),
);
