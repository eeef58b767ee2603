use autotest::prelude::*;

#[derive(Debug, Default, PartialEq)]
struct Till(u8);

#[autotest]
impl Till {
    #[confluent(over = _n, name = "any_order")] // error: `u8`
    fn add(&mut self, _n: u8) {}
}
