//! The ways in which calls are made, and in which their results go on.

pub mod next_states {
    #[derive(Debug, Clone)]
    pub struct Stack<T>(Vec<T>);

    #[autotest::autotest(T = u8)]
    #[invariant(|s| s.0.len() < 2 || s.0[0] != T::MIN)]
    impl<T: Clone + Default> Stack<T> {
        pub fn new(#[with(1..=3)] first: u8) -> Option<Self>
        where
            T: From<u8>,
        {
            Some(Self(vec![first.into()]))
        }

        pub fn doubled(&self) -> Self {
            Self([&self.0[..], &self.0[..1]].concat())
        }

        pub fn turned(mut self) -> (Self, usize) {
            if crate::bug() && self.0.len() == 2 {
                self.0[0] = T::default();
            }
            (self, 0)
        }
    }
}

pub mod handed_back {
    #[derive(Debug, Default, Clone, PartialEq)]
    pub struct Door(u8);

    #[autotest::autotest]
    impl Door {
        #[atomic]
        pub fn open(self, code: u8) -> Result<Self, (Self, &'static str)> {
            if code == 7 { Ok(Self(7)) } else { Err((Self(self.0 ^ u8::from(crate::bug())), "no")) }
        }
    }
}

pub mod a_trait_and_a_start {
    #[derive(Debug)]
    pub struct Line(String);

    #[autotest::autotest(start = || Line(String::from("}\"")))]
    #[invariant(|line| !format!("{line:?}").contains('!'))]
    impl std::fmt::Write for Line {
        fn write_str(&mut self, text: &str) -> std::fmt::Result {
            self.0.extend(text.chars().filter(|&char| crate::bug() || char != '!'));
            Ok(())
        }
    }
}

pub mod generic_arguments {
    #[derive(Debug, Default)]
    pub struct Sum(u64);

    #[autotest::autotest]
    #[invariant(|sum| sum.0 == 0)]
    impl Sum {
        pub fn add(&mut self, all: impl IntoIterator<Item = u8>, name: impl AsRef<str>, extra: impl Into<u64>) {
            self.0 = u64::from(crate::bug() && all.into_iter().count() == 0 && name.as_ref().is_empty() && extra.into() > 1 << 32);
        }
    }
}

pub mod handles_without_clone {
    #[derive(Debug)]
    pub struct Ticket(u8);

    #[derive(Debug, Default)]
    pub struct Gate(u8);

    #[autotest::autotest]
    #[invariant(|gate| gate.0 == 0)]
    impl Gate {
        pub fn issue(&mut self) -> Option<Ticket> {
            Some(Ticket(0))
        }

        pub fn stamp(&mut self, ticket: &mut Ticket) {
            ticket.0 = 1;
        }

        pub fn pass(&mut self, tickets: Vec<Ticket>) {
            self.0 = u8::from(crate::bug() && tickets.iter().any(|ticket| ticket.0 == 1));
        }
    }
}

pub mod random_ids_in_a_tuple {
    use std::hash::{BuildHasher, RandomState};

    #[derive(Debug, Default)]
    pub struct Sessions(Vec<String>, bool);

    #[autotest::autotest]
    #[invariant(|sessions| !sessions.1)]
    impl Sessions {
        pub fn log_in(&mut self) -> (bool, String) {
            self.0.push(RandomState::new().hash_one(0).to_string());
            (true, self.0[self.0.len() - 1].clone())
        }

        pub fn log_out(&mut self, token: Option<String>) {
            self.1 = crate::bug() && token.is_some_and(|token| self.0.contains(&token));
        }
    }
}

pub mod built_arguments {
    #[derive(Debug)]
    pub struct Basket(Vec<u8>);

    #[autotest::autotest]
    impl Basket {
        pub fn new(room: u8) -> Result<Self, ()> {
            if room > 0 { Ok(Self(Vec::new())) } else { Err(()) }
        }

        pub fn add(&mut self, price: u8) {
            self.0.push(price);
        }
    }

    #[autotest::ensures(|total| *total == basket.0.len())]
    pub fn count(basket: &Basket) -> usize {
        basket.0.len().min(if crate::bug() { 1 } else { 99 })
    }
}

pub mod async_calls {
    #[derive(Debug, Default)]
    pub struct Stock(u8);

    #[autotest::autotest]
    #[invariant(async |stock| stock.level().await < 2)]
    impl Stock {
        pub async fn add(&mut self) -> Result<(), ()> {
            self.0 = if crate::bug() { self.0 + 1 } else { 1 };
            Ok(())
        }

        async fn level(&self) -> u8 {
            self.0
        }
    }
}

pub mod calls_on_tokio {
    #[derive(Debug, Default)]
    pub struct Stock(u8);

    #[autotest::autotest(runtime = tokio)]
    impl Stock {
        #[idempotent(|stock| stock.0)]
        pub async fn fill(&mut self) {
            tokio::time::sleep(std::time::Duration::from_secs(3600)).await;
            self.0 = if crate::bug() { self.0 + 1 } else { 1 };
        }
    }
}
