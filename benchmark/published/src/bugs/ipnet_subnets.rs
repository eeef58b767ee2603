//! ipnet 2.12.0: the subnets from the first address to the last but one include the last
//!
//! Fixed in 2.12.1. Its release notes say that `Ipv4Subnets` "incorrectly included" that address.

use autotest::prelude::*;
use ipnet::Ipv4Subnets;

fn holds(first: u32, last: u32) -> bool {
    let (first, last) = (first.into(), last.into());
    Ipv4Subnets::new(first, last, 0).all(|subnet| first <= subnet.network() && subnet.broadcast() <= last)
}

#[property]
fn by_autotest(first: u32, last: u32) -> bool {
    holds(first, last)
}

#[cfg(feature = "peers")]
crate::peers::function!(holds(first: u32, last: u32));
