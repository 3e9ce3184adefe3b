//! The addresses that Services are given.

use std::net::Ipv4Addr;
use std::ops::RangeInclusive;
use std::str::FromStr;

#[derive(Clone, Copy, PartialEq, Eq, derive_more::Display)]
#[display("{}/{prefix}", self.host(0))]
pub(crate) struct ServiceRange {
    network: u32,
    prefix: u32,
}

impl ServiceRange {
    /// The address `number` places into the range.
    pub(crate) fn host(self, number: i64) -> Ipv4Addr {
        Ipv4Addr::from(self.network + u32::try_from(number).unwrap_or_default())
    }

    /// The numbers of all addresses but the first and the last.
    pub(super) fn hosts(self) -> RangeInclusive<i64> {
        1..=self.size() - 2
    }

    /// How many of the lowest are handed out last, so that they stay free for those who name them.
    pub(super) fn reserved(self) -> i64 {
        if self.size() <= 16 { 0 } else { (self.size() / 16).clamp(16, 256) }
    }

    fn size(self) -> i64 {
        1 << (32 - self.prefix)
    }
}

impl Default for ServiceRange {
    fn default() -> Self {
        Self { network: Ipv4Addr::new(10, 96, 0, 0).to_bits(), prefix: 16 }
    }
}

impl FromStr for ServiceRange {
    type Err = String;

    fn from_str(cidr: &str) -> Result<Self, String> {
        let parsed = cidr.split_once('/').and_then(|(address, prefix)| {
            let prefix = prefix.parse().ok().filter(|prefix| (8..=29).contains(prefix))?;
            Some(Self { network: address.parse::<Ipv4Addr>().ok()?.to_bits() & (u32::MAX << (32 - prefix)), prefix })
        });
        parsed.ok_or_else(|| format!("the range of Services is an IPv4 network of /8 to /29, which {cidr:?} is not"))
    }
}
