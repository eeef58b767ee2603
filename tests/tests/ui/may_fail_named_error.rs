use autotest::prelude::*;

#[may_fail(error = 1)]
fn send() -> Result<(), u8> {
    Ok(())
}

fn main() {}
