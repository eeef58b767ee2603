use autotest::prelude::*;

#[derive(Generate)]
#[autotest(cases = 10)]
struct Till(u8);

fn main() {}
