use autotest::prelude::*;

#[derive(Debug, Default)]
pub struct Store(u32);

#[autotest(concurrent = 1)]
impl Store {
    pub fn read(&self) {}
}

fn main() {}
