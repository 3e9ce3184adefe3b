//! An object as the server holds it.

use reapply_model::value::Value;

use crate::merge::Managers;
use crate::rules::Edit;

/// An object, with its `metadata.managedFields` kept apart so that no write has to parse them again.
#[derive(Clone)]
pub(crate) struct Object {
    pub(crate) body: Value,
    pub(crate) managers: Managers,
}

impl Object {
    /// Takes the managers out of a whole object. Ones that cannot be read are dropped.
    pub(crate) fn from_value(mut body: Value) -> Self {
        let managers = body.remove_at("metadata.managedFields").and_then(|fields| Managers::from_value(&fields));
        Self { body, managers: managers.unwrap_or_default() }
    }

    /// The whole object, as clients see it.
    pub(crate) fn to_value(&self) -> Value {
        let mut whole = self.body.clone();
        if !self.managers.is_empty() {
            whole.set("metadata.managedFields", self.managers.to_value());
        }
        whole
    }

    pub(crate) fn name(&self) -> &str {
        self.body.text("metadata.name")
    }

    pub(crate) fn namespace(&self) -> &str {
        self.body.text("metadata.namespace")
    }

    pub(crate) fn is_deleting(&self) -> bool {
        self.body.has("metadata.deletionTimestamp")
    }

    pub(crate) fn size(&self) -> Size {
        let mut size = Size::default();
        size.add(&self.body, 1);
        size
    }
}

#[derive(Default)]
pub(crate) struct Size {
    /// Roughly the length of the body as JSON.
    pub(crate) weight: usize,
    pub(crate) depth: usize,
}

impl Size {
    fn add(&mut self, value: &Value, depth: usize) {
        self.weight += 8;
        self.depth = self.depth.max(depth);
        match value {
            Value::String(text) => self.weight += text.len(),
            Value::Array(items) => items.iter().for_each(|item| self.add(item, depth + 1)),
            Value::Object(members) => members.iter().for_each(|(key, value)| {
                self.weight += key.len();
                self.add(value, depth + 1);
            }),
            _ => {}
        }
    }
}

/// Where an object is kept. Lists come back in the order of these keys, so `a-b/z` precedes `a/z`.
pub(crate) fn key(namespace: &str, name: &str) -> String {
    if namespace.is_empty() { name.to_owned() } else { [namespace, name].join("/") }
}

/// A version 4 UUID.
pub(crate) fn uid(random: &mut fastrand::Rng) -> String {
    let (version, variant) = (0x4000 | random.u16(..0x1000), 0x8000 | random.u16(..0x4000));
    format!("{:08x}-{:04x}-{version:04x}-{variant:04x}-{:012x}", random.u32(..), random.u16(..), random.u64(..1 << 48))
}
