use autotest::prelude::*;

#[derive(Debug, Default)]
struct Till(u8);

#[autotest]
impl Till {
    fn add(&mut self, #[with(["a"])] _n: u8) {} // error: where a `u8` is needed
}
