use autotest::prelude::*;

#[derive(Debug, Default)]
pub struct Pile(Vec<u8>);

#[autotest]
#[mirrors(Vec<u8>)]
impl Pile {
    pub fn push(&mut self, _item: u16) {} // error: the model takes a `u8` where this takes a `u16`: say what
}
