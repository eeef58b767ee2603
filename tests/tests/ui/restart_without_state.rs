use autotest::prelude::*;

#[derive(Debug, Default)]
pub struct Store(u32);

#[autotest]
impl Store {
    #[autotest(restart)]
    pub fn close(self) {}
}

fn main() {}
