use autotest::prelude::*;

#[derive(Debug, Default)]
pub struct Store(u32);

#[autotest]
impl Store {
    #[autotest(cancel)]
    pub fn save(&mut self) {}
}

fn main() {}
