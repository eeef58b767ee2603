use autotest::prelude::*;

#[may_fail(1)]
fn find() -> Option<u8> {
    None
}

fn main() {}
