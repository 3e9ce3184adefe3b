//! JSON patch (RFC 6902), with the real server's leniencies and limits.

use crate::codec::json;
use crate::status::{Details, Reason, Status};
use crate::value::{Value, pointer_step};

const MOST_OPERATIONS: usize = 10_000;
const MOST_COPIED_BYTES: usize = 3 * 1024 * 1024;
/// Operations can nest a document further than any one request could. Decoding refuses more than this anyway.
const DEEPEST: usize = 10_000;

/// Applies `patch`. After a refusal, `document` is partly patched.
///
/// `strictly` is for a request that validates fields: the real server then decodes the patch another way first.
pub fn apply(document: &mut Value, patch: &[u8], strictly: bool) -> Result<(), Status> {
    let operations = decode(patch, strictly).map_err(Status::bad_request)?;
    if operations.len() > MOST_OPERATIONS {
        let count = operations.len();
        let limit = format!("The allowed maximum operations in a JSON patch is {MOST_OPERATIONS}, got {count}");
        return Err(Status::new(413, Reason::RequestEntityTooLarge, format!("Request entity too large: {limit}")));
    }
    let mut patcher = Patcher { document, copied: 0 };
    // The real server never says which operation failed, or why.
    operations.into_iter().try_for_each(|operation| patcher.run(operation)).ok_or_else(|| {
        Status::new(422, Reason::Invalid, "the server rejected our request due to an error in our request")
            .with_details(Details::default())
    })
}

fn decode(patch: &[u8], strictly: bool) -> Result<Vec<Value>, String> {
    let (prefix, list_type, item_type) = if strictly {
        ("error decoding patch: ", "[]handlers.jsonPatchOp", "handlers.jsonPatchOp")
    } else {
        ("", "jsonpatch.Patch", "jsonpatch.Operation")
    };
    let mismatch = |value: &Value, place: &str, go_type: &str| {
        Err(format!("{prefix}json: cannot unmarshal {} into Go {place} of type {go_type}", json::noun(value)))
    };
    let operations = match json::parse(patch).map_err(|error| format!("{prefix}{error}"))? {
        Value::Null => Vec::new(),
        Value::Array(operations) => operations,
        other => return mismatch(&other, "value", list_type),
    };
    for operation in operations.iter().filter(|operation| !operation.is_null()) {
        if !operation.is_object() {
            return mismatch(operation, "value", item_type);
        }
        let not_text = |name: &&str| strictly && !operation[*name].is_string() && !operation[*name].is_null();
        if let Some(name) = ["op", "path", "from"].into_iter().find(not_text) {
            return mismatch(&operation[name], &format!("struct field jsonPatchOp.{name}"), "string");
        }
    }
    Ok(operations)
}

struct Patcher<'a> {
    document: &'a mut Value,
    copied: usize,
}

impl Patcher<'_> {
    fn run(&mut self, mut operation: Value) -> Option<()> {
        let value = operation.get_mut("value").map(Value::take).unwrap_or_default();
        let text = |name: &str| operation.get(name)?.as_str();
        let path = text("path")?;
        match text("op")? {
            "add" => self.put(path, value, true),
            "remove" => self.remove(path).map(drop),
            "replace" if path.is_empty() => {
                if value.is_object() || value.is_array() {
                    *self.document = value;
                }
                Some(())
            }
            "replace" => self.put(path, value, false),
            "test" if path.is_empty() => (*self.document == value).then_some(()),
            "test" => (self.read(path)? == value).then_some(()),
            "move" => {
                let moved = self.remove(text("from")?)?;
                self.put(path, moved, true)
            }
            "copy" => {
                let copy = self.read(text("from")?)?;
                self.copied += json::to_string(&copy).len();
                (self.copied <= MOST_COPIED_BYTES).then(|| self.put(path, copy, true))?
            }
            _ => None,
        }
    }

    /// Adds or replaces. A member that is missing can be replaced all the same.
    fn put(&mut self, path: &str, value: Value, inserts: bool) -> Option<()> {
        (path.matches('/').count() + depth(&value) <= DEEPEST).then_some(())?;
        match self.parent(path)? {
            (Value::Object(members), token) => *members.place(&pointer_step(token)) = value,
            (Value::Array(items), "-") if inserts => items.push(value),
            (Value::Array(items), token) if inserts => items.insert(index(token, items.len() + 1)?, value),
            (parent, token) => *child(parent, token)? = value,
        }
        Some(())
    }

    fn remove(&mut self, path: &str) -> Option<Value> {
        match self.parent(path)? {
            (Value::Array(items), token) => Some(items.remove(index(token, items.len())?)),
            (parent, token) => parent.as_object_mut()?.remove(&pointer_step(token)),
        }
    }

    /// A member that is missing reads as null.
    fn read(&mut self, path: &str) -> Option<Value> {
        match self.parent(path)? {
            (parent @ Value::Object(_), token) => Some(parent[pointer_step(token)].clone()),
            (parent, token) => child(parent, token).cloned(),
        }
    }

    /// What holds the place at `path`, and the path's last token. Whatever precedes the first slash is ignored.
    fn parent<'p>(&mut self, path: &'p str) -> Option<(&mut Value, &'p str)> {
        let (parents, last) = path.rsplit_once('/')?;
        Some((parents.split('/').skip(1).try_fold(&mut *self.document, child)?, last))
    }
}

fn child<'a>(parent: &'a mut Value, token: &str) -> Option<&'a mut Value> {
    match parent {
        Value::Array(items) => index(token, items.len()).map(|index| &mut items[index]),
        _ => parent.get_mut(pointer_step(token)),
    }
}

/// One of so many `places`. It may have a sign or leading zeros, and a negative one counts from the end.
fn index(token: &str, places: usize) -> Option<usize> {
    let index: isize = token.parse().ok()?;
    usize::try_from(index).ok().or_else(|| places.checked_add_signed(index)).filter(|index| *index < places)
}

fn depth(value: &Value) -> usize {
    usize::from(value.is_array() || value.is_object()) + value.children().map(depth).max().unwrap_or(0)
}
