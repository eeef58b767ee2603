//! ipnet 2.12.0: `aggregate` mixes up the last two addresses
//!
//! Fixed in 2.12.2. Its release notes: "Fixes bug with `IpNet::aggregate()`".

use autotest::prelude::*;
use ipnet::Ipv4Net;
use std::ops::RangeInclusive;

const PREFIXES: RangeInclusive<u8> = 0..=32;

#[derive(Debug, Clone, Default)]
pub struct Routes(Vec<Ipv4Net>);

#[autotest]
#[invariant(Self::holds, name = "by_autotest")]
impl Routes {
    pub fn add(&mut self, address: u32, #[with(PREFIXES)] prefix: u8) {
        self.0.extend(Ipv4Net::new(address.into(), prefix));
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    fn holds(&self) -> bool {
        let is_routed = |address| self.0.iter().any(|route| route.contains(&address));
        Ipv4Net::aggregate(&self.0).iter().all(|joined| is_routed(joined.network()) && is_routed(joined.broadcast()))
    }
}

#[cfg(feature = "peers")]
crate::peers::operations!(Routes: add(address: u32, prefix: u8 = PREFIXES), clear());
