//! Reading and changing an object by dotted paths.

use crate::codec::typed::is_zero;
use crate::scan::first_of;
use crate::value::Value;

/// Dotted paths on JSON. A path is field names joined by dots; the empty path is the value itself.
pub trait Edit {
    /// What is at `path`, or null.
    fn at(&self, path: &str) -> &Value;

    /// What is at `path`, unless it is missing or null.
    fn at_mut(&mut self, path: &str) -> Option<&mut Value>;

    /// The place at `path`, made along with its parents if it is missing.
    fn place(&mut self, path: &str) -> &mut Value;

    /// Removes what is at `path`, and returns it.
    fn remove_at(&mut self, path: &str) -> Option<Value>;

    /// Whether `path` holds something other than null.
    fn has(&self, path: &str) -> bool {
        !self.at(path).is_null()
    }

    /// The text at `path`, or `""`.
    fn text(&self, path: &str) -> &str {
        self.at(path).as_str().unwrap_or_default()
    }

    /// The integer at `path`.
    fn int(&self, path: &str) -> Option<i64> {
        self.at(path).as_i64()
    }

    /// Whether `path` holds `true`.
    fn flag(&self, path: &str) -> bool {
        self.at(path) == &Value::Bool(true)
    }

    /// The items of the list at `path`, or none.
    fn list(&self, path: &str) -> &[Value] {
        self.at(path).as_array().map_or(&[], Vec::as_slice)
    }

    /// The texts in the list at `path`.
    fn texts<'a>(&'a self, path: &str) -> impl Iterator<Item = &'a str> + Clone + use<'a, Self> {
        self.list(path).iter().filter_map(Value::as_str)
    }

    /// The text at `path`, unless it is missing or empty.
    fn given(&self, path: &str) -> Option<&str> {
        self.at(path).as_str().filter(|text| !text.is_empty())
    }

    /// An object's annotation.
    fn annotation(&self, key: &str) -> Option<&str> {
        self.at("metadata.annotations")[key].as_str()
    }

    /// An object's condition of this type.
    fn condition(&self, kind: &str) -> Option<&Value> {
        self.list("status.conditions").iter().find(|condition| condition["type"] == kind)
    }

    /// Whether an object has the condition of this type, and it is true.
    fn holds(&self, kind: &str) -> bool {
        self.list("status.conditions").iter().any(|it| it["type"] == kind && it["status"] == "True")
    }

    /// Adds `item` to the end of the list at `path`, which is made if it is missing.
    fn append(&mut self, path: &str, item: impl Into<Value>) -> &mut Self {
        self.set(path, [self.list(path), &[item.into()]].concat())
    }

    /// Puts `item` in the list at `path`, in place of the first one with the same `key`, or else at the end.
    fn put(&mut self, path: &str, key: &str, item: Value) {
        match self.list_mut(path).iter_mut().find(|held| held[key] == item[key]) {
            Some(held) => *held = item,
            None => _ = self.append(path, item),
        }
    }

    /// Keeps those items of the list at `path` that are `wanted`.
    fn keep(&mut self, path: &str, wanted: impl FnMut(&Value) -> bool) {
        if let Some(Value::Array(items)) = self.at_mut(path) {
            items.retain(wanted);
        }
    }

    /// Takes out of the map at `path` each member whose name is among `names`.
    fn remove_all(&mut self, path: &str, names: &[&str]) {
        if let Some(Value::Object(members)) = self.at_mut(path) {
            members.retain(|name, _| !names.contains(&name.as_str()));
        }
    }

    /// The items of the list at `path`, or none.
    fn list_mut(&mut self, path: &str) -> &mut [Value] {
        self.at_mut(path).and_then(Value::as_array_mut).map_or(&mut [], Vec::as_mut_slice)
    }

    /// Puts `value` at `path`.
    fn set(&mut self, path: &str, value: impl Into<Value>) -> &mut Self {
        *self.place(path) = value.into();
        self
    }

    /// Defaults a pointer field: puts `value` at `path` if nothing is there.
    fn fill(&mut self, path: &str, value: impl Into<Value>) -> &mut Self {
        if self.has(path) { self } else { self.set(path, value) }
    }

    /// Defaults a plain field: puts `value` at `path` if that holds nothing or a zero value.
    fn fill_zero(&mut self, path: &str, value: impl Into<Value>) -> &mut Self {
        if is_zero(self.at(path)) { self.set(path, value) } else { self }
    }

    /// Makes `path` hold what it holds in `source`, or nothing.
    fn copy_from(&mut self, source: &Value, path: &str) -> &mut Self {
        match source.at(path) {
            Value::Null => {
                self.remove_at(path);
                self
            }
            value => self.set(path, value.clone()),
        }
    }

    /// Visits what is present at `path`, in which `name[]` stands for each item of a list.
    fn each(&mut self, path: &str, mut visit: impl FnMut(&mut Value)) -> &mut Self {
        if let Some(root) = self.at_mut("") {
            visit_each(root, path, &mut visit);
        }
        self
    }
}

impl Edit for Value {
    fn at(&self, path: &str) -> &Value {
        let (mut value, mut names) = (self, Names(path));
        // Most paths that rules ask for are missing, so the rest of one is not even split.
        while let Value::Object(members) = value {
            let Some(name) = names.next() else { return value };
            value = members.get(name).unwrap_or(&Value::Null);
        }
        if value.is_null() || names.next().is_none() { value } else { &Value::Null }
    }

    fn at_mut(&mut self, path: &str) -> Option<&mut Value> {
        Names(path).try_fold(self, |value, name| value.as_object_mut()?.get_mut(name)).filter(|value| !value.is_null())
    }

    fn place(&mut self, path: &str) -> &mut Value {
        Names(path).fold(self, |value, name| &mut value[name])
    }

    fn remove_at(&mut self, path: &str) -> Option<Value> {
        let (parent, name) = path.rsplit_once('.').unwrap_or(("", path));
        self.at_mut(parent)?.as_object_mut()?.remove(name)
    }
}

/// The names in what is left of a path.
struct Names<'a>(&'a str);

impl<'a> Iterator for Names<'a> {
    type Item = &'a str;

    // As a call of its own, this was a twentieth of a write.
    #[inline(always)]
    fn next(&mut self) -> Option<&'a str> {
        while !self.0.is_empty() {
            let Some(dot) = first_of(self.0.as_bytes(), [b'.'], 0) else { return Some(std::mem::take(&mut self.0)) };
            let name;
            (name, self.0) = (&self.0[..dot], &self.0[dot + 1..]);
            if !name.is_empty() {
                return Some(name);
            }
        }
        None
    }
}

fn visit_each(value: &mut Value, path: &str, visit: &mut dyn FnMut(&mut Value)) {
    match first_of(path.as_bytes(), [b'['], 0).map(|at| path.split_at(at)) {
        Some((list, rest)) => {
            value.list_mut(list).iter_mut().for_each(|item| visit_each(item, rest.get(2..).unwrap_or_default(), visit));
        }
        None => value.at_mut(path).into_iter().for_each(visit),
    }
}
