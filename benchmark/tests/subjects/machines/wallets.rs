//! A bug in a transfer to oneself. Low numbers are reserved, so wallet 0 cannot stand in.

use super::peers::{Machine, check, peer_tests};
use autotest::prelude::*;
use chaos_theory::Source;
use proptest::{arbitrary::any, prop_oneof, strategy::Strategy};
use quickcheck::{Arbitrary, Gen};
use rand::{RngExt, rngs::SmallRng};
use std::collections::BTreeMap;

const FIRST_NUMBER: u32 = 1000;

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Wallets {
    balances: BTreeMap<u32, u64>,
}

#[autotest]
#[conserves(Self::total, only(send), name = "by_autotest")]
impl Wallets {
    pub fn open(&mut self, number: u32, balance: u32) -> Option<()> {
        let is_free = number >= FIRST_NUMBER && !self.balances.contains_key(&number);
        is_free.then(|| self.balances.extend([(number, balance.into())]))
    }

    /// The bug: both balances are read before either is written.
    pub fn send(&mut self, payer: u32, payee: u32, amount: u32) -> Option<()> {
        let debited = self.balances.get(&payer)?.checked_sub(amount.into())?;
        let credited = self.balances.get(&payee)? + u64::from(amount);
        self.balances.extend([(payer, debited), (payee, credited)]);
        Some(())
    }

    pub fn total(&self) -> u64 {
        self.balances.values().sum()
    }
}

#[derive(Debug, Clone)]
pub enum Call {
    Open((u32, u32)),
    Send((u32, u32, u32)),
}

impl Machine for Wallets {
    type Call = Call;

    fn apply(&mut self, call: Call) -> bool {
        match call {
            Call::Open((number, balance)) => self.open(number, balance).is_some(),
            Call::Send((payer, payee, amount)) => {
                let before = self.total();
                let accepted = self.send(payer, payee, amount).is_some();
                check(self.total() == before);
                accepted
            }
        }
    }

    fn hand_call(rng: &mut SmallRng) -> Call {
        if rng.random() { Call::Open(rng.random()) } else { Call::Send(rng.random()) }
    }

    fn proptest_call() -> impl Strategy<Value = Call> {
        prop_oneof![any::<(u32, u32)>().prop_map(Call::Open), any::<(u32, u32, u32)>().prop_map(Call::Send)]
    }

    fn quickcheck_call(source: &mut Gen) -> Call {
        if bool::arbitrary(source) {
            Call::Open(Arbitrary::arbitrary(source))
        } else {
            Call::Send(Arbitrary::arbitrary(source))
        }
    }

    fn chaos_theory_call(source: &mut Source) -> Call {
        source.select("call", &["open", "send"], |source, _, index| match index {
            0 => Call::Open((source.any("number"), source.any("balance"))),
            _ => Call::Send((source.any("payer"), source.any("payee"), source.any("amount"))),
        })
    }
}

peer_tests!(Wallets);
