use autotest::prelude::*;

#[derive(Debug, Default)]
pub struct Pile(Vec<u8>);

#[autotest]
impl Pile {
    #[mirrors(|items| items.push(item))]
    pub fn put(&mut self, item: u8) {
        self.0.push(item);
    }
}

fn main() {}
