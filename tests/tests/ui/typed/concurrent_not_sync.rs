use autotest::prelude::*;

#[derive(Debug, Default)]
pub struct Store(std::cell::Cell<u32>);

#[autotest(concurrent)] // error: is not `Send` and `Sync`
impl Store {
    pub fn read(&self) {}
}
