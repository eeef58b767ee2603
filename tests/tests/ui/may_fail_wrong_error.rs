use autotest::prelude::*;

#[may_fail("down")]
fn send() -> Result<(), u8> {
    Ok(())
}

fn main() {}
