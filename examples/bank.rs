//! A bank whose correct laws pass, and whose two bugs print their reports.
//!
//! Run it with `cargo test --example bank -- --nocapture`.

use autotest::prelude::*;

/// Transfers above this amount carry a fee.
const FREE_LIMIT: u64 = 5;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Refused {
    Frozen,
    InsufficientFunds,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Account {
    checking: u64,
    savings: u64,
    frozen: bool,
}

#[autotest]
impl Account {
    pub fn open(#[with(0..=100)] checking: u64) -> Self {
        Self { checking, savings: 0, frozen: false }
    }

    pub fn total(&self) -> u64 {
        self.checking + self.savings
    }

    #[ensures(|old, new| new.total() == old.total() + amount)]
    pub fn deposit(&mut self, #[with(1..=1_000)] amount: u64) {
        self.checking += amount;
    }

    /// The bug: the fee is taken and booked nowhere.
    #[atomic]
    #[conserves(|a| a.total(), should_fail)]
    pub fn transfer(&mut self, amount: u64) -> Result<(), Refused> {
        if self.frozen {
            return Err(Refused::Frozen);
        }
        self.checking = self.checking.checked_sub(amount).ok_or(Refused::InsufficientFunds)?;
        self.savings += amount - u64::from(amount > FREE_LIMIT);
        Ok(())
    }

    #[idempotent]
    pub fn freeze(&mut self) {
        self.frozen = true;
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Status {
    Pending,
    Sent,
    Cancelled,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Payment {
    amount: u64,
    refunded: u64,
    status: Status,
}

#[autotest]
#[monotonic(|p| p.refunded, name = "refunds_only_grow")]
impl Payment {
    pub fn new(#[with(1..=500)] amount: u64) -> Self {
        Self { amount, refunded: 0, status: Status::Pending }
    }

    #[idempotent]
    pub fn send(&mut self) {
        if self.status == Status::Pending {
            self.status = Status::Sent;
        }
    }

    /// The bug: a payment that is already cancelled is refunded again.
    #[idempotent(should_fail)]
    pub fn cancel(&mut self) {
        if self.status != Status::Sent {
            self.status = Status::Cancelled;
            self.refunded += self.amount;
        }
    }
}

fn main() {
    println!("This example is its tests: cargo test --example bank -- --nocapture");
}
