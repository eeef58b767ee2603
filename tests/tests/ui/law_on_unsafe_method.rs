use autotest::prelude::*;

#[derive(Debug, Default)]
struct Till(u8);

#[autotest]
impl Till {
    #[never_panics]
    unsafe fn poke(&mut self) {}
}

fn main() {}
