use autotest::prelude::*;

#[confluent]
fn twice(n: u8) -> u8 {
    n
}

fn main() {}
