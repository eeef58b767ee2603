use autotest::prelude::*;

#[derive(Generate)]
struct Till(#[with(|t| 0..3)] u8);

fn main() {}
