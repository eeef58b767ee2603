use autotest::prelude::*;

#[derive(Debug, Default)]
pub struct Pile(Vec<u8>);

#[autotest]
#[mirrors(std::collections::BTreeSet<u8>)]
impl Pile {
    pub fn contains(&self, item: u8) -> bool { self.0.contains(&item) } // error: `except(…)`
}
