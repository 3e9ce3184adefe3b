//! What the `x-kubernetes-` extensions ask of an object: well-formed embedded resources, and unique list items.

use std::collections::HashMap;

use reapply_model::value::Value;

use crate::crd::deeper;
use crate::crd::schema::{Holds, ListType, Schema};
use crate::crd::show::shown;
use crate::rules::{Check, Edit, Feature, metadata, names};

/// Visits each value that has a schema, parents first, but for the parts whose schema holds nothing `wanted`.
fn walk(value: &Check, schema: &Schema, wanted: fn(Holds) -> bool, visit: fn(&Check, &Schema)) {
    if !wanted(schema.holds) {
        return;
    }
    visit(value, schema);
    deeper(|| {
        for (key, entry) in value.entries() {
            match (schema.properties.get(key), schema.values()) {
                (Some(property), _) => walk(&value.at_as("", key).holding(&entry), property, wanted, visit),
                (None, Some(values)) => walk(&entry, values, wanted, visit),
                (None, None) => {}
            }
        }
        if let Some(items) = &schema.items {
            value.items().for_each(|item| walk(&item, items, wanted, visit));
        }
    });
}

pub(in crate::crd) fn validate_embedded(value: &Check, schema: &Schema) {
    let visit = |value: &Check, schema: &Schema| {
        if schema.embedded && value.is_object() {
            validate_resource(value);
        }
    };
    walk(value, schema, |holds| holds.embedded, visit);
}

pub(in crate::crd) fn validate_resource(resource: &Check) {
    for field in ["apiVersion", "kind"].into_iter().filter(|field| resource.get(field).is_none()) {
        resource.at(field).required(resource.release().pick(Feature::TerseRequiredErrors, "", "must not be empty"));
    }
    for name in ["apiVersion", "kind"].into_iter().filter(|field| resource.get(field).is_some()) {
        let field = resource.at(name);
        match field.as_str() {
            None => field.invalid_as(shown(&field, field.release()), "must be a string"),
            Some("") => field.invalid("must not be empty"),
            Some(_) if name == "kind" => validate_kind(&field),
            Some(text) if text.matches('/').count() > 1 => {
                field.invalid(format!("unexpected GroupVersion string: {text}"))
            }
            Some(_) => {}
        }
    }
    if let Some(meta) = resource.present("metadata") {
        // An embedded resource needs no name.
        let mut named = meta.value.clone();
        named.fill_zero("name", "unnamed");
        metadata::validate_custom(&meta.holding(&named), !meta.text("namespace").is_empty(), names::PATH_SEGMENT);
        meta.at("managedFields").items().for_each(|entry| validate_managed_fields(&entry));
    }
}

fn validate_managed_fields(entry: &Check) {
    let [operation, fields_type] = ["operation", "fieldsType"].map(|field| entry.at(field));
    if !["Apply", "Update"].contains(&operation.str()) {
        operation.invalid_as(operation.str(), "must be `Apply` or `Update`");
    }
    fields_type.invalid_if(!["", "FieldsV1"].contains(&fields_type.str()), "must be `FieldsV1`");
}

pub(in crate::crd) fn validate_kind(kind: &Check) {
    let complaints = names::dns_1035_label(&kind.str().to_lowercase(), kind.release());
    if !complaints.is_empty() {
        kind.invalid(format!("may have mixed case, but should otherwise match: {}", complaints.join(",")));
    }
}

/// An item that is there three times is reported once, where it first repeats.
pub(super) fn validate_unique_items(value: &Check, schema: &Schema) {
    walk(value, schema, |holds| holds.unique_lists, unique_items);
}

fn unique_items(list: &Check, schema: &Schema) {
    let identity = |item: &Value| match &schema.list_type {
        ListType::Map(keys) => keys.iter().filter_map(|key| Some((key.clone(), item.get(key)?.clone()))).collect(),
        _ => item.clone(),
    };
    match schema.list_type {
        ListType::Atomic => return,
        ListType::Map(_) => {
            if let Some(item) = list.items().find(|item| item.is_set() && !item.is_object()) {
                return item
                    .invalid_as(shown(&item, item.release()), "must be an object for an array of list-type map");
            }
        }
        ListType::Set => {}
    }
    let mut counts = HashMap::<Value, usize>::new();
    for item in list.items() {
        let count = counts.entry(identity(&item)).or_default();
        *count += 1;
        if *count == 2 {
            item.duplicate(shown(&identity(&item), item.release()));
        }
    }
}
