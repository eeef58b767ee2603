use autotest::prelude::*;

#[requires(n > 0)]
fn twice(n: u8) -> u8 {
    n
}

fn main() {}
