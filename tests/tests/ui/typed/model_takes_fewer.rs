use autotest::prelude::*;

#[derive(Debug, Default)]
pub struct Pile(Vec<u8>);

#[autotest]
#[mirrors(Vec<u8>)]
impl Pile {
    pub fn clear(&mut self, _from: usize) {} // error: takes 0 arguments
}
