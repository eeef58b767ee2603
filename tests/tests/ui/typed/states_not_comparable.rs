use autotest::prelude::*;

#[derive(Debug, Default)]
struct Till(u8);

#[autotest]
impl Till {
    #[idempotent] // error: neither `PartialEq` nor a view
    fn add(&mut self, _n: u8) {}
}
