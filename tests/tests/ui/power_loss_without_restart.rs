use autotest::prelude::*;

#[derive(Debug, Default)]
pub struct Store(u32);

#[autotest]
impl Store {
    #[autotest(power_loss)]
    pub fn save(&mut self) {}
}

#[autotest(power_loss)]
impl Store {
    pub fn load(&mut self) {}
}

fn main() {}
