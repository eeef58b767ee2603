//! Each law of a state, with its options.

pub mod invariant {
    #[derive(Debug, Default)]
    pub struct Volume(u8);

    #[autotest::autotest]
    #[invariant(|v| v.0 <= 11, when = |v| v.0 > 0)]
    impl Volume {
        pub fn raise(&mut self, #[with(1..=9)] by: u8) {
            self.0 = (self.0 + by).min(if crate::bug() { 12 } else { 11 });
        }
    }
}

pub mod conserves {
    #[derive(Debug, Clone, Copy, PartialEq)]
    pub struct Account(usize);

    #[derive(Debug, Default)]
    pub struct Ledger(Vec<i64>);

    #[autotest::autotest]
    impl Ledger {
        pub fn open(&mut self) -> Result<Account, ()> {
            self.0.push(100);
            Ok(Account(self.0.len() - 1))
        }

        #[conserves(|ledger| ledger.0.iter().map(|cents| *cents).sum::<i64>())]
        pub fn transfer(&mut self, from: Account, to: &Account, #[with(1..50)] cents: i64) {
            self.0[from.0] -= cents + i64::from(crate::bug() && from != *to);
            self.0[to.0] += cents;
        }
    }
}

pub mod conserves_a_borrow {
    #[derive(Debug, Default)]
    pub struct Shelf(Vec<u8>, u8);

    #[autotest::autotest]
    impl Shelf {
        fn books(&self) -> &[u8] {
            &self.0
        }

        #[conserves(Self::books)]
        pub fn dust(&mut self) {
            self.1 = 1;
            self.0.extend(crate::bug().then_some(0));
        }
    }
}

pub mod conserves_borrows_by_key {
    #[derive(Debug, Default)]
    pub struct Names(std::collections::BTreeMap<String, u8>);

    #[autotest::autotest]
    impl Names {
        pub fn set(&mut self, name: String, age: u8) {
            self.0.insert(name, age);
        }

        #[conserves(|n| n.0.get(&name))]
        pub fn greet(&mut self, name: String) {
            self.0.retain(|known, _| !crate::bug() || *known != name);
        }
    }
}

pub mod tolerance {
    #[derive(Debug, Default)]
    pub struct Tanks(f64, f64);

    #[autotest::autotest]
    impl Tanks {
        #[conserves(|t| t.0 + t.1, tolerance = 1e-6)]
        pub fn pump(&mut self, #[with(0.1..9.0)] litres: f64) {
            self.0 -= litres;
            self.1 += if crate::bug() { litres * 0.9 } else { litres / 3.0 * 3.0 };
        }
    }
}

pub mod monotonic {
    #[derive(Debug, Default)]
    pub struct Scores(u32);

    #[autotest::autotest]
    impl Scores {
        #[monotonic(|s| s.0)]
        pub fn record(&mut self, score: u32) {
            self.0 = if crate::bug() { score } else { self.0.max(score) };
        }
    }
}

pub mod strict_and_mended_by_a_refusal {
    #[derive(Debug, Default)]
    pub struct Debt(i64);

    #[autotest::autotest]
    impl Debt {
        #[monotonic(|d| d.0, strict, decreasing)]
        pub fn repay(&mut self, cents: u8) -> Result<(), ()> {
            self.0 -= i64::from(cents);
            if cents == 0 && !crate::bug() { Err(()) } else { Ok(()) }
        }
    }
}

pub mod per_key {
    #[derive(Debug, Default)]
    pub struct Versions(std::collections::HashMap<String, u8>);

    #[autotest::autotest]
    impl Versions {
        #[monotonic(|v| &v.0, per_key)]
        pub fn see(&mut self, node: &str, version: u8) {
            let known = self.0.entry(node.to_owned()).or_default();
            *known = if crate::bug() { version } else { version.max(*known) };
        }
    }
}

pub mod ensures_of_a_clone {
    #[derive(Debug, Default, Clone)]
    pub struct Stack(Vec<String>);

    #[autotest::autotest]
    impl Stack {
        pub fn push(&mut self, item: String) {
            self.0.push(item);
        }

        #[ensures(|old, new, result| *result == old.0.last().cloned() && new.0.len() <= old.0.len())]
        pub fn pop(&mut self) -> Option<String> {
            if crate::bug() && !self.0.is_empty() { Some(self.0.remove(0)) } else { self.0.pop() }
        }
    }
}

pub mod ensures_where_clones_share {
    use std::sync::{Arc, Mutex};

    #[derive(Debug, Default, Clone)]
    pub struct Counter(Arc<Mutex<u32>>);

    #[autotest::autotest]
    impl Counter {
        #[ensures(|old, new| old.get() + u32::from(by) == new.get())]
        pub fn add(&mut self, by: u8) {
            *self.0.lock().unwrap() += u32::from(by) + u32::from(crate::bug() && by > 2);
        }

        pub fn get(&self) -> u32 {
            *self.0.lock().unwrap()
        }
    }
}

pub mod ensures_of_an_accepted_none {
    #[derive(Debug, Default)]
    pub struct Cell(Option<u8>);

    #[autotest::autotest]
    impl Cell {
        #[ensures(|_, new| new.0 == Some(item))]
        pub fn put(&mut self, item: u8) -> Option<u8> {
            self.0.replace(item | u8::from(crate::bug()))
        }
    }
}

pub mod idempotent_without_clone {
    #[derive(Debug, Default, PartialEq)]
    pub struct Guests(Vec<String>);

    #[autotest::autotest]
    impl Guests {
        #[idempotent]
        pub fn invite(&mut self, name: String) {
            if crate::bug() || !self.0.contains(&name) {
                self.0.push(name);
            }
        }
    }
}

pub mod idempotent_in_a_view_beside_noise {
    #[derive(Debug, Default)]
    pub struct Lamp {
        lit: Vec<bool>,
        touched: Option<std::time::Instant>,
    }

    #[autotest::autotest(view = |lamp| &lamp.lit)]
    impl Lamp {
        #[idempotent]
        pub fn light(&mut self) {
            self.lit.truncate(if crate::bug() { 9 } else { 0 });
            self.lit.push(true);
            self.touched = Some(std::time::Instant::now());
        }
    }
}

pub mod atomic {
    #[derive(Debug, Default, Clone, PartialEq)]
    pub struct Van(u32);

    #[autotest::autotest]
    impl Van {
        #[atomic]
        pub fn stow(&mut self, #[with(1..=500)] kilos: u32) -> Result<(), &'static str> {
            let fits = self.0 + kilos <= 900;
            self.0 += if fits || crate::bug() { kilos } else { 0 };
            if fits { Ok(()) } else { Err("too heavy") }
        }
    }
}

pub mod never_panics_where_the_fix_rules_the_call_out {
    #[derive(Debug, Default)]
    pub struct Queue(Vec<u8>);

    #[autotest::autotest]
    #[never_panics]
    impl Queue {
        fn len(&self) -> usize {
            self.0.len() + usize::from(crate::bug())
        }

        #[requires(|queue| queue.len() > 0)]
        pub fn remove(&mut self, #[with(|queue| 0..queue.len())] at: usize) -> u8 {
            self.0.remove(at)
        }
    }
}

pub mod never_panics_in_an_iterator {
    #[derive(Debug, Default)]
    pub struct Shares(u8);

    #[autotest::autotest]
    impl Shares {
        #[never_panics]
        pub fn each(&self) -> impl Iterator<Item = u8> {
            (u8::from(!crate::bug())..3).map(|parts| self.0 / parts)
        }
    }
}
