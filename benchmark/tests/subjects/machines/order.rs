//! An order with no bug, whose every call takes a string. All tools draw the same words: 1 to 16 letters.

use super::peers::{Machine, check, peer_tests};
use crate::readings::count;
use autotest::prelude::*;
use chaos_theory::{Source, make};
use proptest::{prop_oneof, strategy::Strategy, string::string_regex};
use quickcheck::{Arbitrary, Gen};
use rand::{RngExt, rngs::SmallRng};
use std::collections::BTreeMap;

const LETTERS: [char; 26] = [
    'a', 'b', 'c', 'd', 'e', 'f', 'g', 'h', 'i', 'j', 'k', 'l', 'm', 'n', 'o', 'p', 'q', 'r', 's', 't', 'u', 'v', 'w',
    'x', 'y', 'z',
];

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Order {
    recipient: String,
    city: String,
    lines: BTreeMap<String, u32>,
    units: u32,
}

fn word() -> impl autotest::Generator<Value = String> {
    gens::string('a'..='z', 1..=16)
}

#[autotest]
#[invariant(Self::units_add_up, name = "by_autotest")]
impl Order {
    pub fn add(&mut self, #[with(word())] product: String, #[with(1..=100)] quantity: u32) {
        count();
        *self.lines.entry(product).or_default() += quantity;
        self.units += quantity;
    }

    pub fn remove(&mut self, #[with(word())] product: String) -> Option<u32> {
        count();
        self.lines.remove(&product).inspect(|quantity| self.units -= quantity)
    }

    pub fn address(&mut self, #[with(word())] recipient: String, #[with(word())] city: String) {
        count();
        (self.recipient, self.city) = (recipient, city);
    }

    pub fn units_add_up(&self) -> bool {
        self.units == self.lines.values().sum()
    }
}

#[derive(Debug, Clone)]
pub enum Call {
    Add(String, u32),
    Remove(String),
    Address(String, String),
}

impl Machine for Order {
    type Call = Call;

    fn apply(&mut self, call: Call) -> bool {
        let mut accepted = true;
        match call {
            Call::Add(product, quantity) => self.add(product, quantity),
            Call::Remove(product) => accepted = self.remove(product).is_some(),
            Call::Address(recipient, city) => self.address(recipient, city),
        }
        check(self.units_add_up());
        accepted
    }

    fn hand_call(rng: &mut SmallRng) -> Call {
        let word = |rng: &mut SmallRng| (0..rng.random_range(1..=16)).map(|_| rng.random_range('a'..='z')).collect();
        match rng.random_range(0..3) {
            0 => Call::Add(word(rng), rng.random_range(1..=100)),
            1 => Call::Remove(word(rng)),
            _ => Call::Address(word(rng), word(rng)),
        }
    }

    fn proptest_call() -> impl Strategy<Value = Call> {
        // A bare `&str` strategy would parse the pattern again for each value.
        let word = || string_regex("[a-z]{1,16}").unwrap();
        prop_oneof![
            (word(), 1..=100_u32).prop_map(|(product, quantity)| Call::Add(product, quantity)),
            word().prop_map(Call::Remove),
            (word(), word()).prop_map(|(recipient, city)| Call::Address(recipient, city)),
        ]
    }

    fn quickcheck_call(source: &mut Gen) -> Call {
        let word =
            |source: &mut Gen| (0..=u8::arbitrary(source) % 16).map(|_| *source.choose(&LETTERS).unwrap()).collect();
        match source.choose(&[0, 1, 2]) {
            Some(0) => Call::Add(word(source), 1 + u32::arbitrary(source) % 100),
            Some(1) => Call::Remove(word(source)),
            _ => Call::Address(word(source), word(source)),
        }
    }

    fn chaos_theory_call(source: &mut Source) -> Call {
        let word = |source: &mut Source, label| source.any_of(label, make::string_n(make::one_of(&LETTERS), 1..=16));
        source.select("call", &["add", "remove", "address"], |source, _, index| match index {
            0 => Call::Add(word(source, "product"), source.any_of("quantity", make::int_in(1..=100))),
            1 => Call::Remove(word(source, "product")),
            _ => Call::Address(word(source, "recipient"), word(source, "city")),
        })
    }
}

peer_tests!(Order);
