//! Defaults have to be valid values of their own schemas.

use reapply_model::value::{Value, json};

use crate::crd::object::{Coercion, prune, structure, values};
use crate::crd::prior::Prior;
use crate::crd::schema::{META_FIELDS, Schema};
use crate::crd::show::shown;
use crate::crd::{apart, cel, deeper};
use crate::rules::{Check, aggregate, errors_in};

pub(super) fn validate(root: &Check, schema: &Schema) {
    visit(root, schema, &[]);
}

/// `in_meta` is the way here from the nearest resource, if that starts at one of its meta fields; `None` is an item.
/// The real server does not look under `additionalProperties`.
fn visit(node: &Check, schema: &Schema, in_meta: &[Option<&str>]) {
    if !schema.holds.defaults {
        return;
    }
    let in_meta = if schema.is_resource { &[] } else { in_meta };
    if let Some(default) = node.present("default") {
        validate_default(&default, schema, in_meta);
    }
    let further =
        |step, is_meta: bool| if is_meta || !in_meta.is_empty() { [in_meta, &[step]].concat() } else { Vec::new() };
    deeper(|| {
        schema.items.iter().for_each(|items| visit(&node.at("items"), items, &further(None, false)));
        for (name, property) in &schema.properties {
            let is_meta = schema.is_resource && META_FIELDS.contains(&name.as_str());
            visit(&node.at("properties").key(name), property, &further(Some(name), is_meta));
        }
    });
}

fn validate_default(default: &Check, schema: &Schema, in_meta: &[Option<&str>]) {
    let refuse = |why: String| default.invalid_as(shown(default, default.release()), why);
    if in_meta.is_empty() && !prune(&mut default.value.clone(), schema, schema.is_resource).is_empty() {
        refuse("must not have unknown fields".to_owned());
    }
    let stages: [&dyn Fn(); 4] = [
        &|| match in_meta {
            [] => validate_resources(default, schema),
            _ => metadata_complaint(default, in_meta)
                .into_iter()
                .for_each(|why| refuse(format!("must result in valid metadata: {why}"))),
        },
        &|| values::validate_default(default, schema),
        &|| cel::enforce_on_default(default, schema, Some(Prior { value: default, schema })),
        &|| cel::enforce_on_default(default, schema, None),
    ];
    let before = default.error_count();
    stages.iter().take_while(|_| default.error_count() == before).for_each(|stage| stage());
}

/// The resources in a value, which may itself be one.
fn validate_resources(value: &Check, schema: &Schema) {
    let mut coerced = value.value.clone();
    if let Err(error) = Coercion::new(value.release()).embedded(&mut coerced, schema, &value.path()) {
        return apart::report(value, vec![error]);
    }
    if schema.is_resource && !schema.embedded && value.is_object() {
        structure::validate_resource(&value.holding(&coerced));
    }
    structure::validate_embedded(&value.holding(&coerced), schema);
}

/// What is wrong with a resource that has nothing but this default.
fn metadata_complaint(default: &Check, way: &[Option<&str>]) -> Option<String> {
    let wrap = |inner: Value, step: &Option<&str>| step.map_or_else(|| json!([inner]), |name| json!({name: inner}));
    let mut resource = way.iter().rev().fold(default.value.clone(), wrap);
    for (field, placeholder) in [("apiVersion", "validation/v1"), ("kind", "Validation")] {
        resource.as_object_mut()?.get_or_insert_with(field, || placeholder.into());
    }
    let schema = Schema::parse(&json!({(crate::crd::schema::EMBEDDED): true}));
    let errors = errors_in(&resource, default.release(), |resource| validate_resources(resource, &schema));
    (!errors.is_empty()).then(|| aggregate(errors.iter().map(|error| error.message(default.release()))))
}
