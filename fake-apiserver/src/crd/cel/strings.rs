//! The functions of strings, URLs and named formats.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::value::{Halt, Key, Outcome, Text, Val, fail};
use crate::crd::format;
use crate::crd::uri::Uri;
use crate::rules::{names, quote};
use crate::schema::Profile;

/// The call's outcome, or `None` if it is not one of these.
pub(super) fn call<'a>(name: &str, args: &[Val<'a>]) -> Option<Outcome<'a>> {
    let owned = |text: &str| Val::from(text.to_owned());
    Some(Ok(match (name, args) {
        ("contains", [Val::Text(text), Val::Text(part)]) => Val::Bool(text.contains(&**part)),
        ("startsWith", [Val::Text(text), Val::Text(part)]) => Val::Bool(text.starts_with(&**part)),
        ("endsWith", [Val::Text(text), Val::Text(part)]) => Val::Bool(text.ends_with(&**part)),
        ("lowerAscii", [Val::Text(text)]) => text.to_ascii_lowercase().into(),
        ("upperAscii", [Val::Text(text)]) => text.to_ascii_uppercase().into(),
        ("trim", [Val::Text(text)]) => owned(text.trim()),
        ("strings.quote", [Val::Text(text)]) => quoted(text).into(),
        ("replace", [Val::Text(text), Val::Text(old), Val::Text(new), most @ ..]) => {
            text.replacen(&**old, new, limit(most)?).into()
        }
        ("split", [Val::Text(text), Val::Text(separator), most @ ..]) => {
            // Rust finds an empty separator at both ends too.
            let ends = usize::from(separator.is_empty());
            let parts = text.splitn(limit(most)?.saturating_add(ends), &**separator).skip(ends);
            Val::list(parts.filter(|part| ends == 0 || !part.is_empty()).map(owned).collect())
        }
        ("charAt", [Val::Text(text), Val::Int(index)]) => {
            return Some(offset(text, *index).map(|start| text[start..].chars().take(1).collect::<String>().into()));
        }
        ("substring", [Val::Text(text), Val::Int(start)]) => {
            return Some(offset(text, *start).map(|start| owned(&text[start..])));
        }
        ("substring", [Val::Text(text), Val::Int(start), Val::Int(end)]) => {
            if start > end {
                return Some(fail(format!("invalid substring range. start: {start}, end: {end}")));
            }
            return Some(offset(text, *start).and_then(|start| Ok(owned(&text[start..offset(text, *end)?]))));
        }
        ("indexOf" | "lastIndexOf", [Val::Text(text), Val::Text(part)]) => {
            Val::Int(position(text, if name == "indexOf" { text.find(&**part) } else { text.rfind(&**part) }))
        }
        ("indexOf" | "lastIndexOf", [Val::Text(text), Val::Text(part), Val::Int(start)]) => {
            return Some(search(text, part, *start, name == "indexOf").map(Val::Int));
        }
        ("isURL", [Val::Text(text)]) => Val::Bool(Uri::parse(text).is_ok()),
        ("url", [Val::Text(text)]) => {
            let explain = |why| {
                Halt::Error(format!("URL parse error during conversion from string: parse {}: {why}", quote(text)))
            };
            return Some(Uri::parse(text).map(|_| Val::Url(text.clone())).map_err(explain));
        }
        ("getScheme" | "getHost" | "getHostname" | "getPort" | "getEscapedPath" | "getQuery", [Val::Url(text)]) => {
            url_part(name, &Uri::parse(text.split('#').next()?).ok()?)
        }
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

/// An optional last argument that says how many at most. A negative one means all.
pub(super) fn limit(rest: &[Val<'_>]) -> Option<usize> {
    match rest {
        [] => Some(usize::MAX),
        [Val::Int(most)] => Some(usize::try_from(*most).unwrap_or(usize::MAX)),
        _ => None,
    }
}

/// Where the character at `index` starts. The end of the text counts as one.
fn offset(text: &str, index: i64) -> Result<usize, Halt> {
    let mut starts = text.char_indices().map(|(at, _)| at).chain([text.len()]);
    let found = usize::try_from(index).ok().and_then(|index| starts.nth(index));
    found.ok_or_else(|| Halt::Error(format!("index out of range: {index}")))
}

/// The index of the character at an offset, or -1.
fn position(text: &str, offset: Option<usize>) -> i64 {
    offset.map_or(-1, |offset| text[..offset].chars().count() as i64)
}

fn search(text: &str, part: &str, start: i64, forwards: bool) -> Result<i64, Halt> {
    if part.is_empty() {
        return Ok(start);
    } else if start >= text.chars().count() as i64 {
        return Ok(-1);
    }
    let from = offset(text, start)?;
    let found = match forwards {
        true => text[from..].find(part).map(|at| from + at),
        false => text[..text.floor_char_boundary(from + part.len())].rfind(part),
    };
    Ok(position(text, found))
}

fn quoted(text: &str) -> String {
    let escaped = text.chars().flat_map(|next| match "\x07\x08\x0c\n\r\t\x0b\\\"".find(next) {
        Some(index) => [Some('\\'), "abfnrtv\\\"".chars().nth(index)],
        None => [Some(next), None],
    });
    format!("\"{}\"", escaped.flatten().collect::<String>())
}

fn url_part<'a>(function: &str, uri: &Uri<'_>) -> Val<'a> {
    Val::from(match function {
        "getScheme" => uri.scheme.to_lowercase(),
        "getHost" => uri.host.to_owned(),
        "getHostname" => uri.host_and_port().0.trim_matches(['[', ']']).to_owned(),
        "getPort" => uri.host_and_port().1.to_owned(),
        "getEscapedPath" => escaped_path(uri.path),
        _ => {
            let mut query = BTreeMap::<_, Vec<_>>::new();
            let is_escape = |rest: &str| rest.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
            let is_sound = |pair: &&str| !pair.contains(';') && pair.split('%').skip(1).all(is_escape);
            let pairs = uri.query.split('&').filter(is_sound);
            for (key, value) in pairs.flat_map(|pair| form_urlencoded::parse(pair.as_bytes())) {
                query.entry(Key::Text(key.into_owned().into())).or_default().push(value.into_owned().into());
            }
            return Val::Map(Rc::new(query.into_iter().map(|(key, values)| (key, Val::list(values))).collect()));
        }
    })
}

/// A path stays as it was written, unless something in it needs escaping. Then all of it is escaped anew, more strictly.
fn escaped_path(path: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.~$&+,/:;=@".contains(&byte);
    if path.bytes().all(|byte| is_plain(byte) || b"!'()*[]%".contains(&byte)) {
        return path.to_owned();
    }
    let spell = |byte| if is_plain(byte) { char::from(byte).to_string() } else { format!("%{byte:02X}") };
    percent_encoding::percent_decode_str(path).map(spell).collect()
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
