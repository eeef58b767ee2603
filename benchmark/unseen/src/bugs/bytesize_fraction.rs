//! bytesize 2.7.0: a size with a fraction is read one byte short
//!
//! Fixed in 2.8.0, and checked at 2.9.0. Its changelog: "Fix floating-point rounding errors when parsing fractional
//! byte counts".

use bytesize::ByteSize;

pub fn holds(bytes: u32) -> bool {
    format!("{}.{:03} KB", bytes / 1000, bytes % 1000).parse() == Ok(ByteSize(bytes.into()))
}

#[cfg(feature = "autotest")]
#[autotest::property]
fn by_autotest(bytes: u32) -> bool {
    holds(bytes)
}

crate::peers::function!(holds(bytes: u32));
