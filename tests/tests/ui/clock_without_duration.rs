use autotest::prelude::*;

#[derive(Debug, Default)]
struct Till(u8);

#[autotest]
impl Till {
    #[autotest(clock)]
    fn tick(&mut self) {}
}

fn main() {}
