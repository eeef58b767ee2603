use autotest::prelude::*;

#[derive(Debug, Default)]
struct Till(u8);

#[autotest(cases = 9, cases = 8)]
impl Till {
    fn add(&mut self, _n: u8) {}
}

fn main() {}
