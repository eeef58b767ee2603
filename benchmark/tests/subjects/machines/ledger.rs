//! Two accounts and no bug. A call costs almost nothing, so what is timed is the tool.

use super::peers::{Machine, check, peer_tests};
use crate::readings::count;
use autotest::prelude::*;
use chaos_theory::{Source, make};
use proptest::{prop_oneof, strategy::Strategy};
use quickcheck::{Arbitrary, Gen};
use rand::{RngExt, rngs::SmallRng};

#[derive(Debug, Clone, PartialEq)]
pub struct Ledger {
    checking: u64,
    savings: u64,
}

#[derive(Debug)]
pub struct InsufficientFunds;

impl Default for Ledger {
    fn default() -> Self {
        Self { checking: 5000, savings: 5000 }
    }
}

#[autotest]
#[conserves(|l| l.checking + l.savings, name = "by_autotest")]
#[conserves(|l| l.checking + l.savings, name = "by_autotest_in_long_cases", steps = 640)]
impl Ledger {
    pub fn save(&mut self, #[with(1..=1000)] amount: u64) -> Result<(), InsufficientFunds> {
        count();
        if amount > self.checking {
            return Err(InsufficientFunds);
        }
        self.checking -= amount;
        self.savings += amount;
        Ok(())
    }

    pub fn release(&mut self, #[with(1..=1000)] amount: u64) -> Result<(), InsufficientFunds> {
        count();
        if amount > self.savings {
            return Err(InsufficientFunds);
        }
        self.savings -= amount;
        self.checking += amount;
        Ok(())
    }
}

#[derive(Debug, Clone)]
pub enum Call {
    Save(u64),
    Release(u64),
}

impl Machine for Ledger {
    type Call = Call;

    fn apply(&mut self, call: Call) -> bool {
        let before = self.checking + self.savings;
        let result = match call {
            Call::Save(amount) => self.save(amount),
            Call::Release(amount) => self.release(amount),
        };
        check(self.checking + self.savings == before);
        result.is_ok()
    }

    fn hand_call(rng: &mut SmallRng) -> Call {
        let amount = rng.random_range(1..=1000);
        if rng.random_range(0..2) == 0 { Call::Save(amount) } else { Call::Release(amount) }
    }

    fn proptest_call() -> impl Strategy<Value = Call> {
        prop_oneof![(1..=1000_u64).prop_map(Call::Save), (1..=1000_u64).prop_map(Call::Release)]
    }

    fn quickcheck_call(source: &mut Gen) -> Call {
        let amount = 1 + u64::arbitrary(source) % 1000;
        if bool::arbitrary(source) { Call::Save(amount) } else { Call::Release(amount) }
    }

    fn chaos_theory_call(source: &mut Source) -> Call {
        source.select("call", &["save", "release"], |source, _, index| {
            let amount = source.any_of("amount", make::int_in(1..=1000));
            if index == 0 { Call::Save(amount) } else { Call::Release(amount) }
        })
    }
}

peer_tests!(Ledger);
