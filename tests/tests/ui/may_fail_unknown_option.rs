use autotest::prelude::*;

#[may_fail(1, clean)]
fn send() -> Result<(), u8> {
    Ok(())
}

fn main() {}
