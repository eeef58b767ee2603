use autotest::prelude::*;

#[derive(Debug, Default)]
pub struct Store(u32);

#[autotest(concurrent)]
impl Store {
    pub fn read(&self, _key: std::rc::Rc<u8>) {} // error: is not `Send`
}
