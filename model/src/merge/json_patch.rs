//! JSON patch (RFC 6902), with the real server's leniencies and limits.

use json_patch::jsonptr::PointerBuf;
use json_patch::{AddOperation, PatchOperation, RemoveOperation, ReplaceOperation};
use serde_json::Value;

use crate::codec::json;
use crate::status::{Details, Reason, Status};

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
        let found = match value {
            Value::Object(_) => "object",
            Value::Array(_) => "array",
            Value::String(_) => "string",
            Value::Number(_) => "number",
            _ => "bool",
        };
        Err(format!("{prefix}json: cannot unmarshal {found} into Go {place} of type {go_type}"))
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
            "add" => self.add(path, value),
            "remove" => self.remove(path),
            "replace" if path.is_empty() => {
                if value.is_object() || value.is_array() {
                    *self.document = value;
                }
                Some(())
            }
            "replace" => match self.locate(path, false)? {
                (pointer, Some(_)) => {
                    fits(&pointer, &value)?;
                    self.standard(PatchOperation::Replace(ReplaceOperation { path: pointer, value }))
                }
                // A member that is missing can be replaced all the same.
                (_, None) => self.add(path, value),
            },
            "test" if path.is_empty() => (*self.document == value).then_some(()),
            "test" => (self.read(path)? == &value).then_some(()),
            "move" => {
                let (from, _) = self.locate(text("from")?, false)?;
                let moved = from.resolve_mut(self.document).ok()?.take();
                self.standard(PatchOperation::Remove(RemoveOperation { path: from }))?;
                self.add(path, moved)
            }
            "copy" => {
                let copy = self.read(text("from")?)?.clone();
                self.copied += json::to_string(&copy).len();
                (self.copied <= MOST_COPIED_BYTES).then(|| self.add(path, copy))?
            }
            _ => None,
        }
    }

    fn add(&mut self, path: &str, value: Value) -> Option<()> {
        let (path, _) = self.locate(path, true)?;
        fits(&path, &value)?;
        self.standard(PatchOperation::Add(AddOperation { path, value }))
    }

    fn remove(&mut self, path: &str) -> Option<()> {
        let (path, _) = self.locate(path, false)?;
        self.standard(PatchOperation::Remove(RemoveOperation { path }))
    }

    /// A member that is missing reads as null.
    fn read(&self, path: &str) -> Option<&Value> {
        Some(self.locate(path, false)?.1.unwrap_or(&Value::Null))
    }

    fn standard(&mut self, operation: PatchOperation) -> Option<()> {
        json_patch::patch_unsafe(self.document, &[operation]).ok()
    }

    /// The standard pointer for `path`, and the value there. Whatever precedes the first slash is ignored, a stray `~`
    /// stands for itself, and an index may have a sign or leading zeros; a negative one counts from the end.
    fn locate(&self, path: &str, inserting: bool) -> Option<(PointerBuf, Option<&Value>)> {
        let mut tokens = path.split_once('/')?.1.split('/').peekable();
        let (mut pointer, mut found) = (PointerBuf::new(), Some(&*self.document));
        while let Some(token) = tokens.next() {
            match found? {
                Value::Object(members) => {
                    let name = token.replace("~1", "/").replace("~0", "~");
                    found = members.get(&name);
                    pointer.push_back(name);
                }
                Value::Array(items) => {
                    let grows = inserting && tokens.peek().is_none();
                    let places = items.len() + usize::from(grows);
                    let index: isize = if grows && token == "-" { -1 } else { token.parse().ok()? };
                    let index = usize::try_from(index).ok().or_else(|| places.checked_add_signed(index))?;
                    found = items.get(index);
                    pointer.push_back((index < places).then_some(index)?);
                }
                _ => return None,
            }
        }
        Some((pointer, found))
    }
}

fn fits(at: &PointerBuf, value: &Value) -> Option<()> {
    (at.count() + depth(value) <= DEEPEST).then_some(())
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(members) => 1 + members.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}
