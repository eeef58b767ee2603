//! A bug at one exact amount.

use super::peers::{Machine, check, peer_tests};
use autotest::prelude::*;
use chaos_theory::Source;
use proptest::{arbitrary::any, strategy::Strategy};
use quickcheck::{Arbitrary, Gen};
use rand::{RngExt, rngs::SmallRng};

const APPROVAL_LIMIT: u64 = 48_250;

#[derive(Debug, Clone, PartialEq)]
pub struct Payouts {
    funds: u64,
    paid: u64,
    awaiting_approval: u64,
}

impl Default for Payouts {
    fn default() -> Self {
        Self { funds: 2_000_000, paid: 0, awaiting_approval: 0 }
    }
}

#[autotest]
#[conserves(Self::total, name = "by_autotest")]
impl Payouts {
    /// The bug: the limit itself falls between the two branches.
    pub fn pay(&mut self, amount: u64) -> Option<()> {
        self.funds = self.funds.checked_sub(amount)?;
        if amount < APPROVAL_LIMIT {
            self.paid += amount;
        }
        if amount > APPROVAL_LIMIT {
            self.awaiting_approval += amount;
        }
        Some(())
    }

    pub fn total(&self) -> u64 {
        self.funds + self.paid + self.awaiting_approval
    }
}

impl Machine for Payouts {
    type Call = u64;

    fn apply(&mut self, amount: u64) -> bool {
        let before = self.total();
        let accepted = self.pay(amount).is_some();
        check(self.total() == before);
        accepted
    }

    fn hand_call(rng: &mut SmallRng) -> u64 {
        rng.random()
    }

    fn proptest_call() -> impl Strategy<Value = u64> {
        any::<u64>()
    }

    fn quickcheck_call(source: &mut Gen) -> u64 {
        u64::arbitrary(source)
    }

    fn chaos_theory_call(source: &mut Source) -> u64 {
        source.any("amount")
    }
}

peer_tests!(Payouts);
