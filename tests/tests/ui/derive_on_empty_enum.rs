use autotest::prelude::*;

#[derive(Generate)]
enum Never {}

fn main() {}
