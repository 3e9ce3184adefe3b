//! A map with a fixed set of keys.

use super::{InputError, Node, closest};

/// A map that holds only known keys, each once.
pub(crate) struct Fields<'a> {
    node: &'a Node,
    what: &'a str,
}

impl<'a> Fields<'a> {
    /// `what` names the map in messages, as in "a step".
    pub fn of(node: &'a Node, what: &'a str, known: &[&str]) -> Result<Self, InputError> {
        if !node.is_map() {
            return Err(node.error(format_args!("{what} must be a map with the keys {}", known.join(", "))));
        }
        for (key, value) in node.entries()? {
            if !known.contains(&key.as_str()) {
                let hint = match closest(key, known.iter().copied()) {
                    Some(meant) => format!("did you mean `{meant}`?"),
                    None => format!("it takes {}", known.join(", ")),
                };
                return Err(value.error(format_args!("unknown key `{key}` in {what}; {hint}")));
            }
        }
        Ok(Self { node, what })
    }

    pub fn get(&self, key: &str) -> Option<&'a Node> {
        self.node.get(key)
    }

    pub fn required(&self, key: &str) -> Result<&'a Node, InputError> {
        self.get(key).ok_or_else(|| self.node.error(format_args!("{} needs `{key}`", self.what)))
    }

    /// What `read` makes of the value under `key`, if there is one.
    pub fn read<T>(
        &self,
        key: &str,
        read: impl FnOnce(&'a Node) -> Result<T, InputError>,
    ) -> Result<Option<T>, InputError> {
        self.get(key).map(read).transpose()
    }

    pub fn text(&self, key: &str) -> Result<Option<String>, InputError> {
        self.read(key, |node| node.text().map(str::to_owned))
    }

    /// A list of texts, or one on its own. Empty if the key is left out.
    pub fn texts(&self, key: &str) -> Result<Vec<String>, InputError> {
        let items = self.get(key).map(Node::one_or_many).unwrap_or_default();
        items.iter().map(|item| item.text().map(str::to_owned)).collect()
    }

    /// The only one of `keys` that the map has.
    pub fn one_of<'k>(&self, keys: &[&'k str]) -> Result<(&'k str, &'a Node), InputError> {
        let mut given = keys.iter().filter_map(|key| Some((*key, self.get(key)?)));
        match (given.next(), given.next()) {
            (Some(only), None) => Ok(only),
            (None, _) => Err(self.node.error(format_args!("{} needs one of {}", self.what, keys.join(", ")))),
            (Some((first, _)), Some((second, node))) => {
                Err(node.error(format_args!("{} takes `{first}` or `{second}`, not both", self.what)))
            }
        }
    }

    /// Refuses a `format` that this version cannot read.
    pub fn check_format(&self) -> Result<(), InputError> {
        match self.get("format") {
            Some(format) if format.text()? != "1" => {
                Err(format.error(format_args!("format {} is unknown; this version reads format 1", format.text()?)))
            }
            _ => Ok(()),
        }
    }
}
