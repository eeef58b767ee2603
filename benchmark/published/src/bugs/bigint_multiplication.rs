//! num-bigint 0.4.2: multiplying long numbers with runs of equal digits panics
//!
//! Fixed in 0.4.3. Its release notes: "Fix unexpected panics in multiplication", GHSA-v935-pqmr-g8v9.

use autotest::prelude::*;
use num_bigint_04::BigUint;

fn from_digits(digits: &[u64]) -> BigUint {
    BigUint::from_bytes_le(&digits.iter().flat_map(|digit| digit.to_le_bytes()).collect::<Vec<_>>())
}

fn holds(left: Vec<u64>, right: Vec<u64>) -> bool {
    let (left, right) = (from_digits(&left), from_digits(&right));
    &left * &right == &right * &left
}

#[property]
fn by_autotest(left: Vec<u64>, right: Vec<u64>) -> bool {
    holds(left, right)
}

#[cfg(feature = "peers")]
crate::peers::function!(holds(left: Vec<u64>, right: Vec<u64>));
