use autotest::prelude::*;

#[derive(Debug, Default)]
struct Till(u8);

#[autotest]
impl Till {
    #[replay = "1abc"]
    fn add(&mut self, _n: u8) {}
}

fn main() {}
