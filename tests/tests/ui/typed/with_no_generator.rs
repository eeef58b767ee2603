use autotest::prelude::*;

#[derive(Debug, Default)]
struct Till(u8);

#[autotest]
impl Till {
    fn add(&mut self, #[with(true)] _n: u8) {} // error: is not a generator
}
