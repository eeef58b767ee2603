use autotest::prelude::*;

#[derive(Generate)]
struct Till(#[with(0..3)] #[with(0..4)] u8);

fn main() {}
