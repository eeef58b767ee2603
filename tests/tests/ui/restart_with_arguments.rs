use autotest::prelude::*;

#[derive(Debug, Default)]
pub struct Store(u32);

#[autotest]
impl Store {
    #[autotest(restart)]
    pub fn reopen(&mut self, _path: String) {}
}

fn main() {}
