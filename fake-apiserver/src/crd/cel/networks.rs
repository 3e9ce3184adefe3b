//! The functions of IP addresses and networks.

use std::net::{IpAddr, Ipv4Addr};

use super::value::{Halt, Outcome, Val};
use crate::rules::{names, quote};

const DURING: &str = "parse error during conversion from string";

/// The call's outcome, or `None` if it is not one of these.
pub(super) fn call<'a>(name: &str, args: &[Val<'a>]) -> Option<Outcome<'a>> {
    let holds =
        |base: &IpAddr, length: u8, other: IpAddr| names::network(*base, length) == names::network(other, length);
    let outcome = match (name, args) {
        ("isIP", [Val::Text(text)]) => Ok(Val::Bool(address(text).is_ok())),
        ("ip", [Val::Text(text)]) => address(text).map(Val::Address),
        ("ip.isCanonical", [Val::Text(text)]) => address(text).map(|parsed| Val::Bool(parsed.to_string() == **text)),
        ("isCIDR", [Val::Text(text)]) => Ok(Val::Bool(network(text).is_ok())),
        ("cidr", [Val::Text(text)]) => network(text).map(|(base, length)| Val::Network(base, length)),
        ("family", [Val::Address(address)]) => Ok(Val::Int(if address.is_ipv4() { 4 } else { 6 })),
        (_, [Val::Address(address)]) => Ok(Val::Bool(is(name, *address)?)),
        ("ip", [Val::Network(base, _)]) => Ok(Val::Address(*base)),
        ("prefixLength", [Val::Network(_, length)]) => Ok(Val::Int((*length).into())),
        ("masked", [Val::Network(base, length)]) => Ok(Val::Network(names::network(*base, *length), *length)),
        ("containsIP", [Val::Network(base, length), Val::Address(other)]) => {
            Ok(Val::Bool(holds(base, *length, *other)))
        }
        ("containsIP", [Val::Network(base, length), Val::Text(text)]) => {
            address(text).map(|other| Val::Bool(holds(base, *length, other))).map_err(|_| "no such overload".to_owned())
        }
        ("containsCIDR", [Val::Network(base, length), other]) => {
            let other = match other {
                Val::Network(base, length) => Ok((*base, *length)),
                Val::Text(text) => network(text),
                _ => return None,
            };
            other.map(|(other, narrower)| Val::Bool(*length <= narrower && holds(base, *length, other)))
        }
        _ => return None,
    };
    Some(outcome.map_err(Halt::Error))
}

fn is(question: &str, address: IpAddr) -> Option<bool> {
    let (link_unicast, link_multicast) = names::link_local(address);
    let is_special = address.is_unspecified() || address.is_loopback() || address == Ipv4Addr::BROADCAST;
    Some(match question {
        "isUnspecified" => address.is_unspecified(),
        "isLoopback" => address.is_loopback(),
        "isLinkLocalUnicast" => link_unicast,
        "isLinkLocalMulticast" => link_multicast,
        "isGlobalUnicast" => !is_special && !address.is_multicast() && !link_unicast,
        _ => return None,
    })
}

fn address(text: &str) -> Result<IpAddr, String> {
    match parse(text).map_err(|why| format!("IP Address {} {DURING}: {why}", quote(text)))? {
        _ if text.contains('%') => Err(format!("IP address {} with zone value is not allowed", quote(text))),
        parsed => unmapped(parsed, text),
    }
}

fn network(text: &str) -> Result<(IpAddr, u8), String> {
    let outer = format!("network address {DURING}");
    let fault = |why: &str| format!("{outer}: {outer}: netip.ParsePrefix({}): {why}", quote(text));
    let (base, length) = text.rsplit_once('/').ok_or_else(|| fault("no '/'"))?;
    let parsed = parse(base).map_err(|why| fault(&why))?;
    match length.parse::<i64>().ok().filter(|bits| *bits >= 0 && bits.to_string() == length) {
        _ if base.contains('%') => Err(fault("IPv6 zones cannot be present in a prefix")),
        None => Err(fault(&format!("bad bits after slash: {}", quote(length)))),
        Some(bits) if bits > if parsed.is_ipv4() { 32 } else { 128 } => Err(fault("prefix length out of range")),
        Some(bits) => Ok((unmapped(parsed, text).map_err(|why| format!("{outer}: {why}"))?, bits as u8)),
    }
}

