//! A library that exports its blocks, through a dependency that is renamed to `laws`.

#![deny(warnings)]

use laws::prelude::*;

#[derive(Debug, Clone, Copy, Generate)]
#[autotest(crate = laws)]
pub enum Mint {
    Old,
    New,
}

#[derive(Debug, Clone)]
pub struct Rate(u8);

#[autotest(export, crate = laws)]
impl Rate {
    pub fn percent(#[with(1..=100)] percent: u8) -> Self {
        Self(percent)
    }
}

/// Never above 1,000 in either direction.
#[derive(Debug, Clone)]
pub struct Money(i32);

#[laws::invariant(|money| money.0.abs() <= 1000)]
#[laws::autotest(export, crate = laws, view = is_only_in_tests)]
impl Money {
    pub fn new(cents: u16, _: Mint) -> Option<Self> {
        (cents <= 1000).then_some(Self(cents.into()))
    }

    #[laws::monotonic(|money| money.0.abs(), decreasing)]
    pub fn scale(&mut self, rate: &Rate) {
        self.0 = self.0 * i32::from(rate.0) / 100;
    }

    pub fn cents(&self) -> i32 {
        self.0
    }
}

#[cfg(test)]
fn is_only_in_tests(money: &Money) -> i32 {
    money.0
}

#[autotest(export, crate = laws)]
impl std::ops::Neg for Money {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

#[laws::never_panics]
#[laws::ensures(|half| *half <= cents, crate = laws)]
pub fn half(cents: u16) -> u16 {
    cents / 2
}
