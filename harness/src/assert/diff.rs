//! Two states of an object, as a unified diff of their YAML.

use reapply_model::Edit;
use reapply_model::codec::yaml;
use reapply_model::value::{Value, json};
use similar::TextDiff;

use super::path::selected;
use super::{Lookup, PathCheck, Segment, Wish};

const BOOKKEEPING: [&str; 5] = ["managedFields", "resourceVersion", "uid", "creationTimestamp", "selfLink"];

/// Each side is a label and an object. Empty if they differ only in what the server and kubectl keep for themselves.
pub(crate) fn diff((old_label, old): (&str, &Value), (new_label, new): (&str, &Value)) -> String {
    let (old, new) = (readable(old), readable(new));
    TextDiff::from_lines(old.as_str(), new.as_str()).unified_diff().header(old_label, new_label).to_string()
}

fn readable(object: &Value) -> String {
    let mut object = object.clone();
    object.remove_all("metadata", &BOOKKEEPING);
    object.remove_all("metadata.annotations", &[crate::tool::LAST_APPLIED]);
    if object.at("metadata.annotations") == &json!({}) {
        object.remove_at("metadata.annotations");
    }
    yaml::to_string(&object)
}

/// `object` as it would be if it met those checks that say what a value must be.
pub(crate) fn with_wishes_met(object: &Value, checks: &[PathCheck]) -> Value {
    let mut wanted = object.clone();
    for check in checks {
        match (&check.wish, check.path.lookup(&wanted)) {
            (Wish::Equals(value), Lookup::Found(..) | Lookup::Missing | Lookup::NoItem(_)) => {
                if let Some(place) = make_place(&mut wanted, &check.path.0) {
                    *place = value.clone();
                }
            }
            (Wish::Absent, Lookup::Found(_, exact)) => remove(&mut wanted, &exact.0),
            _ => {}
        }
    }
    wanted
}

fn make_place<'a>(value: &'a mut Value, path: &[Segment]) -> Option<&'a mut Value> {
    let Some((segment, rest)) = path.split_first() else { return Some(value) };
    if value.is_null() {
        *value = if matches!(segment, Segment::Key(_)) { json!({}) } else { json!([]) };
    }
    let inner = match segment {
        Segment::Key(key) => value.as_object_mut()?.place(key),
        Segment::Index(index) => value.get_mut(index)?,
        Segment::Select(keys) => match selected(value, keys).first().map(|(index, _)| *index) {
            Some(index) => value.get_mut(index)?,
            None => {
                let list = value.as_array_mut()?;
                let spelt = |text: &str| text.parse::<i64>().map_or_else(|_| text.into(), Value::from);
                list.push(keys.iter().map(|(key, text)| (key.clone(), spelt(text))).collect());
                list.last_mut()?
            }
        },
    };
    make_place(inner, rest)
}

fn remove(object: &mut Value, exact: &[Segment]) {
    let Some((last, parents)) = exact.split_last() else { return };
    match (make_place(object, parents), last) {
        (Some(Value::Object(map)), Segment::Key(key)) => drop(map.remove(key)),
        (Some(Value::Array(list)), Segment::Index(index)) if *index < list.len() => drop(list.remove(*index)),
        _ => {}
    }
}
