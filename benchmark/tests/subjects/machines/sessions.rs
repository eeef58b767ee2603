//! A bug that needs a key which is already there. Short keys are refused, so the empty string cannot stand in.

use super::peers::{Machine, check, peer_tests};
use autotest::prelude::*;
use chaos_theory::Source;
use proptest::{prop_oneof, strategy::Strategy, string::string_regex};
use quickcheck::{Arbitrary, Gen};
use rand::{RngExt, distr::Alphanumeric, distr::SampleString, rngs::SmallRng};
use std::collections::BTreeSet;

const SHORTEST_USER_NAME: usize = 6;

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Sessions {
    users: BTreeSet<String>,
    seats_taken: usize,
}

#[autotest]
#[invariant(Self::seats_match, name = "by_autotest")]
impl Sessions {
    pub fn log_in(&mut self, user: String) -> Option<()> {
        (user.len() >= SHORTEST_USER_NAME && self.users.insert(user)).then(|| self.seats_taken += 1)
    }

    /// The bug: the seat is not given back.
    pub fn log_out(&mut self, user: &str) -> Option<()> {
        self.users.remove(user).then_some(())
    }

    pub fn seats_match(&self) -> bool {
        self.seats_taken == self.users.len()
    }
}

#[derive(Debug, Clone)]
pub enum Call {
    LogIn(String),
    LogOut(String),
}

impl Machine for Sessions {
    type Call = Call;

    fn apply(&mut self, call: Call) -> bool {
        let result = match call {
            Call::LogIn(user) => self.log_in(user),
            Call::LogOut(user) => self.log_out(&user),
        };
        check(self.seats_match());
        result.is_some()
    }

    fn hand_call(rng: &mut SmallRng) -> Call {
        let length = rng.random_range(0..=16);
        let user = Alphanumeric.sample_string(rng, length);
        if rng.random() { Call::LogIn(user) } else { Call::LogOut(user) }
    }

    fn proptest_call() -> impl Strategy<Value = Call> {
        // What `any::<String>()` draws, with the pattern parsed only once.
        let user = || string_regex(r"\PC*").unwrap();
        prop_oneof![user().prop_map(Call::LogIn), user().prop_map(Call::LogOut)]
    }

    fn quickcheck_call(source: &mut Gen) -> Call {
        let user = String::arbitrary(source);
        if bool::arbitrary(source) { Call::LogIn(user) } else { Call::LogOut(user) }
    }

    fn chaos_theory_call(source: &mut Source) -> Call {
        source.select("call", &["log_in", "log_out"], |source, _, index| {
            let user = source.any("user");
            if index == 0 { Call::LogIn(user) } else { Call::LogOut(user) }
        })
    }
}

peer_tests!(Sessions);
