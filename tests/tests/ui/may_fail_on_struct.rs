use autotest::prelude::*;

#[may_fail(1)]
struct Till;

fn main() {}