fn unmapped(address: IpAddr, text: &str) -> Result<IpAddr, String> {
    match address.to_canonical() {
        same if same == address => Ok(address),
        _ => Err(format!("IPv4-mapped IPv6 address {} is not allowed", quote(text))),
    }
}

/// An address, which may have a zone. The error is in Go's words.
fn parse(text: &str) -> Result<IpAddr, String> {
    let (plain, zone) = text.split_once('%').map_or((text, None), |(plain, zone)| (plain, Some(zone)));
    let why = match (text.chars().find(|next| ".:%".contains(*next)), plain.parse()) {
        (Some(':'), _) if zone == Some("") => "zone must be a non-empty string".to_owned(),
        (Some(':'), Ok(address)) => return Ok(address),
        (Some('.'), Ok(address)) if zone.is_none() => return Ok(address),
        (Some('.'), _) => ipv4_fault(text).unwrap_or_default(),
        (Some(':'), _) => ipv6_fault(plain),
        (Some(_), _) => "missing IPv6 address".to_owned(),
        (None, _) => "unable to parse IP".to_owned(),
    };
    Err(format!("ParseAddr({}): {why}", quote(text)))
}

fn at(why: &str, rest: &str) -> String {
    if rest.is_empty() { why.to_owned() } else { format!("{why} (at {})", quote(rest)) }
}

fn ipv4_fault(text: &str) -> Option<String> {
    const EMPTY: &str = "IPv4 field must have at least one digit";
    let mut rest = text;
    for field in 0..4 {
        let (digits, after) = rest.split_at(rest.find(|next: char| !next.is_ascii_digit()).unwrap_or(rest.len()));
        return Some(match after.strip_prefix('.') {
            _ if digits.len() > 1 && digits.starts_with('0') => "IPv4 field has octet with leading zero".to_owned(),
            _ if !digits.is_empty() && digits.parse::<u8>().is_err() => "IPv4 field has value >255".to_owned(),
            None if !after.is_empty() => at("unexpected character", after),
            None if field < 3 => "IPv4 address too short".to_owned(),
            None => return None,
            Some(next) if digits.is_empty() || next.is_empty() => at(EMPTY, after),
            Some(next) => {
                rest = next;
                continue;
            }
        });
    }
    Some("IPv4 address too long".to_owned())
}

/// What is wrong with a text that is known to be no address.
fn ipv6_fault(text: &str) -> String {
    let (mut rest, mut has_gap) = text.strip_prefix("::").map_or((text, false), |rest| (rest, true));
    let mut groups = 0;
    while groups < 8 && !rest.is_empty() {
        let (digits, after) = rest.split_at(rest.find(|next: char| !next.is_ascii_hexdigit()).unwrap_or(rest.len()));
        groups += 1;
        rest = match after.chars().next() {
            _ if digits.len() > 4 => return at("each group must have 4 or less digits", rest),
            _ if digits.is_empty() => return at("each colon-separated field must have at least one digit", rest),
            Some('.') if !has_gap && groups != 7 => {
                return at("embedded IPv4 address must replace the final 2 fields of the address", rest);
            }
            Some('.') if groups > 7 => {
                return at("too many hex fields to fit an embedded IPv4 at the end of the address", rest);
            }
            Some('.') if let Some(why) = ipv4_fault(rest) => return why,
            Some('.') => {
                groups += 1;
                ""
            }
            None => after,
            Some(':') if after == ":" => return at("colon must be followed by more characters", after),
            Some(':') if after.starts_with("::") && has_gap => return at("multiple :: in address", &after[1..]),
            Some(':') if after.starts_with("::") => {
                has_gap = true;
                &after[2..]
            }
            Some(':') => &after[1..],
            Some(_) => return at("unexpected character, want colon", after),
        };
    }
    match groups {
        _ if !rest.is_empty() => at("trailing garbage after address", rest),
        8 => "the :: must expand to at least one field of zeros".to_owned(),
        _ => "address string too short".to_owned(),
    }
}
