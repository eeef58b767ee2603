use autotest::prelude::*;

#[may_fail(1)]
const fn send() -> Result<(), u8> {
    Ok(())
}

fn main() {}
