use autotest::prelude::*;

#[derive(Debug, Default)]
struct Till(u8);

#[autotest]
impl Till {
    #[property]
    fn add(&mut self, _n: u8) {}
}

fn main() {}
