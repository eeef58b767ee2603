use autotest::prelude::*;

#[derive(Debug, Default)]
struct Till(u8);

#[autotest]
impl Till {
    #[monotonic(|t| t.0)]
    fn add(&mut self, #[with(0..3)] _n: u8) {
        self.0 += ; // error: expected expression
    }
}
