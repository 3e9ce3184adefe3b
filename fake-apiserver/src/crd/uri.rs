//! URIs as the real server reads them: far more leniently than a browser, and with nothing normalised.

use crate::rules::quote;

/// An absolute URI, or an absolute path.
#[derive(Default)]
pub(super) struct Uri<'a> {
    pub(super) scheme: &'a str,
    /// With the port, if there is one.
    pub(super) host: &'a str,
    pub(super) path: &'a str,
    pub(super) query: &'a str,
}

impl<'a> Uri<'a> {
    pub(super) fn parse(text: &'a str) -> Result<Self, String> {
        let is_scheme = |scheme: &str| {
            scheme.starts_with(|first: char| first.is_ascii_alphabetic())
                && scheme.chars().all(|next| next.is_ascii_alphanumeric() || "+-.".contains(next))
        };
        let (rest, query) = text.split_once('?').unwrap_or((text, ""));
        let (scheme, rest) = rest.split_once(':').filter(|(scheme, _)| is_scheme(scheme)).unwrap_or(("", rest));
        let mut uri = Self { scheme, path: rest, query, ..Self::default() };
        match (scheme, rest.strip_prefix("//")) {
            _ if text.is_empty() => return Err("empty url".to_owned()),
            _ if text.contains(|next: char| next.is_ascii_control()) => {
                return Err("net/url: invalid control character in URL".to_owned());
            }
            ("", _) if text.starts_with(':') => return Err("missing protocol scheme".to_owned()),
            ("", _) if text != "*" && !rest.starts_with('/') => return Err("invalid URI for request".to_owned()),
            ("", _) => {}
            (_, Some(rest)) => {
                let authority;
                (authority, uri.path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
                uri.host = authority.rsplit('@').next().unwrap_or_default();
                uri.check_authority(authority)?;
            }
            _ if !rest.starts_with('/') => return Ok(Self { path: "", ..uri }),
            _ => {}
        }
        let is_escape = |digits: &String| digits.len() == 2 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
        match rest.split('%').skip(1).map(|after| after.chars().take(2).collect()).find(|digits| !is_escape(digits)) {
            Some(digits) => Err(format!("invalid URL escape {}", quote(&format!("%{digits}")))),
            None => Ok(uri),
        }
    }

    fn check_authority(&self, authority: &str) -> Result<(), String> {
        let port = self.host_and_port().1;
        match authority.chars().find(|next| " #\\^`{|}".contains(*next)) {
            _ if self.host.starts_with('[') && !self.host.contains(']') => Err("missing ']' in host".to_owned()),
            _ if !port.bytes().all(|byte| byte.is_ascii_digit()) => {
                Err(format!("invalid port {} after host", quote(&format!(":{port}"))))
            }
            Some(character) => Err(format!("invalid character {} in host name", quote(&character.to_string()))),
            None => Ok(()),
        }
    }

    pub(super) fn host_and_port(&self) -> (&'a str, &'a str) {
        self.host.rsplit_once(':').filter(|(_, port)| !port.contains(']')).unwrap_or((self.host, ""))
    }
}
