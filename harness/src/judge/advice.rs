//! A cause's particulars, and remedies that can be pasted or tried.

use reapply_model::value::{Value, json, pointer_token};

use super::Severity;
use super::evidence::Evidence;
use crate::assert::{Lookup, Path, Segment};
use crate::input::ObjectId;
use crate::output::shell_word;

/// A longer value makes a sentence hard to read.
const LONGEST_VALUE: usize = 60;

/// What a cause says of one finding, in the place of its usual words.
#[derive(Default)]
pub(crate) struct Advice {
    pub why: Option<String>,
    pub remedy: Option<String>,
    /// A remedy to try first. With no other, it is given untried.
    pub fix: Option<Fix>,
    /// The fields that show it, if they are not just the difference's own.
    pub fields: Vec<Path>,
    /// The other object that it comes of.
    pub other: Option<ObjectId>,
    pub severity: Option<Severity>,
}

/// A remedy that can be tried on a fork of the server.
#[derive(Debug, Clone)]
pub(crate) struct Fix {
    pub change: Change,
    pub words: String,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Change {
    /// Of the manifest: what each path is to hold, if anything.
    Edit(Vec<(Path, Option<Value>)>),
    ForceConflicts,
    ServerSide,
    /// Helm's flag.
    TakeOwnership,
    /// A forced server-side apply of this, by kubectl, before the upgrade.
    ApplyFirst(Value),
}

impl Advice {
    pub fn why(why: impl Into<String>) -> Self {
        Self { why: Some(why.into()), ..Self::default() }
    }

    pub fn remedy(self, remedy: impl Into<Option<String>>) -> Self {
        Self { remedy: remedy.into(), ..self }
    }

    pub fn fix(self, change: Change, words: impl Into<String>) -> Self {
        Self { fix: Some(Fix { change, words: words.into() }), ..self }
    }

    pub fn server_side(self) -> Self {
        self.fix(Change::ServerSide, "Apply with `kubectl apply --server-side`.")
    }

    /// One edit of NEW, and nothing else.
    pub(super) fn set(evidence: &Evidence, path: &Path, value: Option<Value>, words: impl Into<String>) -> Self {
        Self::default().edit(evidence, vec![(path.clone(), value)], words)
    }

    pub(super) fn edit(self, evidence: &Evidence, edits: Vec<(Path, Option<Value>)>, words: impl Into<String>) -> Self {
        // A manifest may leave an item's key to its default, so its items are found by their place.
        let by_place = |Path(path): Path| {
            let found =
                (0..=path.len()).rev().find_map(|depth| match Path(path[..depth].to_vec()).lookup(evidence.wanted) {
                    Lookup::Found(_, Path(exact)) => Some([&exact[..], &path[depth..]].concat()),
                    _ => None,
                });
            Path(found.unwrap_or(path))
        };
        self.fix(Change::Edit(edits.into_iter().map(|(path, value)| (by_place(path), value)).collect()), words)
    }
}

/// A short value of an object that is no Secret.
pub(super) fn shown(id: &ObjectId, value: Option<&Value>) -> Option<String> {
    let text = value.filter(|value| !value.is_null()).map_or("nothing".to_owned(), Value::to_string);
    (text.len() <= LONGEST_VALUE && !id.is_secret()).then_some(text)
}

/// `kubectl VERB OBJECT`, for a shell.
pub(super) fn kubectl(verb: &str, id: &ObjectId) -> String {
    let namespace = id.namespace.as_deref().map(|name| format!(" -n {}", shell_word(name))).unwrap_or_default();
    format!("kubectl {verb} {}{namespace}", shell_word(&id.to_string()))
}

/// The command that makes each path of `live` hold a value, or nothing.
pub(super) fn patch(id: &ObjectId, live: Option<&Value>, edits: &[(Path, Option<Value>)]) -> Option<String> {
    let operation = |(path, value): &(Path, Option<Value>)| {
        let (op, Path(exact)) = match (path.lookup(live?), path.0.split_last()?) {
            (Lookup::Found(_, exact), _) => (if value.is_some() { "replace" } else { "remove" }, exact),
            (_, (last @ Segment::Key(_), parent)) => match Path(parent.to_vec()).lookup(live?) {
                Lookup::Found(_, exact) => ("add", exact.child(last.clone())),
                _ => return None,
            },
            _ => return None,
        };
        let step = |segment: &Segment| match segment {
            Segment::Key(key) => Some(format!("/{}", pointer_token(key))),
            Segment::Index(index) => Some(format!("/{index}")),
            Segment::Select(_) => None,
        };
        let mut operation = json!({"op": op, "path": exact.iter().map(step).collect::<Option<String>>()?});
        value.iter().for_each(|value| operation["value"] = value.clone());
        Some(operation)
    };
    let operations = edits.iter().map(operation).collect::<Option<Vec<_>>>().filter(|all| !all.is_empty())?;
    Some(format!("`{} --type=json -p {}`", kubectl("patch", id), shell_word(&Value::from(operations).to_string())))
}

/// Makes `path` hold `value`, or nothing. Missing maps and lists on the way are made, but no missing item is.
pub(crate) fn put(object: &mut Value, path: &[Segment], value: Option<Value>) -> Option<()> {
    let (segment, rest) = path.split_first()?;
    if let Segment::Key(key) = segment {
        let members = made(object, json!({})).as_object_mut()?;
        match (rest, value) {
            ([], Some(value)) => drop(members.insert(key.clone(), value)),
            ([], None) => drop(members.remove(key)),
            (_, value) => put(members.place(key), rest, value)?,
        }
        return Some(());
    }
    let index = match Path(vec![segment.clone()]).lookup(object) {
        Lookup::Found(_, Path(exact)) if let [Segment::Index(index)] = exact[..] => Some(index),
        _ => None,
    };
    let items = made(object, Value::Array(Vec::new())).as_array_mut()?;
    match (rest, index, value) {
        ([], None, value) => items.push(value?),
        ([], Some(index), Some(value)) => items[index] = value,
        ([], Some(index), None) => drop(items.remove(index)),
        (_, index, value) => put(&mut items[index?], rest, value)?,
    }
    Some(())
}

fn made(place: &mut Value, empty: Value) -> &mut Value {
    if place.is_null() {
        *place = empty;
    }
    place
}
