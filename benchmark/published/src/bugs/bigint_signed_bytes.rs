//! num-bigint 0.2.1: `to_signed_bytes_be` turns some powers of two negative
//!
//! Fixed in 0.2.2. Its release notes: "Fixed `to_signed_bytes_*` for some positive numbers".

use autotest::prelude::*;
use num_bigint_02::BigInt;

fn holds(number: i64) -> bool {
    let number = BigInt::from(number);
    BigInt::from_signed_bytes_be(&number.to_signed_bytes_be()) == number
}

#[property]
fn by_autotest(number: i64) -> bool {
    holds(number)
}

#[cfg(feature = "peers")]
crate::peers::function!(holds(number: i64));
