use autotest::prelude::*;

#[may_fail(cleanly)]
fn send() -> Result<(), u8> {
    Ok(())
}

fn main() {}
