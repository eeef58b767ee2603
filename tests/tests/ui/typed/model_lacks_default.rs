use autotest::prelude::*;

#[derive(Debug, Default)]
pub struct Pile(Vec<u8>);

pub struct Slow;

#[autotest]
#[mirrors(Slow)]
impl Pile {
    pub fn empty() -> Self { Self(Vec::new()) } // error: the model has no `empty`
}
