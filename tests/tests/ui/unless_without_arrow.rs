use autotest::prelude::*;

#[derive(Debug, Default)]
struct Till(u8);

#[autotest]
#[never(1, unless = 3)]
impl Till {
    fn add(&mut self, _n: u8) {}
}

fn main() {}
