//! From bytes to text.

use std::borrow::Cow;

use super::{InputError, Location};

/// UTF-8, or UTF-16 if a byte order mark says so, as for kubectl.
///
/// kubectl reads other bytes as U+FFFD. That does no harm in a comment, and anywhere else changes a value.
pub(crate) fn decode<'a>(bytes: &'a [u8], file: &Location) -> Result<Cow<'a, str>, InputError> {
    let (text, encoding, is_lossy) = encoding_rs::UTF_8.decode(bytes);
    let is_harmed = |line: &str| {
        line.split_once('\u{fffd}').is_some_and(|(before, _)| !before.starts_with('#') && !before.contains(" #"))
    };
    match is_lossy.then(|| text.lines().position(is_harmed)).flatten() {
        Some(index) => {
            let cause = format!("this line is not valid {}; save the file as UTF-8", encoding.name());
            Err(file.on_line(index + 1).error(cause))
        }
        None => Ok(text),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_order_mark_names_the_encoding() {
        let marked = "\u{feff}name: café\n";
        let wide = |unit: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(unit).collect::<Vec<_>>();
        for bytes in [marked.into(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)] {
            assert_eq!(decode(&bytes, &Location::file("a.yaml")).unwrap(), "name: café\n");
        }
    }

    #[test]
    fn a_legacy_encoding_is_refused_where_it_would_change_a_value() {
        let error = decode(b"a: 1 # caf\xe9\nname: caf\xe9\n", &Location::file("a.yaml")).unwrap_err();
        assert_eq!(error.to_string(), "a.yaml:2: this line is not valid UTF-8; save the file as UTF-8");
    }
}
