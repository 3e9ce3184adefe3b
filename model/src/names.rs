//! The formats of names and other short texts. Each returns its complaints in the real server's words.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use crate::schema::{Feature, Release};

/// Complaints about a name. The flag says that it is a `generateName` prefix.
pub type NameRule = fn(&str, bool, Release) -> Vec<String>;

/// The names of most kinds.
pub const DNS_SUBDOMAIN: NameRule = |name, prefix, release| as_name(dns_subdomain, name, prefix, release);
/// The names of Namespaces.
pub const DNS_LABEL: NameRule = |name, prefix, release| as_name(dns_label, name, prefix, release);
/// The names of Services.
pub const DNS_1035_LABEL: NameRule = |name, prefix, release| as_name(dns_1035_label, name, prefix, release);
/// The names of roles and bindings.
pub const PATH_SEGMENT: NameRule = |name, prefix, release| match name {
    "." | ".." if prefix => Vec::new(),
    _ => path_segment(name, release),
};

/// The signature of every format here.
pub type Format = fn(&str, Release) -> Vec<String>;

const LABEL_PATTERN: &str = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
const QUALIFIED_PATTERN: &str = "([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]";
const ENDS: &str = "must start and end with an alphanumeric character";

/// A prefix may end in a dash. The real server hides the character before the dash along with it.
fn as_name(format: Format, name: &str, prefix: bool, release: Release) -> Vec<String> {
    match name.strip_suffix('-').filter(|_| prefix).map(str::as_bytes) {
        Some([kept @ .., _]) => format(&format!("{}a", String::from_utf8_lossy(kept)), release),
        _ => format(name, release),
    }
}

/// A rule, with its examples and the pattern that the real server holds it in.
pub fn explain(rule: &str, pattern: &str, examples: &[&str]) -> String {
    let examples: Vec<_> = examples.iter().map(|example| format!("'{example}', ")).collect();
    let lead = if examples.is_empty() { "" } else { "e.g. " };
    format!("{rule} ({lead}{}regex used for validation is '{pattern}')", examples.join(" or "))
}

/// That `text` is longer than `limit`, and the `explanation` unless it `fits`.
pub fn complaints(text: &str, limit: usize, fits: bool, explanation: impl FnOnce() -> String) -> Vec<String> {
    let length = (text.len() > limit).then(|| format!("must be no more than {limit} characters"));
    length.into_iter().chain((!fits).then(explanation)).collect()
}

/// Whether `text` is of `letter`s and digits, with the signs `inner` only between them.
pub fn is_word(text: &str, letter: fn(&u8) -> bool, inner: &[u8]) -> bool {
    let bytes = text.as_bytes();
    let edge = |byte: &u8| letter(byte) || byte.is_ascii_digit();
    bytes.first().is_some_and(edge)
        && bytes.last().is_some_and(edge)
        && bytes.iter().all(|byte| edge(byte) || inner.contains(byte))
}

fn is_label(text: &str) -> bool {
    is_word(text, u8::is_ascii_lowercase, b"-")
}

fn is_subdomain(text: &str) -> bool {
    text.split('.').all(is_label)
}

fn is_qualified(text: &str) -> bool {
    is_word(text, u8::is_ascii_alphabetic, b"-_.")
}

fn rfc_1123(release: Release) -> &'static str {
    release.pick(Feature::Rfc1123InErrors, "a lowercase RFC 1123", "a DNS-1123")
}

/// One part of a host name.
pub fn dns_label(text: &str, release: Release) -> Vec<String> {
    complaints(text, 63, is_label(text), || {
        if release.has(Feature::DotsInLabelErrors) && is_subdomain(text) {
            return "must not contain dots".to_owned();
        }
        let rule = "label must consist of lower case alphanumeric characters or '-'";
        explain(&format!("{} {rule}, and {ENDS}", rfc_1123(release)), LABEL_PATTERN, &["my-name", "123-abc"])
    })
}

/// A host name.
pub fn dns_subdomain(text: &str, release: Release) -> Vec<String> {
    complaints(text, 253, is_subdomain(text), || {
        let rule = "subdomain must consist of lower case alphanumeric characters, '-' or '.'";
        let pattern = format!(r"{LABEL_PATTERN}(\.{LABEL_PATTERN})*");
        explain(&format!("{} {rule}, and {ENDS}", rfc_1123(release)), &pattern, &["example.com"])
    })
}

