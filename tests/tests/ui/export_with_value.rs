use autotest::prelude::*;

struct Till;

#[autotest(export = true)]
impl Till {}

fn main() {}
