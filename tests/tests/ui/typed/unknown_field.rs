use autotest::prelude::*;

#[derive(Debug, Default)]
struct Till(u8);

#[autotest]
impl Till {
    #[conserves(|t| t.total)] // error: no field `total`
    fn add(&mut self, _n: u8) {}
}
