use autotest::prelude::*;

#[derive(Generate)]
union Bits {
    byte: u8,
}

fn main() {}
