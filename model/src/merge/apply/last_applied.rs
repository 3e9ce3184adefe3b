//! What the manager `kubectl` gets for free, so that an object can move between client-side and server-side apply.

use super::FieldManager;
use super::changes::Changes;
use super::conform::{self, Duplicates};
use super::form::Form;
use super::mention::mentioned;
use crate::Edit;
use crate::codec::json;
use crate::facts::LAST_APPLIED;
use crate::merge::FieldSet;
use crate::schema::Type;
use crate::value::Value;

pub(super) const KUBECTL: &str = "kubectl";
const MOST_ANNOTATION_BYTES: usize = 256 * 1024;

pub(super) fn of(object: &Value) -> Option<&str> {
    object.at("metadata.annotations").get(LAST_APPLIED)?.as_str().filter(|text| !text.is_empty())
}

impl FieldManager<'_> {
    /// The fields that still have the value that client-side apply gave them. kubectl takes those with no conflict.
    pub(super) fn applied_client_side(&self, ty: &Type, live: &Value) -> Option<FieldSet> {
        let last = json::parse(of(live)?.as_bytes()).ok()?;
        if last.text("apiVersion") != self.api_version || last.text("kind") != self.kind {
            return None;
        }
        // Here alone, duplicates in the live object are not tolerated.
        [&last, live]
            .iter()
            .try_for_each(|object| conform::check(ty, object, Duplicates::Refused, self.release))
            .ok()?;
        let drift = Changes::between(Form::of(ty), &last, live);
        Some(mentioned(Form::of(ty), &last).difference(&drift.written).difference(&drift.removed))
    }
}

/// Keeps the annotation of `object` true, if it has one. One that would not fit is dropped.
pub(super) fn refresh(object: &mut Value, mut config: Value) {
    if of(object).is_none() {
        return;
    }
    if let Some(Value::Object(annotations)) = config.at_mut("metadata.annotations") {
        annotations.remove(LAST_APPLIED);
        annotations.values_mut().filter(|text| text.is_null()).for_each(|text| *text = "".into());
    } else {
        config.remove_at("metadata.annotations");
    }
    let Some(Value::Object(annotations)) = object.at_mut("metadata.annotations") else { return };
    annotations.insert(LAST_APPLIED, (json::to_string(&config) + "\n").into());
    let size: usize = annotations.iter().map(|(name, text)| name.len() + text.as_str().map_or(0, str::len)).sum();
    if size > MOST_ANNOTATION_BYTES {
        annotations.remove(LAST_APPLIED);
    }
}
