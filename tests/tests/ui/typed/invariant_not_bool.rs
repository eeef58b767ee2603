use autotest::prelude::*;

#[derive(Debug, Default)]
struct Till(u8);

#[autotest]
impl Till {
    #[invariant(|t| t.0)] // error: expected `bool`
    fn add(&mut self, _n: u8) {}
}
