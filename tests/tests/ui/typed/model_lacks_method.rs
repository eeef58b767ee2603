use autotest::prelude::*;

#[derive(Debug, Default)]
pub struct Pile(Vec<u8>);

#[autotest]
#[mirrors(Vec<u8>)]
impl Pile {
    pub fn put(&mut self, _item: u8) {} // error: `#[mirrors(|model| …)]` here, or leave this out with `except(put)`
}
