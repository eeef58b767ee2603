use autotest::prelude::*;

#[property(name = "a")]
fn twice(n: u8) -> u8 {
    n
}

fn main() {}
