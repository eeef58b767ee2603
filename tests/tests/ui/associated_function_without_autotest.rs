use autotest::prelude::*;

struct Till;

impl Till {
    #[never_panics]
    fn change(paid: u8) -> u8 {
        paid / 2
    }
}

fn main() {}
