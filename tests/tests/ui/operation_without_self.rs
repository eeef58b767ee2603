use autotest::prelude::*;

#[derive(Debug, Default)]
struct Till(u8);

#[autotest]
impl Till {
    #[autotest(operation)]
    fn tick() {}
}

fn main() {}
