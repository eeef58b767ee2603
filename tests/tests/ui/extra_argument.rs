use autotest::prelude::*;

#[derive(Debug, Default)]
struct Till(u8);

#[autotest]
impl Till {
    #[conserves(|t| t.0, |t| t.0)]
    fn add(&mut self, _n: u8) {}
}

fn main() {}
