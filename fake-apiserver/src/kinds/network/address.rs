//! Fields that hold an IP address or a CIDR.

use std::net::IpAddr;

use crate::kinds::prelude::*;
use crate::rules::names::{network, parse_cidr, parse_ip};

const NON_STANDARD: &str = "will be considered invalid in a future Kubernetes release: use";

pub(super) fn family(address: IpAddr) -> &'static str {
    if address.is_ipv4() { "IPv4" } else { "IPv6" }
}

pub(in crate::kinds) fn cidr(text: &str, release: Release) -> Vec<String> {
    let complaint = || match release.has(Feature::ExamplesInCidrErrors) {
        true => "must be a valid CIDR value, (e.g. 10.9.8.0/24 or 2001:db8::/64)".to_owned(),
        false => "not a valid CIDR".to_owned(),
    };
    parse_cidr(text).is_none().then(complaint).into_iter().collect()
}

/// Whether a list has several ranges that are not one of each family.
pub(in crate::kinds) fn repeats_family(ranges: &Check) -> bool {
    let families: Vec<_> = ranges.items().map(|range| Some(family(parse_cidr(range.str())?.0))).collect();
    families.len() > 1 && !matches!(families[..], [Some(one), Some(other)] if one != other)
}

/// An address in a field that came after lenient parsing was given up.
pub(super) fn canonical_ip(text: &str, release: Release) -> Vec<String> {
    let Some(address) = parse_ip(text) else { return names::ip(text, release) };
    vec![match text.parse::<IpAddr>() {
        Err(_) => "must not have leading 0s".to_owned(),
        Ok(written) if written != address => "must not be an IPv4-mapped IPv6 address".to_owned(),
        Ok(_) if text == address.to_string() => return Vec::new(),
        Ok(_) => format!("must be in canonical form (\"{address}\")"),
    }]
}

/// The same of a range.
pub(super) fn canonical_cidr(text: &str, release: Release) -> Vec<String> {
    let Some((address, length)) = parse_cidr(text) else { return cidr(text, release) };
    let (host, bits) = text.split_once('/').unwrap_or_default();
    let canonical = format!("{address}/{length}");
    vec![match host.parse::<IpAddr>() {
        _ if network(address, length) != address => "must not have bits set beyond the prefix length".to_owned(),
        Ok(written) if written != address => "must not have an IPv4-mapped IPv6 address".to_owned(),
        Ok(_) if text == canonical => return Vec::new(),
        Ok(_) if bits == length.to_string() => format!("must be in canonical form ({})", quote(&canonical)),
        _ => "must not have leading 0s in IP or prefix length".to_owned(),
    }]
}

/// An address that traffic from elsewhere can be sent to.
pub(super) fn routable(field: &Check) {
    let Some(address) = parse_ip(field.str()) else {
        return field.invalid_as(field.str(), "must be a valid IP address");
    };
    let (link_local, multicast) = names::link_local(address);
    field.invalid_if(address.is_unspecified(), &format!("may not be unspecified ({})", field.str()));
    for (inside, range, four, six) in [
        (address.is_loopback(), "loopback", "127.0.0.0/8", "::1/128"),
        (link_local, "link-local", "169.254.0.0/16", "fe80::/10"),
        (multicast, "link-local multicast", "224.0.0.0/24", "ff02::/10"),
    ] {
        let networks =
            if field.release().has(Feature::Ipv6InErrors) { format!("{four}, {six}") } else { four.to_owned() };
        field.invalid_if(inside, &format!("may not be in the {range} range ({networks})"));
    }
}

/// Whether only a lenient parser reads `text` as `address`.
fn is_sloppy(text: &str, address: IpAddr) -> bool {
    text.parse() != Ok(address)
}

pub(in crate::kinds) fn warn_of_ip(field: &Check) {
    let Some(address) = parse_ip(field.str()).filter(|_| field.release().has(Feature::AddressWarnings)) else { return };
    let (written, canonical) = (quote(field.str()), quote(&address.to_string()));
    if is_sloppy(field.str(), address) {
        field.warn(format!("non-standard IP address {written} {NON_STANDARD} {canonical}"));
    } else if written != canonical {
        field.warn(format!("IPv6 address {written} should be in RFC 5952 canonical format ({canonical})"));
    }
}

pub(in crate::kinds) fn warn_of_cidr(field: &Check) {
    let Some((address, length)) = parse_cidr(field.str()).filter(|_| field.release().has(Feature::AddressWarnings))
    else {
        return;
    };
    let (written, canonical) = (quote(field.str()), format!("\"{}/{length}\"", network(address, length)));
    let (host, bits) = field.str().split_once('/').unwrap_or_default();
    let ambiguous = network(address, length) != address;
    if ambiguous {
        let single = format!("\"{address}/{}\"", if address.is_ipv4() { 32 } else { 128 });
        field.warn(format!("CIDR value {written} is ambiguous in this context (should be {canonical} or {single}?)"));
    }
    if is_sloppy(host, address) || bits != length.to_string() {
        field.warn(format!("non-standard CIDR value {written} {NON_STANDARD} {canonical}"));
    } else if !ambiguous && written != canonical {
        field.warn(format!("IPv6 CIDR value {written} should be in RFC 5952 canonical format ({canonical})"));
    }
}

/// The address and the host name at which a load balancer takes traffic; `between` checks the fields between them.
pub(super) fn load_balancer_point(point: &Check, between: impl FnOnce()) {
    point.at("ip").obey(&[IfGiven, Text(names::ip)]);
    between();
    let hostname = point.at("hostname");
    hostname.obey(&[IfGiven, Text(names::dns_subdomain)]);
    hostname.invalid_if(parse_ip(hostname.str()).is_some(), "must be a DNS name, not an IP address");
}

/// The addresses in the status of a Service or an Ingress, sorted.
pub(super) fn load_balancer_addresses(object: &Value) -> Vec<&str> {
    let points = object.list("status.loadBalancer.ingress").iter();
    let names = points.filter_map(|point| point["ip"].as_str().or(point["hostname"].as_str()));
    names.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

pub(super) fn valid_and_routable(field: &Check) {
    if parse_ip(field.str()).is_some() { routable(field) } else { field.conforms(names::ip) }
}
