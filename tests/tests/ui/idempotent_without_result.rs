use autotest::prelude::*;

#[idempotent]
fn log(_n: u8) {}

fn main() {}
