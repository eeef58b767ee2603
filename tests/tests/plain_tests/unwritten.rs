//! Failures that a plain test could not show.

pub mod private_fields {
    pub mod money {
        #[derive(Debug, autotest::Generate)]
        pub struct Cents(#[allow(dead_code)] u8);
    }

    #[autotest::never_panics]
    pub fn pay(_: money::Cents) {
        panic!();
    }
}

pub mod a_changed_value {
    #[derive(Debug, Default)]
    pub struct Basket(u8);

    #[autotest::autotest]
    impl Basket {
        pub fn new() -> Self {
            Self(0)
        }
    }

    #[autotest::never_panics]
    pub fn weigh(#[with(autotest::gens::built::<Basket>().map(|_| Basket(1)))] basket: Basket) {
        assert_eq!(basket.0, 0);
    }
}

pub mod a_random_key_from_the_state {
    use std::hash::{BuildHasher, RandomState};

    #[derive(Debug)]
    pub struct Lock(u64);

    #[autotest::autotest(start = || Lock(RandomState::new().hash_one(0)))]
    impl Lock {
        #[never_panics]
        pub fn open(&mut self, #[with(|lock| [lock.0])] key: u64) {
            assert_ne!(key, self.0);
        }
    }
}

pub mod a_fault {
    #[autotest::may_fail(())]
    fn save() -> Result<(), ()> {
        Ok(())
    }

    #[derive(Debug, Default, Clone, PartialEq)]
    pub struct Store(u32);

    #[autotest::autotest]
    impl Store {
        #[atomic]
        pub fn add(&mut self) -> Result<(), ()> {
            self.0 += 1;
            save()
        }
    }
}

pub mod a_wait {
    #[derive(Debug, Default)]
    pub struct Timer(std::time::Duration);

    #[autotest::autotest]
    #[invariant(|timer| timer.0.is_zero())]
    impl Timer {
        #[autotest(clock)]
        pub fn advance(&mut self, by: std::time::Duration) {
            self.0 += by;
        }
    }
}

pub mod a_task {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

    #[derive(Debug, Default)]
    pub struct Alarm(Arc<AtomicBool>);

    #[autotest::autotest(runtime = tokio)]
    #[invariant(|alarm| !alarm.0.load(SeqCst))]
    impl Alarm {
        pub fn set(&mut self) {
            let flag = self.0.clone();
            tokio::spawn(async move { flag.store(true, SeqCst) });
        }
    }
}

pub mod a_model_that_panics {
    #[derive(Debug, Default)]
    pub struct Pile;

    #[autotest::autotest]
    #[mirrors(Vec<u8>)]
    impl Pile {
        pub fn remove(&mut self, _at: usize) -> u8 {
            0
        }
    }
}

pub mod a_state_that_shows_the_time {
    #[derive(Debug, PartialEq)]
    pub struct Session(u8, std::time::Instant);

    #[autotest::autotest(start = || Session(0, std::time::Instant::now()))]
    impl Session {
        #[atomic]
        pub fn set(&mut self, level: u8) -> Result<(), ()> {
            self.0 = level;
            if level > 5 { Err(()) } else { Ok(()) }
        }
    }
}

pub mod what_a_call_leaves_in_an_argument {
    #[autotest::ensures(|_| items.is_empty())]
    pub fn clear(items: &mut Vec<u8>) {
        items.pop();
    }
}
