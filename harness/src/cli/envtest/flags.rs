//! The flags of a Go program, any of which may be unknown or repeated.

use std::ffi::OsString;
use std::net::{IpAddr, Ipv4Addr};

use crate::Error;

pub(super) struct Flags(Vec<(String, String)>);

impl Flags {
    /// Takes `--key=value`, `--key value`, and a bare `--key`, which is `true`.
    pub fn parse(arguments: &[OsString]) -> Self {
        let mut words = arguments.iter().map(|word| word.to_string_lossy().into_owned()).peekable();
        let mut flags = Vec::new();
        while let Some(word) = words.next() {
            flags.push(match word.trim_start_matches('-').split_once('=') {
                Some((key, value)) => (key.to_owned(), value.to_owned()),
                None => {
                    let value = words.next_if(|next| !next.starts_with('-')).unwrap_or_else(|| "true".to_owned());
                    (word.trim_start_matches('-').to_owned(), value)
                }
            });
        }
        Self(flags)
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(key, _)| key.as_str())
    }

    pub fn has(&self, key: &str) -> bool {
        self.keys().any(|each| each == key)
    }

    /// The last value, unless it is empty.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().rfind(|(each, _)| each == key).map(|(_, value)| value.as_str()).filter(|value| !value.is_empty())
    }

    /// The items of every value, which commas part.
    pub fn list(&self, key: &str) -> Vec<&str> {
        let values = self.0.iter().filter(|(each, _)| each == key);
        values.flat_map(|(_, value)| value.split(',')).map(str::trim).filter(|item| !item.is_empty()).collect()
    }
}

/// Where to listen for `host`. "Every address" is narrowed to loopback, and any other is refused.
pub(super) fn loopback(flag: &str, host: &str) -> Result<IpAddr, Error> {
    match host.trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(ip) if ip.is_loopback() => Ok(ip),
        Ok(ip) if ip.is_unspecified() => Ok(Ipv4Addr::LOCALHOST.into()),
        _ if host == "localhost" => Ok(Ipv4Addr::LOCALHOST.into()),
        _ => Err(Error::Usage(format!("--{flag}: reapply listens only on loopback, which {host} is not"))),
    }
}
