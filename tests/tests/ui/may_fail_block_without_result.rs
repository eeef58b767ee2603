use autotest::prelude::*;

struct Till;

#[may_fail(1)]
impl Till {
    fn total(&self) -> u8 {
        0
    }
}

fn main() {}
