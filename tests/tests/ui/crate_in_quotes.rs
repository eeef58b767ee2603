use autotest::prelude::*;

#[never_panics(crate = "laws")]
fn half(n: u8) -> u8 {
    n / 2
}

fn main() {}
