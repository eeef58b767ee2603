use autotest::prelude::*;

#[derive(Debug, Default)]
pub struct Pile(Vec<u8>);

#[autotest]
#[mirrors(Vec<u8>)]
impl Pile {
    #[mirrors(Vec<u8>)]
    pub fn clear(&mut self) {
        self.0.clear();
    }
}

fn main() {}
