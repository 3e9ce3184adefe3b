//! A profile's file: sorted `KEY JSON` entries whose further lines are indented. It is searched where it lies.

use std::cmp::Ordering;

use serde::Deserialize;

/// An embedded file of a profile.
#[derive(Clone, Copy)]
pub struct Table(pub(super) &'static str);

impl Table {
    /// The whole file.
    pub fn text(self) -> &'static str {
        self.0
    }

    /// The JSON under `key`.
    pub fn get(self, key: &str) -> Option<&'static str> {
        let mut rest = self.0;
        while !rest.is_empty() {
            let bytes = rest.as_bytes();
            let start = bytes[..=rest.len() / 2].windows(2).rposition(starts_entry).map_or(0, |newline| newline + 1);
            let (found, json, after) = first_entry(&rest[start..])?;
            match key.cmp(found) {
                Ordering::Equal => return Some(json),
                Ordering::Less => rest = &rest[..start],
                Ordering::Greater => rest = after,
            }
        }
        None
    }

    /// The value under `key`.
    pub fn parse<T: Deserialize<'static>>(self, key: &str) -> Option<T> {
        self.get(key).map(parse)
    }

    /// Every key with its value, in order.
    pub fn values<T: Deserialize<'static>>(self) -> impl Iterator<Item = (&'static str, T)> {
        self.entries().map(|(key, json)| (key, parse(json)))
    }

    /// Every key with its JSON, in order.
    pub fn entries(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let entries = std::iter::successors(first_entry(self.0), |(_, _, after)| first_entry(after));
        entries.map(|(key, json, _)| (key, json))
    }
}

/// Parses a piece of a profile.
pub(crate) fn parse<T: Deserialize<'static>>(json: &'static str) -> T {
    serde_json::from_str(json).expect("profiles are generated, and the tests load all of each")
}

fn starts_entry(pair: &[u8]) -> bool {
    matches!(pair, [b'\n', next] if *next != b' ')
}

/// Its key, its JSON, and the entries after it.
fn first_entry(text: &str) -> Option<(&str, &str, &str)> {
    let end = text.match_indices('\n').map(|(newline, _)| newline + 1).find(|&next| !text[next..].starts_with(' '))?;
    let (entry, after) = text.split_at(end);
    let (key, json) = entry.split_once(' ')?;
    Some((key, json.trim_end(), after))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_each_entry_and_no_other() {
        let table = Table("b [\n 1,\n \"é\"]\nd 2\nd.e 3\nf [\n 4]\n");
        let entries: Vec<_> = table.entries().collect();
        assert_eq!(entries, [("b", "[\n 1,\n \"é\"]"), ("d", "2"), ("d.e", "3"), ("f", "[\n 4]")]);
        for (key, json) in entries {
            assert_eq!(table.get(key), Some(json));
        }
        for key in ["", "a", "c", "d.", "e", "g", "1,"] {
            assert_eq!(table.get(key), None);
        }
        assert_eq!(Table("").get("a"), None);
    }
}
