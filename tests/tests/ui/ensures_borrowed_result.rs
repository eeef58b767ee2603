use autotest::prelude::*;

#[derive(Debug, Default)]
struct Till(u8);

#[autotest]
impl Till {
    #[ensures(|old, new, result| true)]
    fn get(&mut self) -> &u8 {
        &self.0
    }
}

fn main() {}
