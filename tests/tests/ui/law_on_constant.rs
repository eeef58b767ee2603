use autotest::prelude::*;

#[derive(Debug, Default)]
struct Till(u8);

#[autotest]
impl Till {
    #[idempotent]
    const MOST: u8 = 9;
}

fn main() {}
