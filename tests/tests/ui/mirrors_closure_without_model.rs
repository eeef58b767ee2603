use autotest::prelude::*;

#[derive(Debug, Default)]
pub struct Pile(Vec<u8>);

#[autotest]
#[mirrors(Vec<u8>)]
impl Pile {
    #[mirrors(|| 0)]
    pub fn len(&self) -> usize {
        self.0.len()
    }
}

fn main() {}
