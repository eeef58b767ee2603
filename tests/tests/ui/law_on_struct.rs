use autotest::prelude::*;

#[invariant(|t| true)]
struct Till;

fn main() {}
