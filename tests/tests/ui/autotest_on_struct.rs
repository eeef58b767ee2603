use autotest::prelude::*;

#[autotest]
struct Till;

fn main() {}
