use autotest::prelude::*;

#[derive(Debug, Default)]
struct Till(u8);

#[autotest]
impl Till {
    fn new(#[with(|t| 0..t.0)] n: u8) -> Self {
        Self(n)
    }
}

fn main() {}
