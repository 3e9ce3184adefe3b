//! Image references, as far as the default pull policy turns on them.

use crate::rules::names;

/// Whether this is a well-formed reference to the tag `latest`, which no tag and no digest also means.
pub(super) fn is_latest(image: &str) -> bool {
    let (tagged, digest) = image.split_once('@').map_or((image, None), |(tagged, digest)| (tagged, Some(digest)));
    let (name, tag) = match tagged.rsplit_once(':') {
        Some((name, tag)) if !tag.contains('/') => (name, Some(tag)),
        _ => (tagged, None),
    };
    let is_image_id = is_hex(image, 64);
    tag.map_or(digest.is_none(), |tag| tag == "latest") && !is_image_id && digest.is_none_or(is_digest) && is_name(name)
}

fn is_hex(text: &str, length: usize) -> bool {
    text.len() == length && text.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'))
}

fn is_digest(digest: &str) -> bool {
    [("sha256:", 64), ("sha384:", 96), ("sha512:", 128)]
        .into_iter()
        .any(|(algorithm, length)| digest.strip_prefix(algorithm).is_some_and(|hex| is_hex(hex, length)))
}

fn is_name(name: &str) -> bool {
    let (path, implied) = match name.split_once('/') {
        Some((first, rest)) if is_registry(first) => (rest, ""),
        Some(_) => (name, ""),
        None => (name, "library/"),
    };
    implied.len() + path.len() <= 255 && path.split('/').all(is_path_component)
}

fn is_registry(text: &str) -> bool {
    let stands_out = text == "localhost" || text.contains(['.', ':']) || text.bytes().any(|b| b.is_ascii_uppercase());
    let host = match text.rsplit_once(':') {
        Some((host, port)) if !port.is_empty() && port.bytes().all(|digit| digit.is_ascii_digit()) => host,
        _ => text,
    };
    let is_label = |label: &str| names::is_word(label, u8::is_ascii_alphabetic, b"-");
    let bracketed = host.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    let is_address = bracketed.is_some_and(|address| address.bytes().all(|b| b.is_ascii_hexdigit() || b == b':'));
    stands_out && (is_address || host.split('.').all(is_label))
}

/// Lower-case words, joined by a dot, one or two underscores, or hyphens.
fn is_path_component(text: &str) -> bool {
    let is_word = |letter: char| letter.is_ascii_lowercase() || letter.is_ascii_digit();
    let is_joint = |joint: &str| matches!(joint, "." | "_" | "__") || joint.bytes().all(|b| b == b'-');
    text.starts_with(is_word) && text.ends_with(is_word) && text.split(is_word).all(is_joint)
}

#[cfg(test)]
mod tests {
    use super::is_latest;

    #[test]
    fn only_a_well_formed_reference_to_latest_is_latest() {
        let digest = format!("@sha256:{}", "a".repeat(64));
        for image in ["web", "web:latest", "example.com:5000/a/b", "a__b", &format!("web:latest{digest}")] {
            assert!(is_latest(image), "{image}");
        }
        for image in ["", "web:1", "Web", "web ", "a..b", "a/", "web:latest@sha256:1", &format!("web{digest}")] {
            assert!(!is_latest(image), "{image}");
        }
    }
}