/// A host name after `*.`.
pub fn wildcard_subdomain(text: &str, _: Release) -> Vec<String> {
    complaints(text, 253, text.strip_prefix("*.").is_some_and(is_subdomain), || {
        let rule = "a wildcard DNS-1123 subdomain must start with '*.', followed by a valid DNS subdomain, which must \
                    consist of lower case alphanumeric characters, '-' or '.' and end with an alphanumeric character";
        explain(rule, &format!(r"\*\.{LABEL_PATTERN}(\.{LABEL_PATTERN})*"), &["*.example.com"])
    })
}

/// One part of a host name that starts with a letter.
pub fn dns_1035_label(text: &str, _: Release) -> Vec<String> {
    complaints(text, 63, is_label(text) && text.starts_with(|first: char| first.is_ascii_lowercase()), || {
        let rule = "a DNS-1035 label must consist of lower case alphanumeric characters or '-', start with an \
                    alphabetic character, and end with an alphanumeric character";
        explain(rule, "[a-z]([-a-z0-9]*[a-z0-9])?", &["my-name", "abc-123"])
    })
}

/// A label's key: a name with an optional `domain/` before it.
pub fn qualified_name(text: &str, release: Release) -> Vec<String> {
    let rule = || {
        let rule = format!("must consist of alphanumeric characters, '-', '_' or '.', and {ENDS}");
        explain(&rule, QUALIFIED_PATTERN, &["MyName", "my.name", "123-abc"])
    };
    let empty = || vec!["must be non-empty".to_owned()];
    let (of_prefix, name) = match text.split_once('/') {
        None => (Vec::new(), text),
        Some((_, name)) if name.contains('/') => {
            let prefix = "with an optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')";
            return vec![format!("a qualified name {} {prefix}", rule())];
        }
        Some(("", name)) => (empty(), name),
        Some((prefix, name)) => (dns_subdomain(prefix, release), name),
    };
    let of_name =
        name.is_empty().then(empty).into_iter().flatten().chain(complaints(name, 63, is_qualified(name), rule));
    let of_prefix = of_prefix.into_iter().map(|complaint| format!("prefix part {complaint}"));
    of_prefix.chain(of_name.map(|complaint| format!("name part {complaint}"))).collect()
}

/// A label's value.
pub fn label_value(text: &str, _: Release) -> Vec<String> {
    complaints(text, 63, text.is_empty() || is_qualified(text), || {
        let rule = "a valid label must be an empty string or consist of alphanumeric characters, '-', '_' or '.'";
        explain(&format!("{rule}, and {ENDS}"), &format!("({QUALIFIED_PATTERN})?"), &["MyValue", "my_value", "12345"])
    })
}

/// A key of a ConfigMap or a Secret.
pub fn config_map_key(text: &str, _: Release) -> Vec<String> {
    let fits = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(&byte));
    let mut found = complaints(text, 253, fits, || {
        let rule = "a valid config key must consist of alphanumeric characters, '-', '_' or '.'";
        explain(rule, "[-._a-zA-Z0-9]+", &["key.name", "KEY_NAME", "key-name"])
    });
    found.extend(leaves_directory(text));
    found
}

/// The complaint about a file name that is, or starts like, `.` or `..`.
pub fn leaves_directory(text: &str) -> Option<String> {
    match text {
        "." | ".." => Some(format!("must not be '{text}'")),
        _ => text.starts_with("..").then(|| "must not start with '..'".to_owned()),
    }
}

/// A name as C spells it.
pub fn c_identifier(text: &str, _: Release) -> Vec<String> {
    let fits = text.starts_with(|first: char| !first.is_ascii_digit())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    complaints(text, usize::MAX, fits, || {
        let rule = "a valid C identifier must start with alphabetic character or '_', followed by a string of \
                    alphanumeric characters or '_'";
        explain(rule, "[A-Za-z_][A-Za-z0-9_]*", &["my_name", "MY_NAME", "MyName"])
    })
}

