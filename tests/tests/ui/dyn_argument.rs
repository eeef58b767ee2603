use autotest::prelude::*;

#[derive(Debug, Default)]
struct Till(u8);

#[autotest]
impl Till {
    #[never_panics]
    fn log(&mut self, _to: &dyn Send) {}
}

fn main() {}
