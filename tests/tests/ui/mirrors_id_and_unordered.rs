use autotest::prelude::*;

#[derive(Debug, Default)]
pub struct Pile(Vec<u8>);

#[autotest]
#[mirrors(Vec<u8>)]
impl Pile {
    #[mirrors(id, unordered)]
    pub fn to_vec(&self) -> Vec<u8> {
        self.0.clone()
    }
}

fn main() {}
