use autotest::prelude::*;

#[property]
#[never_panics]
fn twice(n: u8) -> u8 {
    n
}

fn main() {}
