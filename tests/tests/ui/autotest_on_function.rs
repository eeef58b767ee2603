use autotest::prelude::*;

#[autotest]
fn twice(n: u8) -> u8 {
    n
}

fn main() {}
