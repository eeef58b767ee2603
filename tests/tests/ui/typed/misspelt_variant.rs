use autotest::prelude::*;

#[derive(Debug, Default)]
struct Till(u8);

#[autotest]
impl Till {
    #[transitions(|t| t.0.checked_sub(1), Nome => Some(_))] // error: Nome
    fn add(&mut self, _n: u8) {}
}
