use autotest::prelude::*;

#[derive(Debug, Default)]
struct Till(u8);

#[autotest]
impl Till {
    #[never_panics]
    fn quit(&mut self) -> ! {
        panic!()
    }
}

fn main() {}
