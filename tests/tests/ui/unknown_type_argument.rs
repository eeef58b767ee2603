use autotest::prelude::*;

#[derive(Debug, Default)]
struct Till(u8);

#[autotest(T = u8)]
impl Till {
    fn add(&mut self, _n: u8) {}
}

fn main() {}
