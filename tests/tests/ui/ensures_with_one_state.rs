use autotest::prelude::*;

#[derive(Debug, Default)]
struct Till(u8);

#[autotest]
impl Till {
    #[ensures(|t| t.0 > 0)]
    fn add(&mut self, _n: u8) {}
}

fn main() {}
