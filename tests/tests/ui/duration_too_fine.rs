use autotest::prelude::*;

#[derive(Debug, Default)]
struct Till(u8);

#[autotest]
#[within("5us", 1 => 2)]
impl Till {
    fn add(&mut self, _n: u8) {}
}

fn main() {}
