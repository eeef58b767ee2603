use autotest::prelude::*;

#[may_fail(1)]
fn send() {}

fn main() {}
