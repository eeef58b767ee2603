use autotest::prelude::*;

#[interruptible]
struct Till;

fn main() {}
