//! A snapshot that shares state with its original must never turn a broken law into a pass.

use crate::harness::planted;
use autotest::prelude::*;
use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

/// States the same laws about a counter, however it keeps its number, and plants a bug for each.
macro_rules! counter_laws {
    ($($settings:tt)*) => {
        #[autotest(cases = 50, steps = 6, $($settings)*)]
        impl Counter {
            #[idempotent]
            #[confluent]
            #[ensures(|old, new| new.get() >= old.get())]
            #[monotonic(Self::get)]
            pub fn raise(&mut self, #[with(0..=9)] to: u8) {
                let now = self.get();
                self.set(match () {
                    () if planted("adds") => now + to,
                    () if planted("overwrites") => to,
                    () => now.max(to),
                });
            }

            #[atomic]
            pub fn spend(&mut self, #[with(1..=9)] amount: u8) -> Result<(), ()> {
                let left = self.get().checked_sub(amount);
                self.set(left.unwrap_or(if planted("refusal drains") { 0 } else { self.get() }));
                left.map(drop).ok_or(())
            }
        }

        #[test]
        fn idempotent_is_not_fooled() {
            law!(counter_raise_idempotent).plant("adds").fails("Idempotency failed.").calls(&["raise(1)"]);
        }

        #[test]
        fn confluent_is_not_fooled() {
            law!(counter_raise_confluent).plant("overwrites").fails("Confluence failed.").says("raise(1)");
        }

        #[test]
        fn ensures_and_monotonic_are_not_fooled() {
            law!(counter_raise_ensures).plant("overwrites").fails("Invariant failed.").calls(&["raise(1)", "raise(0)"]);
            law!(counter_raise_monotonic).plant("overwrites").fails("Monotonicity failed.");
        }

        #[test]
        fn atomic_is_not_fooled() {
            let report = law!(counter_spend_atomic).plant("refusal drains").fails("Conservation failed.");
            report.calls(&["raise(1)", "spend(2)"]);
        }
    };
}

macro_rules! in_a_cell {
    () => {
        impl Counter {
            fn get(&self) -> u8 {
                *self.0.borrow()
            }

            fn set(&mut self, value: u8) {
                *self.0.borrow_mut() = value;
            }
        }
    };
}

mod no_clone {
    use super::*;

    #[derive(Debug, Default, PartialEq)]
    struct Counter(RefCell<u8>);
    in_a_cell!();
    counter_laws!();
}

mod shared_clone {
    use super::*;

    #[derive(Debug, Clone, Default, PartialEq)]
    struct Counter(Rc<RefCell<u8>>);
    in_a_cell!();
    counter_laws!();
}

mod shared_view {
    use super::*;

    #[derive(Default)]
    struct Counter(Rc<RefCell<u8>>);
    in_a_cell!();
    counter_laws!(view = |c| c.0.clone());
}

mod shared_clone_that_debug_hides {
    use super::*;

    #[derive(Clone, Default, PartialEq)]
    struct Counter(Rc<RefCell<u8>>);
    in_a_cell!();
    counter_laws!();

    impl fmt::Debug for Counter {
        fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
            out.write_str("Counter(..)")
        }
    }
}

mod behind_a_mutex {
    use super::*;

    #[derive(Debug, Clone, Default)]
    struct Counter(Arc<Mutex<u8>>);
    counter_laws!(view = |c| c.get());

    impl Counter {
        fn get(&self) -> u8 {
            *self.0.lock().unwrap()
        }

        fn set(&mut self, value: u8) {
            *self.0.lock().unwrap() = value;
        }
    }
}

mod partly_shared {
    use super::*;

    /// The second field is its own, and the first is shared with every clone.
    #[derive(Debug, Clone, Default, PartialEq)]
    struct Counter(Rc<RefCell<u8>>, bool);
    in_a_cell!();
    counter_laws!();

    #[autotest]
    impl Counter {
        fn flip(&mut self) {
            self.1 = !self.1;
        }
    }
}

/// Calls change the part that a clone owns, and only the bug touches the part that it shares.
#[derive(Debug, Clone, Default, PartialEq)]
struct Mailer {
    last: u8,
    outbox: Rc<RefCell<Vec<u8>>>,
}

#[autotest(cases = 50, steps = 6)]
impl Mailer {
    #[idempotent]
    #[ensures(|old, new| old.outbox == new.outbox)]
    fn note(&mut self, #[with(0..=9)] id: u8) {
        if planted("sends") && id == 7 {
            self.outbox.borrow_mut().push(id);
        }
        self.last = id;
    }
}

#[test]
fn a_shared_part_that_only_the_bug_touches_is_noticed() {
    law!(mailer_note_idempotent).plant("sends").fails("Idempotency failed.").calls(&["note(7)"]);
    law!(mailer_note_ensures).plant("sends").fails("Invariant failed.").calls(&["note(7)"]);
}

#[derive(Debug, Default)]
struct Register(Rc<RefCell<Vec<u8>>>, u8);

#[autotest(cases = 50, steps = 6)]
impl Register {
    #[conserves(|r| r.0.clone())]
    #[idempotent(|r| (r.0.clone(), r.1 > 0))]
    fn tick(&mut self) {
        self.1 = if self.1 == 0 { 9 } else { (self.1 - 1).max(1) };
        self.0.borrow_mut().extend(planted("writes").then_some(1));
    }
}

#[test]
fn a_quantity_or_part_that_shares_state_is_noticed() {
    law!(register_tick_conserves).plant("writes").fails("Conservation failed.").calls(&["tick()"]);
    law!(register_tick_idempotent).plant("writes").fails("Idempotency failed.").calls(&["tick()"]);
}
