use autotest::prelude::*;

#[derive(Debug, Default)]
struct Till(u8);

#[autotest]
impl Till {
    #[never_panics]
    fn apply<F: Send>(&mut self, _f: F) {}
}

fn main() {}
