//! The places in an object where an edit can be made.

use fastrand::Rng;
use reapply_model::schema::{Field, Shape, Type};
use reapply_model::value::{Value, pointer_token};

use crate::plan::Plan;

/// A struct within an object.
pub(super) struct Owner {
    pub(super) pointer: String,
    pub(super) ty: Type,
    /// What the structs around it demand.
    pub(super) outer: Plan,
    pub(super) plan: Plan,
    /// Whether the tables dictate it whole, as they do a workload's selector.
    pub(super) dictated: bool,
    has_status: bool,
}

/// A declared field of a struct, set or not.
pub(super) struct Site<'a> {
    pub(super) owner: &'a Owner,
    pub(super) field: &'a Field,
}

pub(super) fn child(pointer: &str, key: &str) -> String {
    format!("{pointer}/{}", pointer_token(key))
}

pub(super) fn structs(ty: &Type, object: &Value, rng: &mut Rng) -> Vec<Owner> {
    let mut found = Vec::new();
    let mut pending = vec![(String::new(), ty.clone(), object, Plan::default(), false)];
    while let Some((pointer, ty, value, outer, dictated)) = pending.pop() {
        match (&ty.shape, value) {
            (Shape::List(list), Value::Array(items)) => {
                for (index, item) in items.iter().enumerate() {
                    pending.push((format!("{pointer}/{index}"), list.items.clone(), item, outer.clone(), dictated));
                }
            }
            (Shape::Map(map), Value::Object(entries)) => {
                for (key, entry) in entries {
                    pending.push((child(&pointer, key), map.values.clone(), entry, outer.clone(), dictated));
                }
            }
            (Shape::Struct(declared), Value::Object(entries)) => {
                let plan = Plan::choose(&ty, &outer, Some(value), rng);
                for (field, entry) in entries.iter().filter_map(|(key, entry)| Some((declared.field(key)?, entry))) {
                    let dictated = dictated || !plan.values(field).is_empty();
                    let Field { name, ty, .. } = field;
                    pending.push((child(&pointer, name), ty.clone(), entry, plan.below(name), dictated));
                }
                let has_status = entries.contains_key("status");
                found.push(Owner { pointer, ty: ty.clone(), outer, plan, dictated, has_status });
            }
            _ => {}
        }
    }
    found
}

pub(super) fn fields(owners: &[Owner]) -> Vec<Site<'_>> {
    let mut sites = Vec::new();
    for owner in owners {
        let Shape::Struct(declared) = &owner.ty.shape else { continue };
        let editable = |field: &&Field| match (owner.pointer.as_str(), field.name.as_str()) {
            ("", "apiVersion" | "kind" | "metadata") => false,
            ("", "status") => owner.has_status,
            ("/metadata", name) => matches!(name, "labels" | "annotations" | "finalizers" | "ownerReferences"),
            _ => true,
        };
        sites.extend(declared.fields().iter().filter(editable).map(|field| Site { owner, field }));
    }
    sites
}
