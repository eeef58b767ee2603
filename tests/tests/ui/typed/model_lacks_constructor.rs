use autotest::prelude::*;

#[derive(Debug, Default)]
pub struct Pile(Vec<u8>);

#[autotest]
#[mirrors(Vec<u8>)]
impl Pile {
    pub fn of(item: u8) -> Self { Self(vec![item]) } // error: `#[mirrors(|| …)]` here, or leave this out with `except(of)`
}
