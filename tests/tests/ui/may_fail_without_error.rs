use autotest::prelude::*;

#[may_fail]
fn send() -> Result<(), u8> {
    Ok(())
}

fn main() {}
