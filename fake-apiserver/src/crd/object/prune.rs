//! Removing the fields that a schema does not declare.

use std::fmt::Write;

use reapply_model::value::Value;

use crate::crd::deeper;
use crate::crd::schema::{Additional, META_FIELDS, Schema};

/// Prunes `value`, and returns the sorted paths of what went. A resource keeps its `apiVersion`, `kind` and `metadata`.
pub(in crate::crd) fn prune(value: &mut Value, schema: &Schema, is_resource: bool) -> Vec<String> {
    let mut pruner = Pruner::default();
    pruner.visit(value, Some(schema), is_resource, false);
    pruner.removed.sort();
    pruner.removed
}

#[derive(Default)]
struct Pruner {
    path: String,
    removed: Vec<String>,
}

impl Pruner {
    /// `in_open_list` says that `value` is an item of a list that preserves unknown fields, which its items then do.
    fn visit(&mut self, value: &mut Value, schema: Option<&Schema>, is_root: bool, in_open_list: bool) {
        let open = in_open_list || schema.is_some_and(|schema| schema.preserves_unknown);
        let is_resource = is_root || schema.is_some_and(|schema| schema.embedded);
        let is_map = schema.is_some_and(|schema| !matches!(schema.additional, Additional::Unset));
        let length = self.path.len();
        match value {
            Value::Object(members) => deeper(|| {
                members.retain(|key, member| {
                    let declared = schema.and_then(|schema| schema.member(key));
                    let known = declared.is_some() || is_map;
                    let is_leaf = !member.is_object() && !member.is_array();
                    if (is_resource && META_FIELDS.contains(&key.as_str())) || (if known { is_leaf } else { open }) {
                        return true;
                    }
                    self.path.extend([if length == 0 { "" } else { "." }, key]);
                    if known {
                        self.visit(member, declared, false, false);
                    } else {
                        self.removed.push(self.path.clone());
                    }
                    self.path.truncate(length);
                    known
                });
            }),
            Value::Array(items) => deeper(|| {
                for (index, item) in items.iter_mut().enumerate() {
                    let _ = write!(self.path, "[{index}]");
                    self.visit(item, schema.and_then(|schema| schema.items.as_deref()), false, open);
                    self.path.truncate(length);
                }
            }),
            _ => {}
        }
    }
}
