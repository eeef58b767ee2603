use autotest::prelude::*;

#[derive(Debug, Default)]
pub struct Pile(Vec<u8>);

#[autotest]
impl Pile {
    #[lawful(Eq)]
    pub fn clear(&mut self) {
        self.0.clear();
    }
}

fn main() {}
