use autotest::prelude::*;

#[never_panics(steps = 3)]
fn twice(n: u8) -> u8 {
    n
}

fn main() {}
