use autotest::prelude::*;

#[conserves(|n| n)]
fn twice(n: u8) -> u8 {
    n
}

fn main() {}
