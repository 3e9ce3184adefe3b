//! The functions of strings in which `kube-cel` differs from the real server: splitting, URLs and named formats.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::value::{Halt, Key, Outcome, Text, Val, fail};
use crate::crd::format;
use crate::crd::uri::Uri;
use crate::rules::{names, quote};
use crate::schema::Profile;

/// The call's outcome, or `None` if it is not one of these.
pub(super) fn call<'a>(name: &str, args: &[Val<'a>]) -> Option<Outcome<'a>> {
    let most = |limit: &[Val<'_>]| {
        if let [Val::Int(limit)] = limit { usize::try_from(*limit).unwrap_or(usize::MAX) } else { usize::MAX }
    };
    let owned = |text: &str| Val::from(text.to_owned());
    Some(Ok(match (name, args) {
        ("replace", [Val::Text(text), Val::Text(old), Val::Text(new), limit @ ..]) => {
            text.replacen(&**old, new, most(limit)).into()
        }
        ("split", [Val::Text(text), Val::Text(separator), limit @ ..]) => {
            // Rust finds an empty separator at both ends too.
            let ends = usize::from(separator.is_empty());
            let parts = text.splitn(most(limit).saturating_add(ends), &**separator).skip(ends);
            Val::list(parts.filter(|part| ends == 0 || !part.is_empty()).map(owned).collect())
        }
        ("substring", [Val::Text(text), Val::Int(start), Val::Int(end)])
            if (0..*start).contains(end) && *start <= text.chars().count() as i64 =>
        {
            return Some(fail(format!("invalid substring range. start: {start}, end: {end}")));
        }
        // Searching from outside the text.
        ("indexOf" | "lastIndexOf", [Val::Text(text), Val::Text(part), Val::Int(start)]) => match *start {
            _ if part.is_empty() => Val::Int(*start),
            ..0 => return Some(fail(format!("index out of range: {start}"))),
            start if start >= text.chars().count() as i64 => Val::Int(-1),
            _ => return None,
        },
        ("isURL", [Val::Text(text)]) => Val::Bool(Uri::parse(text).is_ok()),
        ("url", [Val::Text(text)]) => {
            let explain = |why| {
                Halt::Error(format!("URL parse error during conversion from string: parse {}: {why}", quote(text)))
            };
            return Some(Uri::parse(text).map(|_| Val::Url(text.clone())).map_err(explain));
        }
        (_, [Val::Url(text)]) if name.starts_with("get") => url_part(name, &Uri::parse(text.split('#').next()?).ok()?),
        ("format.named", [Val::Text(format)]) => {
            Val::optional(complaints(format, "").map(|_| Val::Format(format.clone())))
        }
        (_, []) => Val::Format(Text::Shared(name.strip_prefix("format.")?.into())),
        ("validate", [Val::Format(format), Val::Text(text)]) => {
            let found = complaints(format, text).filter(|found| !found.is_empty());
            Val::optional(found.map(|found| Val::list(found.into_iter().map(Val::from).collect())))
        }
        _ => return None,
    }))
}

fn url_part<'a>(function: &str, uri: &Uri<'_>) -> Val<'a> {
    Val::from(match function {
        "getScheme" => uri.scheme.to_lowercase(),
        "getHost" => uri.host.to_owned(),
        "getHostname" => uri.host_and_port().0.trim_matches(['[', ']']).to_owned(),
        "getPort" => uri.host_and_port().1.to_owned(),
        "getEscapedPath" => {
            const ESCAPED: &percent_encoding::AsciiSet = &percent_encoding::CONTROLS
                .add(b' ')
                .add(b'"')
                .add(b'<')
                .add(b'>')
                .add(b'\\')
                .add(b'^')
                .add(b'`')
                .add(b'{')
                .add(b'|')
                .add(b'}');
            percent_encoding::utf8_percent_encode(uri.path, ESCAPED).to_string()
        }
        _ => {
            let mut query = BTreeMap::<_, Vec<_>>::new();
            for (key, value) in form_urlencoded::parse(uri.query.as_bytes()) {
                query.entry(Key::Text(key.into_owned().into())).or_default().push(value.into_owned().into());
            }
            return Val::Map(Rc::new(query.into_iter().map(|(key, values)| (key, Val::list(values))).collect()));
        }
    })
}

/// What a named format has against `text`, or `None` if there is no such format.
fn complaints(name: &str, text: &str) -> Option<Vec<String>> {
    // Every release that has these functions words its complaints alike.
    let release = Profile::latest().release();
    let (base, is_prefix) = name.strip_suffix("Prefix").map_or((name, false), |base| (base, true));
    let unless = |is_valid: bool, complaint: &str| Vec::from_iter((!is_valid).then(|| complaint.to_owned()));
    Some(match name {
        _ if base == "dns1123Label" => names::DNS_LABEL(text, is_prefix, release),
        _ if base == "dns1123Subdomain" => names::DNS_SUBDOMAIN(text, is_prefix, release),
        _ if base == "dns1035Label" => names::DNS_1035_LABEL(text, is_prefix, release),
        "qualifiedName" => names::qualified_name(text, release),
        "labelValue" => names::label_value(text, release),
        "uri" => Vec::from_iter(Uri::parse(text).err().map(|why| format!("parse {}: {why}", quote(text)))),
        "uuid" => unless(format::test(name)?(text), "does not match the UUID format"),
        "byte" => unless(format::test(name)?(text), "invalid base64"),
        "date" => unless(format::test(name)?(text), "invalid date"),
        "datetime" => unless(format::test(name)?(text), "invalid datetime"),
        _ => return None,
    })
}
