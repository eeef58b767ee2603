use autotest::prelude::*;

#[derive(Debug, Default)]
pub struct Store(u32);

#[autotest]
#[linearizable]
impl Store {
    pub fn save(&mut self) {}
}

fn main() {}
