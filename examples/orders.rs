//! An order's way from basket to doorstep, with a bug that needs a parcel to come back first.
//!
//! Run it with `cargo test --example orders -- --nocapture`.

use Status::{Basket, Cancelled, Delivered, Paid, Shipped};
use autotest::prelude::*;

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub enum Status {
    #[default]
    Basket,
    Paid,
    Shipped,
    Delivered,
    Cancelled,
}

#[derive(Debug, PartialEq)]
pub enum Refused {
    Empty,
    WrongStatus(Status),
}

/// All amounts are in cents.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Order {
    status: Status,
    prices: Vec<u32>,
    charged: u32,
    refunded: u32,
}

#[autotest]
#[transitions(
    |o| o.status,
    Basket => Paid | Cancelled,
    Paid => Shipped | Cancelled,
    Shipped => Delivered | Paid,
    name = "follows_its_lifecycle",
)]
#[atomic(name = "refusals_change_nothing")]
#[invariant(|o| o.status != Cancelled || o.refunded >= o.charged, name = "cancelling_returns_the_money")]
#[invariant(|o| o.refunded <= o.charged, name = "refunds_are_covered", should_fail)]
impl Order {
    const POSTAGE: u32 = 450;

    pub fn add(&mut self, #[with(1..=20_000)] price: u32) -> Result<(), Refused> {
        self.expect(Basket)?;
        self.prices.push(price);
        Ok(())
    }

    #[idempotent]
    pub fn pay(&mut self) -> Result<(), Refused> {
        self.expect(Basket)?;
        if self.prices.is_empty() {
            return Err(Refused::Empty);
        }
        self.charged = self.prices.iter().sum::<u32>() + Self::POSTAGE;
        self.status = Paid;
        Ok(())
    }

    pub fn ship(&mut self) -> Result<(), Refused> {
        self.expect(Paid)?;
        self.status = Shipped;
        Ok(())
    }

    pub fn deliver(&mut self) -> Result<(), Refused> {
        self.expect(Shipped)?;
        self.status = Delivered;
        Ok(())
    }

    /// The carrier brought the parcel back. The customer gets the postage, and the order can ship again.
    pub fn bounce(&mut self) -> Result<(), Refused> {
        self.expect(Shipped)?;
        self.refunded = Self::POSTAGE;
        self.status = Paid;
        Ok(())
    }

    /// The bug: the whole charge is returned, even where the postage already was.
    #[idempotent]
    pub fn cancel(&mut self) -> Result<(), Refused> {
        self.expect(Basket).or(self.expect(Paid))?;
        self.refunded += self.charged;
        self.status = Cancelled;
        Ok(())
    }

    fn expect(&self, status: Status) -> Result<(), Refused> {
        if self.status == status { Ok(()) } else { Err(Refused::WrongStatus(self.status)) }
    }
}

fn main() {
    println!("This example is its tests: cargo test --example orders -- --nocapture");
}
