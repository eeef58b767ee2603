use autotest::prelude::*;

#[ensures(|old, new| true)]
fn twice(n: u8) -> u8 {
    n
}

fn main() {}
