//! Uses the blocks that `money` exports, as a binary and as an integration test.

#![deny(warnings)]

use laws::prelude::*;
use money::{Mint, Money};

#[derive(Debug, Default)]
pub struct Till(i32);

#[autotest(crate = laws)]
#[invariant(|till| till.0.abs() <= 1000, name = "sees only valid money")]
#[invariant(|till| till.0 >= 0, name = "sees what a second block makes", should_fail)]
impl Till {
    pub fn show(&mut self, prices: &[Money]) {
        self.0 = prices.first().map_or(0, Money::cents);
    }
}

#[cfg(test)]
#[derive(Debug, Generate)]
#[autotest(crate = laws)]
struct Order {
    price: Money,
}

#[property(crate = laws, should_fail)]
fn a_derived_field_is_built(order: Order) -> bool {
    order.price.cents() < 10
}

pub trait Refund {
    fn refund(&mut self);
}

#[autotest(crate = laws)]
impl Refund for Money {
    #[monotonic(|money| money.cents(), decreasing, should_fail)]
    fn refund(&mut self) {
        *self = -self.clone();
    }
}

fn main() {
    let mut price = Money::new(money::half(10), Mint::New).unwrap();
    price.refund();
    Till::default().show(&[price]);
    println!("the till is open");
}
