use autotest::prelude::*;

#[derive(Debug, Default)]
pub struct Store(u32);

#[autotest(concurrent)]
impl Store {
    pub fn save(&mut self) {}
}

fn main() {}
