use autotest::prelude::*;

#[derive(Debug, Default)]
struct Till(u8);

#[autotest]
impl Till {
    fn add(&mut self, #[with(0, 3)] _n: u8) {}
}

fn main() {}
