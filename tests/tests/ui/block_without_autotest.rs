use autotest::prelude::*;

#[derive(Debug, Default)]
struct Till(u8);

#[invariant(|t| t.0 < 9)]
#[never_panics]
impl Till {
    fn add(&mut self, _n: u8) {}
}

fn main() {}