/// Digits and `%`.
pub fn percent(text: &str, _: Release) -> Vec<String> {
    let digits = text.strip_suffix('%').unwrap_or_default();
    complaints(text, usize::MAX, !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()), || {
        explain("a valid percent string must be a numeric string followed by an ending '%'", "[0-9]+%", &["1%", "93%"])
    })
}

/// An IANA service name.
pub fn port_name(text: &str, release: Release) -> Vec<String> {
    let allowed = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
    let letter = match release.has(Feature::LetterInPortNameErrors) {
        true => "must contain at least one letter (a-z)",
        false => "must contain at least one letter or number (a-z, 0-9)",
    };
    let faults = [
        (text.len() > 15, "must be no more than 15 characters"),
        (
            text.is_empty() || !text.bytes().all(allowed),
            "must contain only alpha-numeric characters (a-z, 0-9), and hyphens (-)",
        ),
        (!text.bytes().any(|byte| byte.is_ascii_lowercase()), letter),
        (text.contains("--"), "must not contain consecutive hyphens"),
        (text.starts_with('-') || text.ends_with('-'), "must not begin or end with a hyphen"),
    ];
    faults.into_iter().filter(|(found, _)| *found).map(|(_, complaint)| complaint.to_owned()).collect()
}

/// One part of a URL path.
pub fn path_segment(text: &str, _: Release) -> Vec<String> {
    if matches!(text, "." | "..") {
        return vec![format!("may not be '{text}'")];
    }
    ['/', '%'].iter().filter(|sign| text.contains(**sign)).map(|sign| format!("may not contain '{sign}'")).collect()
}

/// An IPv4 or IPv6 address.
pub fn ip(text: &str, release: Release) -> Vec<String> {
    complaints(text, usize::MAX, parse_ip(text).is_some(), || {
        let more = release.pick(Feature::Ipv6InErrors, " or 2001:db8::ffff", "");
        format!("must be a valid IP address, (e.g. 10.9.8.7{more})")
    })
}

/// An address as the real server reads it: leading zeros pass, and an IPv4-mapped address is IPv4.
pub fn parse_ip(text: &str) -> Option<IpAddr> {
    let Some((head, tail)) = text.rsplit_once(':') else { return parse_ipv4(text).map(IpAddr::V4) };
    let address: Ipv6Addr = match parse_ipv4(tail) {
        Some(tail) => format!("{head}:{tail}").parse().ok()?,
        None => text.parse().ok()?,
    };
    Some(address.to_canonical())
}

fn parse_ipv4(text: &str) -> Option<Ipv4Addr> {
    let octets: Vec<u8> = text.split('.').map(decimal).collect::<Option<_>>()?;
    <[u8; 4]>::try_from(octets).ok().map(Ipv4Addr::from)
}

fn decimal(text: &str) -> Option<u8> {
    text.parse().ok().filter(|_| !text.starts_with('+'))
}

/// The first address of the network of `length` bits that holds `address`.
pub fn network(address: IpAddr, length: u8) -> IpAddr {
    match address {
        IpAddr::V4(address) => IpAddr::V4((address.to_bits() & !u32::MAX.unbounded_shr(length.into())).into()),
        IpAddr::V6(address) => IpAddr::V6((address.to_bits() & !u128::MAX.unbounded_shr(length.into())).into()),
    }
}

/// Whether it is a link's unicast address, and whether its multicast one.
pub fn link_local(address: IpAddr) -> (bool, bool) {
    match address {
        IpAddr::V4(address) => (address.is_link_local(), address.octets().starts_with(&[224, 0, 0])),
        IpAddr::V6(address) => (address.is_unicast_link_local(), address.segments()[0] & 0xff0f == 0xff02),
    }
}

/// An address and the length of its prefix.
pub fn parse_cidr(text: &str) -> Option<(IpAddr, u8)> {
    let (address, length) = text.split_once('/')?;
    let (written_as_six, address, length) = (address.contains(':'), parse_ip(address)?, decimal(length)?);
    match (written_as_six, address) {
        (true, IpAddr::V4(_)) => (length <= 128).then_some((address, length.saturating_sub(96))),
        (true, _) => (length <= 128).then_some((address, length)),
        (false, _) => (length <= 32).then_some((address, length)),
    }
}
