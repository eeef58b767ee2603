use autotest::prelude::*;

#[interruptible(always)]
fn send() {}

fn main() {}
