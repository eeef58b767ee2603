use autotest::prelude::*;

#[derive(Debug, Default)]
pub struct Store(u32);

#[autotest]
impl Store {
    #[linearizable]
    pub fn read(&self) {}
}

fn main() {}
